// How two pieces of work on one kernel are combined, so that neither loses any code.

/**
 * One state of a cell. A field is absent while it is the book's.
 * @typedef {{ source?: string, launch?: string }} Version
 */

/**
 * @typedef {object} Work
 * @property {string} [source]
 * @property {string} [launch]
 * @property {boolean} [solved] Whether any answer has passed.
 * @property {string} [passed] The last that did. It is empty if that answer was not kept.
 * @property {Version[]} [others] Edits that came from an import or another tab, or were put aside.
 * @property {number} [hints] How many have been shown.
 * @property {string} [chosen] The kernel that the playground had open last.
 * @property {string} [original] The text of a link that the reader went on to edit.
 */

/** @type {(version: Version) => boolean} */
export function isEdit({ source, launch }) {
  return source !== undefined || launch !== undefined;
}

/** @type {(one: Version, other: Version) => boolean} */
export function isSame(one, other) {
  return one.source?.trimEnd() === other.source?.trimEnd() && one.launch === other.launch;
}

/**
 * The reader's own edit stays in the editor, if there is one.
 * @type {(own: Work, theirs: Work) => Work}
 */
export function combined(own, theirs) {
  const work = {
    ...theirs,
    ...own,
    solved: own.solved || theirs.solved,
    passed: own.passed || (theirs.passed ?? own.passed),
    hints: Math.max(own.hints ?? 0, theirs.hints ?? 0) || undefined,
    others: [...(own.others ?? []), ...(theirs.others ?? []), theirs, { source: theirs.passed || undefined }],
  };
  return showing(work, isEdit(own) ? own : theirs, own);
}

/**
 * The work with `version` in the editor. What was there is kept among the others.
 * @type {(work: Work, version: Version, before?: Version) => Work}
 */
export function showing(work, { source, launch }, before = work) {
  const kept = [{}, { source, launch }, { source: work.passed }];
  /** @type {Version[]} */
  const others = [];
  for (const other of [...(work.others ?? []), before]) {
    const isNew = ![...kept, ...others].some((known) => isSame(known, other));
    if (isNew) others.push({ source: other.source, launch: other.launch });
  }
  return { ...work, source, launch, others: others.length > 0 ? others : undefined };
}
