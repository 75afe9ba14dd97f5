// The part of a cell under its buttons: a verdict in one line, and the details.
import { fill, make, sentence, statusLine } from "./dom.js";

/** @import { Problem, Progress } from "../engine.js" */

/** @typedef {{ line: number, text: string, tone: "wrong" | "warning" }} Mark */

/**
 * @typedef {object} Shown
 * @property {"right" | "warning" | "wrong" | "busy" | "plain"} tone
 * @property {string} headline Code is in backticks.
 * @property {(HTMLElement | null)[]} [details]
 * @property {Mark[]} [marks]
 */

const STAGES = {
  starting: "Starting…",
  downloading: "Waiting for the compiler…",
  compiling: "Compiling…",
  running: "Running…",
};

/** The pixels of a result that should be in sight after a run. */
const GLIMPSE = 220;

export class Outcome {
  #verdict = statusLine("verdict");
  #details = make("div", "details");
  node = make("section", "result", this.#verdict, this.#details);

  /** @param {string} name */
  constructor(name) {
    this.node.ariaLabel = name;
  }

  /** @param {Shown} shown */
  show({ tone, headline, details = [] }) {
    this.node.classList.remove("is-stale");
    this.node.dataset.tone = tone;
    fill(this.#verdict, make("span", "", ...sentence(headline)));
    fill(this.#details, ...details);
  }

  /**
   * The last details stay meanwhile, so that the page does not jump.
   * @param {Progress["stage"]} stage
   */
  showStage(stage) {
    if (this.#verdict.textContent === STAGES[stage]) return;
    this.node.classList.remove("is-stale");
    this.node.dataset.tone = "busy";
    fill(this.#verdict, STAGES[stage]);
  }

  /** Scrolls just far enough to show the start of a result, unless the reader has moved on. */
  reveal() {
    const { top } = this.#verdict.getBoundingClientRect();
    if (top > innerHeight - GLIMPSE && top < innerHeight + GLIMPSE) scrollBy(0, top - (innerHeight - GLIMPSE));
  }

  /** The kernel has changed since this result. */
  markStale() {
    const hasVerdict = ["right", "warning", "wrong"].includes(this.node.dataset.tone ?? "");
    this.node.classList.toggle("is-stale", hasVerdict);
  }

  clear() {
    this.node.classList.remove("is-stale");
    delete this.node.dataset.tone;
    fill(this.#verdict);
    fill(this.#details);
  }
}

/** @type {(problem: Problem) => Shown} */
export function describeProblem({ kind, message, line, command }) {
  const local = command ? make("p", "remark", "Press Download, and run this on your own machine: ", make("code", "", command)) : null;
  return {
    tone: kind === "stopped" ? "plain" : "warning",
    headline: message,
    details: [local],
    marks: line === null ? [] : [{ line, text: message, tone: "warning" }],
  };
}

/**
 * A browser does not ask again for a script that it failed to get.
 * @type {Problem}
 */
export const SCRIPT_MISSING = {
  type: "problem",
  kind: "download-failed",
  message: "A part of this page could not be downloaded. Check your connection, and reload the page.",
  line: null,
  command: null,
};
