// Export and import: the reader's work as a file, to keep or to take to another browser.
import { button, download, make, statusLine } from "./dom.js";
import { parseExport } from "./entries.js";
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
    const imported = parseExport(await file.text().catch(() => ""));
  if (typeof imported === "string") return `${imported} Nothing was changed.`;
  if (!store.merge(imported)) {
    return "Imported, but this browser refuses to store it, so it lasts only while this page is open.";
  }
  const hasOthers = [...imported.work.keys()].some((key) => store.read(key).others);
  return hasOthers ? "Imported. Where you had another edit here, the kernel’s cell offers both." : "Imported.";
}
