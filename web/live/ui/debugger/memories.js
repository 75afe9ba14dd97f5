// Shared memory and the buffers, as they change.
import { button, fill, make } from "../dom.js";
import { listed, shortened } from "./numbers.js";
import { keepInSight, rove } from "./roving.js";

/** @import { Memory, Recording } from "../../engine.js" */

const KINDS = { shared: "shared", constant: "constant", variable: "device variable", buffer: "global" };
const TOUCHES = { R: "about to be read", W: "about to be written", X: "refused" };
const MOST_COLUMNS = 40;

/**
 * For each memory, what its elements on show hold just before a step.
 * @type {(recording: Recording, at: number) => Map<number, string>[]}
 */
export function valuesAt({ memories, steps, first }, at) {
  const values = memories.map(() => new Map());
  for (const { changes } of steps.slice(0, at - first + 1)) {
    for (const [memory, element, value] of changes) values[memory].set(element, value);
  }
  return values;
}

export class MemoriesView {
  node = make("div", "memories");
  #goToWrite;
  /** @type {Recording | null} */
  #recording = null;
  /** @type {{ boxes: Map<number, HTMLElement>, scroller: HTMLElement, outside: HTMLElement }[]} */
  #views = [];
  /**
   * For each memory, the characters that a box must hold, without and with all digits.
   * @type {number[][]}
   */
  #widest = [];

  /** @param {(memory: string, element: number) => void} goToWrite */
  constructor(goToWrite) {
    this.#goToWrite = goToWrite;
  }

  /** @param {Recording} recording */
  take(recording) {
    const isSame = JSON.stringify(recording.memories) === JSON.stringify(this.#recording?.memories);
    this.#recording = recording;
    this.#widest = recording.memories.map(({ len }) => [String(len).length + 1, String(len).length + 1]);
    for (const [memory, , value] of recording.steps.flatMap((step) => step.changes)) {
      const [short, whole] = this.#widest[memory];
      this.#widest[memory] = [Math.max(short, shortened(value, false).length), Math.max(whole, value.length)];
    }
    if (isSame) return;
    this.#views = [];
    fill(this.node, ...recording.memories.map((memory) => this.#build(memory)));
  }

  /** @type {(at: number, showsAllDigits: boolean) => void} */
  show(at, showsAllDigits) {
    if (!this.#recording) return;
    const { steps, first, memories } = this.#recording;
    const { changes, touches } = steps[at - first];
    const values = valuesAt(this.#recording, at);
    for (const [place, { boxes, scroller, outside }] of this.#views.entries()) {
      const changed = new Set(at === first ? [] : changes.filter(([memory]) => memory === place).map(([, element]) => element));
      // A write comes last, and so wins over a read.
      const touched = new Map(touches.filter(([memory]) => memory === place).map(([, element, how]) => [element, how]));
      for (const [element, box] of boxes) {
        const [value, how] = [values[place].get(element) ?? "?", touched.get(element)];
        const state = `${value} ${how} ${changed.has(element)} ${showsAllDigits}`;
        if (box.dataset.state === state) continue;
        box.dataset.state = state;
        box.className = [value === "?" ? "is-unset" : "", changed.has(element) ? "is-new" : "", how ?? ""].join(" ");
        box.textContent = shortened(value, showsAllDigits);
        box.title = `${memories[place].name}[${element}] ${value === "?" ? "is not set" : `= ${value}`}${how ? `, ${TOUCHES[how]}` : ""}`;
        box.ariaLabel = box.title;
      }
      const widest = this.#widest[place];
      scroller.style.setProperty("--characters", String(widest[Number(showsAllDigits)]));
      const refused = [...touched].filter(([, how]) => how === "X").map(([element]) => element);
      outside.textContent = refused.length > 0 ? `invalid access to ${listed(refused)}` : "";
      const busy = boxes.get([...touched.keys(), ...changed][0]);
      if (busy) keepInSight(scroller, busy);
    }
  }

  /** @param {Memory} memory */
  #build({ name, kind, len, width, elements }) {
    const boxes = new Map(elements.map((element) => [element, button("", () => this.#goToWrite(name, element))]));
    const hasRows = width !== null && width <= MOST_COLUMNS && elements.length === len;
    const items = [...boxes].map(([element, box], place) => {
      box.dataset.index = String(element);
      return place > 0 && elements[place - 1] !== element - 1 ? [make("span", "gap", "…"), box] : [box];
    });
    const grid = make("div", hasRows ? "elements has-rows" : "elements", ...items.flat());
    if (hasRows) grid.style.setProperty("--columns", String(width));
    const scroller = make("div", "scroller", grid);
    if (boxes.size > 0) rove(grid, hasRows ? width : 1);
    const outside = make("span", "outside");
    this.#views.push({ boxes, scroller, outside });
    const part = elements.length < len ? `, of which ${elements.length.toLocaleString("en-GB")} are shown` : "";
    const size = `${KINDS[kind]}, ${len.toLocaleString("en-GB")} ${len === 1 ? "element" : "elements"}${part}`;
    return make("div", `memory is-${kind}`, make("p", "name", make("code", "", name), make("span", "", size), outside), scroller);
  }
}
