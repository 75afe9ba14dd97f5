// The reader's work, in the browser's storage. Each cell has an entry of its own, so that two tabs
// cannot undo each other's work on different cells.
import { entryText, exportText, parseEntry } from "./entries.js";
import { combined } from "./versions.js";

/** @import { Export } from "./entries.js" */
/** @import { Work } from "./versions.js" */

const PREFIX = "first-kernel:";
/** Ends the key under which an entry is kept that this version cannot read. */
const SET_ASIDE = " (unreadable)";
const RETRY_MILLISECONDS = 3000;

/**
 * The changes that the browser has refused to store, each with the entry that it was made to.
 * @type {Map<string, { fields: Work, before: string | null }>}
 */
const unsaved = new Map();
const changes = new EventTarget();

addEventListener("storage", announce);
// A page that Back brings out of the browser's cache has missed those events.
addEventListener("pageshow", announce);
addEventListener("pagehide", retry);
setInterval(retry, RETRY_MILLISECONDS);

function announce() {
  changes.dispatchEvent(new Event("change"));
}

/**
 * Calls `notice` when work may have changed other than by typing: in another tab, or by an import.
 * @type {(notice: () => void, signal?: AbortSignal) => void}
 */
export function watch(notice, signal) {
  changes.addEventListener("change", notice, { signal });
}

/** @type {(key: string) => Work} */
export function read(key) {
  const text = storedText(key);
  const stored = parseEntry(text) ?? {};
  const change = unsaved.get(key);
  if (!change) return stored;
  const work = { ...stored, ...change.fields };
  const hasOtherTabSaved = text !== change.before;
  return hasOtherTabSaved ? combined(work, stored) : work;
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
  const { fields: earlier, before } = unsaved.get(key) ?? { fields: {}, before: storedText(key) };
  unsaved.set(key, { fields: { ...earlier, ...fields }, before });
  save(key);
}

/**
 * As `update`, and every watcher is told.
 * @type {(key: string, fields: Work) => void}
 */
export function updateAndTell(key, fields) {
  update(key, fields);
  announce();
}

/** @param {string} key */
function save(key) {
  const work = read(key);
  try {
    if (isUnreadable(key)) setAside(key + SET_ASIDE, storedText(key) ?? "");
    if (Object.values(work).every((value) => value === undefined)) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, entryText(work));
    unsaved.delete(key);
  } catch {
    // It stays in `unsaved`, and is tried again.
  }
}

function retry() {
  const refused = unsaved.size;
  for (const key of [...unsaved.keys()]) save(key);
  if (unsaved.size < refused) announce();
}

/** @type {(key: string, text: string) => void} */
function setAside(key, text) {
  const isFree = key.endsWith(SET_ASIDE) && [null, text].includes(storedText(key));
  if (isFree) localStorage.setItem(PREFIX + key, text);
  else setAside(key + SET_ASIDE, text);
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
  const work = new Map();
  const unreadable = new Map();
  for (const key of keys()) {
    const isLost = key.endsWith(SET_ASIDE) || isUnreadable(key);
    if (isLost) unreadable.set(key, storedText(key));
    if (!isLost || isRefused(key)) work.set(key, read(key));
  }
  return exportText({ work, unreadable });
}

/**
 * Adds imported work.
 * @param {Export} imported
 * @returns {boolean} Whether the browser stored all of it.
 */
export function merge({ work, unreadable }) {
  for (const [key, theirs] of work) update(key, combined(read(key), theirs));
  announce();
  try {
    for (const [key, text] of unreadable) setAside(key, text);
  } catch {
    return false;
  }
  return ![...work.keys()].some(isRefused);
}

/** @type {(key: string) => string | null} */
function storedText(key) {
  try {
    return localStorage.getItem(PREFIX + key);
  } catch {
    return null;
  }
}
