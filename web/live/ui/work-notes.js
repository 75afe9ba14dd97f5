// What a cell says of the reader's stored work: its other versions, and whether it is safe.
import { button, fill, make } from "./dom.js";
import * as store from "./store.js";
import { isEdit, isSame, showing } from "./versions.js";
import { exportButton } from "./work.js";

/** @import { Version } from "./versions.js" */

/** Every browser on an iPhone or iPad is Safari inside, and names no "Chrome/". */
const IS_SAFARI = /AppleWebKit/.test(navigator.userAgent) && !/Chrome\//.test(navigator.userAgent);

export class WorkNotes {
  #key;
  #versions = make("div", "versions");
  #storage = make("div", "storage-note");
  #versionsShown = "";
  node = make("div", "", this.#versions, this.#storage);

  /** @param {string} key */
  constructor(key) {
    this.#key = key;
    this.#storage.role = "alert";
  }

  show() {
    this.#showVersions();
    const trouble = storageTrouble(this.#key);
    if (trouble === (this.#storage.firstChild?.textContent ?? null)) return;
    if (trouble) fill(this.#storage, make("span", "", trouble), exportButton());
    else fill(this.#storage);
  }

  #showVersions() {
    const work = store.read(this.#key);
    const passed = work.passed && !isSame(work, { source: work.passed }) ? { source: work.passed } : null;
    const state = JSON.stringify([passed, work.others]);
    // Drawing them again would take the focus from a button.
    if (state === this.#versionsShown) return;
    this.#versionsShown = state;
    const others = (work.others ?? []).map((other) =>
      this.#row("Another version of yours is kept.", other, button("Discard it", () => this.#discard(other))),
    );
    fill(this.#versions, passed && this.#row("Your answer that passed is kept.", passed, null), ...others);
  }

  /** @type {(words: string, version: Version, discard: HTMLElement | null) => HTMLElement} */
  #row(words, version, discard) {
    const open = button("Open it", () => store.updateAndTell(this.#key, showing(store.read(this.#key), version)));
    return make("div", "version", make("span", "", words), open, discard);
  }

  /** @param {Version} version */
  #discard(version) {
    if (!confirm("Discard that version? This cannot be undone.")) return;
    const others = store.read(this.#key).others?.filter((other) => !isSame(other, version));
    store.updateAndTell(this.#key, { others: others?.length ? others : undefined });
  }
}

/** @param {string} key */
function storageTrouble(key) {
  if (store.isRefused(key)) {
    return "This browser refuses to store your work. Unless space is freed, it will be lost when you leave the page.";
  }
  if (store.isUnreadable(key)) {
    return "Your stored work on this kernel is damaged, or is from a newer version of the book. It is kept, and an export includes it.";
  }
  const work = store.read(key);
  if (IS_SAFARI && (isEdit(work) || work.solved)) {
    return "Safari deletes what a site has stored after seven days without a visit. Export your work to keep it.";
  }
  return null;
}
