// The reader's work, in the browser's storage. Each cell has an entry of its own, so that two tabs
// cannot undo each other's work on different cells.

/**
 * @typedef {object} Work
 * @property {string} [source] Absent while it is the book's.
 * @property {string} [launch] Likewise.
 * @property {boolean} [solved]
 * @property {number} [hints] How many have been shown.
 * @property {string} [chosen] The kernel that the playground had open last.
 * @property {string} [original] The text of a link that the reader went on to edit.
 */

const FORMAT = 1;
const PREFIX = "first-kernel:";
/** Ends the key under which an entry is kept that this version cannot read. */
const SET_ASIDE = " (unreadable)";
const TYPES = new Map([
  ["source", "string"],
  ["launch", "string"],
  ["solved", "boolean"],
  ["hints", "number"],
  ["chosen", "string"],
  ["original", "string"],
]);

/**
 * What the browser refused to store. It lasts as long as the page.
 * @type {Map<string, Work>}
 */
const unsaved = new Map();
const changes = new EventTarget();

addEventListener("storage", announce);
// A page that Back brings out of the browser's cache has missed those events.
addEventListener("pageshow", announce);

function announce() {
  changes.dispatchEvent(new Event("change"));
}

/**
 * Calls `notice` when work may have changed elsewhere: in another tab, or by an import.
 * @type {(notice: () => void, signal?: AbortSignal) => void}
 */
export function watch(notice, signal) {
  changes.addEventListener("change", notice, { signal });
}

/** @type {(key: string) => Work} */
export function read(key) {
  return unsaved.get(key) ?? parseEntry(storedText(key)) ?? {};
}

/** @type {(key: string) => boolean} */
export function isRefused(key) {
  return unsaved.has(key);
}

/**
 * Whether the entry is damaged, or is from a newer version of the book.
 * @type {(key: string) => boolean}
 */
export function isUnreadable(key) {
  const text = storedText(key);
  return text !== null && parseEntry(text) === null;
}

/**
 * Changes some fields of an entry. One that is given as undefined is removed.
 * @type {(key: string, fields: Work) => void}
 */
export function update(key, fields) {
  const work = { ...read(key), ...fields };
  try {
    if (isUnreadable(key)) localStorage.setItem(PREFIX + key + SET_ASIDE, storedText(key) ?? "");
    if (Object.values(work).every((value) => value === undefined)) {
      localStorage.removeItem(PREFIX + key);
    } else {
      localStorage.setItem(PREFIX + key, JSON.stringify({ format: FORMAT, ...work }));
    }
    unsaved.delete(key);
  } catch {
    unsaved.set(key, work);
  }
}

/** @returns {string[]} */
export function keys() {
  const all = new Set(unsaved.keys());
  try {
    for (const name of Object.keys(localStorage)) {
      if (name.startsWith(PREFIX)) all.add(name.slice(PREFIX.length));
    }
  } catch {
    // Storage is switched off, so there is only what this page holds.
  }
  return [...all].sort();
}

/** All the work, as the text of a file. */
export function exported() {
  const work = [];
  const unreadable = [];
  for (const key of keys()) {
    const isLost = key.endsWith(SET_ASIDE) || isUnreadable(key);
    if (isLost) unreadable.push([key, storedText(key)]);
    if (!isLost || isRefused(key)) work.push([key, read(key)]);
  }
  const file = { format: FORMAT, work: Object.fromEntries(work), unreadable: Object.fromEntries(unreadable) };
  return `${JSON.stringify(file, null, 2)}\n`;
}

/**
 * The entries of an exported file, or why it is refused.
 * @type {(text: string) => Map<string, Work> | string}
 */
export function parseExport(text) {
  const file = parseJson(text);
  if (Number.isInteger(file?.format) && file.format > FORMAT) {
    return "That file is from a newer version of the book.";
  }
  if (file?.format !== FORMAT || !isObject(file.work)) return "That is not a file of exported work.";
  const entries = new Map();
  for (const [key, fields] of Object.entries(file.work)) {
    const work = checked(fields);
    if (work === null) return "That file is damaged.";
    entries.set(key, work);
  }
  return entries;
}

/**
 * Adds imported entries. Progress only ever grows.
 * @param {Map<string, Work>} entries
 */
export function merge(entries) {
  for (const [key, work] of entries) {
    const own = read(key);
    const solved = own.solved || work.solved;
    const hints = Math.max(own.hints ?? 0, work.hints ?? 0) || undefined;
    update(key, { ...work, solved, hints });
  }
  announce();
}

/** @type {(key: string) => string | null} */
function storedText(key) {
  try {
    return localStorage.getItem(PREFIX + key);
  } catch {
    return null;
  }
}

/** @type {(text: string | null) => Work | null} */
function parseEntry(text) {
  const entry = parseJson(text ?? "");
  return entry?.format === FORMAT ? checked(entry) : null;
}

/** @type {(fields: any) => Work | null} */
function checked(fields) {
  if (!isObject(fields)) return null;
  const known = Object.entries(fields).filter(([name]) => TYPES.has(name));
  const isSound = known.every(([name, value]) => typeof value === TYPES.get(name));
  return isSound ? Object.fromEntries(known) : null;
}

/** @type {(text: string) => any} */
function parseJson(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

/** @type {(value: unknown) => boolean} */
function isObject(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
