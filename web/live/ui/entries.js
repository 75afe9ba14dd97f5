// A reader's work as text: an entry of the browser's storage, or an exported file.

/** @import { Work } from "./versions.js" */

/**
 * @typedef {object} Export
 * @property {Map<string, Work>} work
 * @property {Map<string, string>} unreadable The text of each entry that could not be read.
 */

const FORMAT = 1;
/** @type {Map<string, (value: any) => boolean>} */
const FIELDS = new Map([
  ["source", isString],
  ["launch", isString],
  ["solved", (value) => typeof value === "boolean"],
  ["passed", isString],
  ["others", (value) => Array.isArray(value) && value.every((version) => checked(version) !== null)],
  ["hints", Number.isFinite],
  ["chosen", isString],
  ["original", isString],
]);

/** @type {(work: Work) => string} */
export function entryText(work) {
  return JSON.stringify({ format: FORMAT, ...work });
}

/** @type {(text: string | null) => Work | null} */
export function parseEntry(text) {
  const entry = parseJson(text ?? "");
  return entry?.format === FORMAT ? checked(entry) : null;
}

/** @type {(contents: Export) => string} */
export function exportText({ work, unreadable }) {
  const file = { format: FORMAT, work: Object.fromEntries(work), unreadable: Object.fromEntries(unreadable) };
  return `${JSON.stringify(file, null, 2)}\n`;
}

/**
 * What an exported file holds, or why it is refused.
 * @type {(text: string) => Export | string}
 */
export function parseExport(text) {
  const file = parseJson(text);
  if (Number.isInteger(file?.format) && file.format > FORMAT) {
    return "That file is from a newer version of the book.";
  }
  if (file?.format !== FORMAT || !isObject(file.work)) return "That is not a file of exported work.";
  const work = new Map();
  for (const [key, fields] of Object.entries(file.work)) work.set(key, checked(fields));
  const unreadable = new Map(Object.entries(file.unreadable ?? {}));
  const isSound = ![...work.values()].includes(null) && [...unreadable.values()].every(isString);
  return isSound ? { work, unreadable } : "That file is damaged.";
}

/** @type {(fields: any) => Work | null} */
function checked(fields) {
  if (!isObject(fields)) return null;
  const known = Object.entries(fields).filter(([name]) => FIELDS.has(name));
  if (!known.every(([name, value]) => FIELDS.get(name)?.(value))) return null;
  /** @type {Work} */
  const work = Object.fromEntries(known);
  // An entry may have the mark without `passed`. Its source is then all that is known of the answer.
  if (work.solved) work.passed ??= work.source ?? "";
  return work;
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
function isString(value) {
  return typeof value === "string";
}

/** @type {(value: unknown) => boolean} */
function isObject(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
