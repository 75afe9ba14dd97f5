// Export and import: the reader's work as a file, to keep or to take to another browser.
import { button, download, make, statusLine } from "./dom.js";
import * as store from "./store.js";

/** No browser stores as much as this. */
const MOST_BYTES = 32 << 20;

export function exportButton() {
  return button("Export my work", () => download("first-kernel-work.json", store.exported()));
}

export function workControls() {
  const outcome = statusLine("note");
  const picker = make("input", "");
  picker.type = "file";
  picker.accept = ".json";
  picker.hidden = true;
  picker.addEventListener("change", async () => {
    const file = picker.files?.[0];
    if (file) outcome.textContent = await importFile(file);
    // Otherwise, choosing the same file again would not be a change.
    picker.value = "";
  });
  return make("div", "controls", exportButton(), button("Import…", () => picker.click()), picker, outcome);
}

/**
 * @param {File} file
 * @returns {Promise<string>} What came of it.
 */
async function importFile(file) {
  if (file.size > MOST_BYTES) return "That file is too large to be exported work. Nothing was changed.";
  const entries = store.parseExport(await file.text().catch(() => ""));
  if (typeof entries === "string") return `${entries} Nothing was changed.`;

  const clashing = [...entries].filter(([key, work]) => clashes(store.read(key), work));
  const names = clashing.map(([key]) => key).join("\n");
  const question = `You have other edits to these here. Replace them with the file's?\n\n${names}`;
  const keepsOwn = clashing.length > 0 && !confirm(question);
  if (keepsOwn) {
    for (const [key, { solved, hints }] of clashing) entries.set(key, { solved, hints });
  }
  store.merge(entries);

  if ([...entries.keys()].some(store.isRefused)) {
    return "Imported, but this browser refuses to store it, so it lasts only while this page is open.";
  }
  return keepsOwn ? "Imported, except where you had other edits here." : "Imported.";
}

/** @type {(own: store.Work, other: store.Work) => boolean} */
function clashes(own, other) {
  /** @type {(one?: string, another?: string) => boolean} */
  const differ = (one, another) => one !== undefined && another !== undefined && one !== another;
  return differ(own.source, other.source) || differ(own.launch, other.launch);
}
