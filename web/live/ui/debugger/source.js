// The kernel's text, with the line that runs next, and the lanes that run it.
/* global hljs */
import { button, fill, make } from "../dom.js";
import { hasLaunchLine } from "../kernel-file.js";
import { hasLane, lanesOf } from "./numbers.js";
import { keepInSight, rove } from "./roving.js";

/** @import { Recording, Step } from "../../engine.js" */

/** Colouring more would make the debugger slow to open. */
const MOST_COLOURED_LINES = 600;

export class SourceView {
  node = make("div", "source");
  #lines;
  #mask = make("span", "mask");
  /** @type {HTMLElement | undefined} */
  #current;

  /**
   * @param {string} source
   * @param {(line: number) => void} runTo
   */
  constructor(source, runTo) {
    const texts = source.split("\n");
    while (texts.length > 1 && (texts[texts.length - 1].trim() === "" || hasLaunchLine(texts[texts.length - 1]))) texts.pop();
    this.#lines = texts.map((text, index) => {
      const number = button(String(index + 1), () => runTo(index + 1));
      number.ariaLabel = `Run to line ${index + 1}`;
      const code = make("code", "language-cpp", text);
      if (texts.length <= MOST_COLOURED_LINES) hljs.highlightBlock(code);
      return make("div", "line", number, code);
    });
    const all = make("div", "");
    for (const line of this.#lines) all.append(line);
    fill(this.node, all);
    rove(this.node);
  }

  /** @type {(step: Step, recording: Recording, isWrong: boolean) => void} */
  show(step, recording, isWrong) {
    const waitsAt = step.warps[recording.warp];
    const line = step.line ?? (typeof waitsAt === "number" ? waitsAt : 0);
    this.#current?.removeAttribute("aria-current");
    this.#current?.classList.remove("is-waiting", "is-wrong");
    this.#mask.remove();
    this.#current = this.#lines[line - 1];
    if (!this.#current) return;
    this.#current.ariaCurrent = "step";
    this.#current.classList.toggle("is-waiting", step.line === null);
    this.#current.classList.toggle("is-wrong", isWrong);
    fill(this.#mask, ...lanesOf(recording).map((lane) => make("i", hasLane(step.lanes, lane) ? "is-active" : "")));
    this.#current.append(this.#mask);
    keepInSight(this.node, this.#current);
  }
}
