// The pictures that a reader drops on a cell, for `file("name")` in a launch line. They stay in the page.
import { button, fill, make, sentence, statusLine } from "./dom.js";

/** @import { Photos } from "../engine.js" */

/** A larger photo would keep the simulator busy for too long. */
const LONGEST_SIDE = 512;
const MOST_BYTES = 64 << 20;

export class PhotoDrop {
  /** @type {Photos} */
  #photos = Object.create(null);
  #chooser = make("input", "");
  #sample;
  note = statusLine("photo-note");
  button = button("Add a photo", () => this.#chooser.click());

  /**
   * @param {HTMLElement} frame
   * @param {{ file: () => Promise<string | null>, onAdd: () => void, sample?: string }} cell
   *   `sample` is the address of a picture to use until the reader adds one.
   */
  constructor(frame, { file, onAdd, sample }) {
    this.#sample = sample;
    /** @param {File | undefined} photo */
    const add = async (photo) => {
      if (photo && (await this.#add(photo, namesIn((await file()) ?? "")))) onAdd();
    };
    Object.assign(this.#chooser, { type: "file", accept: "image/*" });
    this.#chooser.addEventListener("change", () => add(this.#chooser.files?.[0]));
    this.button.hidden = sample === undefined;
    // Before the editor, which would paste the file as text.
    for (const type of ["dragover", "drop"]) {
      frame.addEventListener(type, (event) => {
        const dragged = event instanceof DragEvent ? event.dataTransfer : null;
        if (![...(dragged?.items ?? [])].some((item) => item.kind === "file" && item.type.startsWith("image/"))) return;
        event.preventDefault();
        event.stopPropagation();
        if (type === "drop") add(dragged?.files[0]);
      }, { capture: true });
    }
  }

  /**
   * Those that a kernel's file names.
   * @param {string} text
   * @returns {Promise<Photos>}
   */
  async usedBy(text) {
    const names = namesIn(text);
    this.button.hidden = names.length === 0;
    if (this.#sample && names.length === 1 && !this.#photos[names[0]]) {
      const sample = await fetch(this.#sample).then((response) => response.blob()).then(decode).catch(() => null);
      if (sample) this.#photos[names[0]] ??= sample.photo;
    }
    return Object.fromEntries(names.filter((name) => this.#photos[name]).map((name) => [name, this.#photos[name]]));
  }

  /**
   * A file that reads one picture gets this one under that name. Returns whether the file reads it.
   * @param {File} file
   * @param {string[]} names
   */
  async #add(file, names) {
    const decoded = file.size <= MOST_BYTES ? await decode(file).catch(() => null) : null;
    if (!decoded) {
      fill(this.note, `${file.name} ${file.size > MOST_BYTES ? "is over the limit of 64 MiB" : "is damaged, or is not a picture that this browser can open"}.`);
      return false;
    }
    const { photo, isScaled } = decoded;
    const name = names.length === 1 ? names[0] : file.name.replace(/["`]/g, "");
    this.#photos[name] = photo;
    const size = `${isScaled ? "scaled down to " : ""}${photo.width} × ${photo.height} pixels`;
    const use = names.includes(name) ? `\`file("${name}")\` now reads your photo` : `To use your photo, write \`file<uchar4>("${name}")\` in the launch line`;
    fill(this.note, ...sentence(`${use}: ${size}. It stays in this page, until you leave it.`));
    return names.includes(name);
  }
}

/** @type {(text: string) => string[]} */
function namesIn(text) {
  const matches = text.matchAll(/\b(?:file(?:<[^>]*>)?|width|height)\s*\(\s*"([^"\n]*)"/g);
  return [...new Set([...matches].map(([, name]) => name.trim()))];
}

/** @param {Blob} file */
async function decode(file) {
  const bitmap = await createImageBitmap(file);
  const scale = Math.min(1, LONGEST_SIDE / Math.max(bitmap.width, bitmap.height));
  const [width, height] = [bitmap.width, bitmap.height].map((side) => Math.max(1, Math.round(side * scale)));
  const context = Object.assign(make("canvas", ""), { width, height }).getContext("2d");
  if (!context) throw new Error("no canvas");
  context.imageSmoothingQuality = "high";
  context.drawImage(bitmap, 0, 0, width, height);
  return { photo: { width, height, rgba: [...context.getImageData(0, 0, width, height).data] }, isScaled: scale < 1 };
}
