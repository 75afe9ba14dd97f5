// What the buffers hold after a run: as boxes of numbers, as a table of rows, or as an image.
/* global Sideways */
import { button, chips, fill, make, sentence } from "./dom.js";
import { plainText } from "./report.js";

/** @import { Buffer, Value } from "../engine.js" */

/** A longer buffer shows its two ends, because mistakes gather there. */
const MOST_BOXES = 24;
const END_BOXES = 4;
const MOST_SIDE = 32;
/** An image with more pixels than this opens as an image, and not as numbers. */
const FEW_PIXELS = 144;

/** @type {(buffers: Buffer[], showWrite: (buffer: string, element: number) => void) => HTMLElement} */
export function buffersView(buffers, showWrite) {
  const views = buffers.map((buffer) => {
    const view = bufferView(buffer);
    view.addEventListener("click", ({ target }) => {
      const index = target instanceof HTMLElement ? target.dataset.element : undefined;
      if (index !== undefined && buffer.isChanged) showWrite(buffer.name, Number(index));
    });
    return view;
  });
  return make("div", "", ...views);
}

/** @param {Buffer} buffer */
function bufferView(buffer) {
  const contents = make("div", "contents");
  const heading = make("div", "buffer-heading", make("p", "", ...sentence(buffer.figures)));
  const { image } = buffer;
  if (image) {
    const views = [() => numbersView(buffer), () => imageView(buffer.name, image)];
    /** @param {number} index */
    const show = (index) => fill(contents, views[index]());
    const first = buffer.len > FEW_PIXELS ? 1 : 0;
    heading.append(chips(`Show ${buffer.name} as`, ["Numbers", "Image"], first, show));
    show(first);
  } else {
    fill(contents, numbersView(buffer));
  }
  return make("div", buffer.isChanged ? "buffer is-changed" : "buffer", heading, contents);
}

/** @param {Buffer} buffer */
function numbersView(buffer) {
  const { len, width, fields, values } = buffer;
  const isWhole = values.length === len * fields;
  if (!isWhole) return plainText(`Some of ${buffer.name}`, buffer.excerpt);
  if (width === null) return boxesView(buffer);
  if (width <= MOST_SIDE && len / width <= MOST_SIDE) return rowsView(buffer, width);
  return plainText(`Some of ${buffer.name}`, buffer.excerpt);
}

/** @param {Buffer} buffer */
function boxesView(buffer) {
  const boxes = Array.from({ length: buffer.len }, (_, index) => index);
  /** @param {number} index */
  const box = (index) => make("li", "", make("span", "index", String(index)), " ", element(buffer, index));
  const list = make("ol", "boxes");
  list.ariaLabel = `The elements of ${buffer.name}`;
  if (buffer.len <= MOST_BOXES) {
    fill(list, ...boxes.map(box));
    return list;
  }

  const hidden = (buffer.len - 2 * END_BOXES).toLocaleString("en-GB");
  const more = button(`${hidden} more`, () => {
    fill(list, ...boxes.map(box));
    list.tabIndex = 0;
    list.focus();
  });
  const [head, tail] = [boxes.slice(0, END_BOXES), boxes.slice(-END_BOXES)];
  fill(list, ...head.map(box), make("li", "gap", more), ...tail.map(box));
  return list;
}

/** @type {(buffer: Buffer, width: number) => HTMLElement} */
function rowsView(buffer, width) {
  const columns = Array.from({ length: width }, (_, x) => x);
  const head = make("tr", "", make("td", ""), ...columns.map((x) => make("th", "index", String(x))));
  const table = make("table", "rows", head);
  for (let y = 0; y < buffer.len / width; y++) {
    const cells = columns.map((x) => make("td", "", element(buffer, y * width + x)));
    table.append(make("tr", "", make("th", "index", String(y)), ...cells));
  }
  return Sideways.enclose(table, `The rows of ${buffer.name}`);
}

/** @type {(buffer: Buffer, index: number) => HTMLElement} */
function element({ values, fields, type }, index) {
  const numbers = values.slice(index * fields, (index + 1) * fields);
  const isReal = /float|double|half/.test(type);
  const box = make("span", isReal ? "box" : "box is-whole", numbers.map((value) => written(value, isReal)).join(", "));
  box.dataset.element = String(index);
  if (numbers.includes(null)) {
    box.classList.add("is-unwritten");
    box.title = "never written";
  }
  if (numbers.includes("NaN")) box.classList.add("is-nan");
  return box;
}

/** @type {(value: Value, isReal: boolean) => string} */
function written(value, isReal) {
  if (value === null) return "?";
  const text = Object.is(value, -0) ? "-0" : String(value);
  return isReal && /^-?\d+$/.test(text) ? `${text}.0` : text;
}

/** @type {(name: string, image: NonNullable<Buffer["image"]>) => HTMLElement} */
function imageView(name, { width, height, rgba }) {
  const canvas = make("canvas", "");
  canvas.width = width;
  canvas.height = height;
  canvas.role = "img";
  canvas.ariaLabel = `${name}, as an image`;
  // A whole number of screen pixels to each, so that all are the same size.
  const scale = Math.max(1, Math.min(32, Math.floor(640 / width), Math.floor(400 / height)));
  canvas.style.width = `${width * scale}px`;
  canvas.getContext("2d")?.putImageData(new ImageData(rgba, width), 0, 0);
  return canvas;
}
