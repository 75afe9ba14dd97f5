// Steps through one block of a launch, in either direction. The engine records, and this plays.
import { button, fill, make, sentence, setIdle, statusLine } from "../dom.js";
import { plainText } from "../report.js";
import { loadStyles } from "../styles.js";
import { caption, comparison } from "./captions.js";
import { Choosers } from "./choosers.js";
import { lanesView } from "./lanes.js";
import { MemoriesView, valuesAt } from "./memories.js";
import { numberOf, threadsOf } from "./numbers.js";
import { SourceView } from "./source.js";
import { warpsView } from "./warps.js";

/** @import { Goal, Problem, Recording, Refusal, Site, Wish } from "../../engine.js" */

await loadStyles("debugger.css");

/** The engine takes this for the last step. */
const LAST = { type: /** @type {const} */ ("step"), step: 2 ** 31 };

/**
 * @typedef {object} Subject
 * @property {string} source
 * @property {(wish: Wish) => Promise<Recording | Refusal | Problem>} record
 * @property {Mistake | null} mistake
 *
 * @typedef {{ launch: number, isRace: boolean, wrongValue: string | null, sites: Site[] }} Mistake
 */

export class Debugger {
  node = make("section", "debugger");
  #subject;
  /** @type {Recording | null} */
  #recording = null;
  #at = 0;
  #isSwapped = false;
  #showsAllDigits = false;
  /** Counts the requests, so that the answer to an earlier one is dropped. */
  #requests = 0;

  #back = button("Back", () => this.#goTo(this.#at - 1), "back");
  #step = button("Step", () => this.#goTo(this.#at + 1), "action");
  #toMistake = button("To the mistake", () => this.#goToMistake(), "to-mistake");
  #swap = button("Swap the warps", () => this.#swapWarps());
  #slider = make("input", "");
  #counter = make("span", "counter");
  #caption = statusLine("caption");
  #lanes = make("div", "lanes");
  #warps = make("div", "warps");
  #printed = make("div", "printed-so-far");
  #choosers = new Choosers((wish) => this.#record({ ...wish, goal: { type: "start" } }));
  #memories = new MemoriesView((memory, element) => this.goToWrite(memory, element, this.#at));
  #source;

  /** @param {Subject} subject */
  constructor(subject) {
    this.#subject = subject;
    this.#source = new SourceView(subject.source, (line) => this.#goToLine(line));
    this.#back.title = "Left arrow";
    this.#step.title = "Right arrow";
    this.#toMistake.hidden = subject.mistake === null;
    this.#swap.hidden = true;
    Object.assign(this.#slider, { type: "range", min: "0", value: "0", ariaLabel: "Step" });
    // A step outside the recording takes a new run, so that waits until the slider is let go.
    this.#slider.addEventListener("input", () => this.#has(this.#slider.valueAsNumber) && this.#goTo(this.#slider.valueAsNumber));
    this.#slider.addEventListener("change", () => this.#goTo(this.#slider.valueAsNumber));
    const digits = make("input", "");
    digits.type = "checkbox";
    digits.addEventListener("change", () => {
      this.#showsAllDigits = digits.checked;
      this.#show();
    });

    const toEnd = button("To the end", () => this.#goTo((this.#recording?.total ?? 1) - 1));
    fill(
      this.node,
      make("div", "controls", this.#back, this.#step, toEnd, this.#toMistake, this.#swap, this.#choosers.node),
      make("div", "timeline", this.#slider, this.#counter),
      this.#source.node,
      this.#caption,
      this.#lanes,
      this.#warps,
      this.#memories.node,
      this.#printed,
      make("p", "legend", "Press a line's number to run to that line, or an element to run to its write.", make("label", "", digits, " All digits")),
    );
    this.node.ariaLabel = "Debugger";
    this.node.addEventListener("keydown", (event) => this.#onKey(event));
  }

  async start() {
    await this.#record({ launch: this.#subject.mistake?.launch ?? 0, goal: { type: "start" } });
    this.#step.focus({ preventScroll: true });
  }

  /**
   * @param {string} memory
   * @param {number} element
   * @param {number | null} after Null asks for the last write of all the launches.
   */
  async goToWrite(memory, element, after) {
    /** @type {Goal} */
    const goal = { type: "write", memory, element, after };
    const launch = after === null ? (this.#recording?.launches.length ?? 1) - 1 : undefined;
    await this.#search(goal, launch, `No thread ${after === null ? "" : "of this launch "}writes \`${memory}[${element}]\`.`);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const isTyping = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
    const distance = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (distance === undefined || isTyping || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    this.#goTo(this.#at + distance);
  }

  /** @param {number} step */
  #has(step) {
    return this.#recording !== null && this.#recording.steps[step - this.#recording.first] !== undefined;
  }

  /** @param {number} step */
  async #goTo(step) {
    if (!this.#recording || step < 0 || step >= this.#recording.total) return;
    if (!this.#has(step)) return this.#record({ goal: { type: "step", step } });
    this.#at = step;
    this.#show();
  }

  /** @param {number} line */
  async #goToLine(line) {
    if (!this.#recording) return;
    const { first, steps, warp } = this.#recording;
    const next = steps.findIndex((step, index) => first + index > this.#at && step.line === line);
    if (next >= 0) await this.#goTo(first + next);
    else await this.#search({ type: "line", line, after: this.#at }, undefined, `Warp ${warp} of this block never runs line ${line}.`);
  }

  /**
   * Stays where it is if the goal is never reached.
   * @param {Goal} goal
   * @param {number | undefined} lastLaunch It and then the earlier ones are searched.
   * @param {string} otherwise
   */
  async #search(goal, lastLaunch, otherwise) {
    const launches = lastLaunch === undefined ? [this.#recording?.launch ?? 0] : [...Array(lastLaunch + 1).keys()].reverse();
    for (const launch of launches) {
      const recording = await this.#fetch({ launch, goal });
      if (!recording) return;
      if (recording.goal !== null) return this.#take(recording);
    }
    this.#say(otherwise);
  }

  async #goToMistake() {
    const { mistake } = this.#subject;
    if (!this.#recording || !mistake) return;
    const [site] = mistake.sites;
    // A wrong value may have been written by an earlier launch.
    for (let launch = mistake.launch; launch >= 0; launch--) {
      const shape = this.#recording.launches[launch];
      const thread = numberOf(site.thread, shape.block);
      /** @type {Goal} */
      const goal = { type: "mistake", lane: thread % 32, line: site.line, offset: site.offset };
      const recording = await this.#fetch({ launch, block: numberOf(site.block, shape.grid), warp: Math.floor(thread / 32), goal });
      if (!recording) return;
      if (recording.goal === null) continue;
      this.#take(recording);
      this.#show(thread % 32);
      const value = mistake.wrongValue ? `A wrong value: ${mistake.wrongValue}. ` : "";
      return this.#say(`${value}Line ${site.line}: ${site.text}.`, "is-wrong");
    }
    this.#say(`The debugger's build does not reach that mistake: ${site.text}.`);
  }

  /**
   * The two threads of a race. If they are in one warp, a neighbouring warp stands in for the second.
   * @returns {[number, number] | null}
   */
  #rivals() {
    const { mistake } = this.#subject;
    if (!this.#recording || !mistake?.isRace || mistake.sites.length < 2) return null;
    const shape = this.#recording.launches[mistake.launch];
    const size = threadsOf(shape.block);
    const [one, other] = mistake.sites.map((site) => numberOf(site.block, shape.grid) * size + numberOf(site.thread, shape.block));
    /** @param {number} thread */
    const startOfWarp = (thread) => thread - ((thread % size) % 32);
    const start = startOfWarp(one);
    const next = Math.min(start + 32, start - (start % size) + size);
    const rival = [other, next, start - 1].find((thread) => thread >= 0 && thread < size * threadsOf(shape.grid) && startOfWarp(thread) !== start);
    return rival === undefined ? null : [one, rival];
  }

  async #swapWarps() {
    const launch = this.#subject.mistake?.launch;
    const before = await this.#fetch({ launch, goal: LAST });
    if (!before) return;
    this.#isSwapped = !this.#isSwapped;
    const after = await this.#fetch({ launch, goal: LAST });
    if (!after) {
      this.#isSwapped = !this.#isSwapped;
      return;
    }
    this.#take(after);
    const [earlier, now] = [before, after].map((recording) => valuesAt(recording, recording.total - 1));
    this.#say(comparison(after, earlier, now, this.#isSwapped ? this.#rivals() : null));
  }

  /** @param {Partial<Wish> & { goal: Goal }} wish */
  async #record(wish) {
    const recording = await this.#fetch(wish);
    if (recording) this.#take(recording);
  }

  /** @param {Partial<Wish> & { goal: Goal }} wish What it leaves out stays as it is. */
  async #fetch({ goal, launch, block, warp }) {
    const request = ++this.#requests;
    const now = this.#recording ?? { launch: 0, block: 0, warp: 0 };
    launch ??= now.launch;
    const swap = this.#isSwapped && launch === this.#subject.mistake?.launch ? this.#rivals() : null;
    this.node.ariaBusy = "true";
    const answer = await this.#subject.record({ goal, launch, block: block ?? now.block, warp: warp ?? now.warp, swap });
    if (request !== this.#requests) return null;
    this.node.ariaBusy = "false";
    if (answer.type === "recording") return answer;
    this.#say(answer.type === "refused" ? answer.reason : answer.message, "is-warning");
    return null;
  }

  /** @param {Recording} recording */
  #take(recording) {
    this.#recording = recording;
    this.#at = recording.goal ?? recording.first;
    this.#slider.max = String(recording.total - 1);
    this.#choosers.show(recording);
    this.#memories.take(recording);
    this.#swap.hidden = this.#rivals() === null;
    this.#swap.ariaPressed = String(this.#isSwapped);
    this.#show();
  }

  /** @param {number} [culprit] A lane to mark. */
  #show(culprit) {
    const recording = this.#recording;
    if (!recording) return;
    const index = this.#at - recording.first;
    const step = recording.steps[index];
    const faults = culprit === undefined ? step.faults : step.faults | (1 << culprit);
    this.#slider.value = String(this.#at);
    this.#counter.textContent = `${(this.#at + 1).toLocaleString("en-GB")} of ${recording.total.toLocaleString("en-GB")}`;
    setIdle(this.#back, this.#at === 0);
    setIdle(this.#step, this.#at === recording.total - 1);
    this.#source.show(step, recording, faults !== 0);
    lanesView(this.#lanes, recording, index, { faults, showsAllDigits: this.#showsAllDigits });
    warpsView(this.#warps, recording, step, (warp) => this.#record({ warp, goal: { type: "start" } }));
    this.#memories.show(this.#at, this.#showsAllDigits);
    const printed = recording.steps.slice(0, index).map((earlier) => earlier.printed).join("");
    fill(this.#printed, printed ? plainText("Printed", printed) : null);
    this.#say([caption(recording, this.#at), ...recording.notes].join(" "), faults !== 0 ? "is-wrong" : "");
  }

  /** @type {(text: string, tone?: string) => void} */
  #say = (text, tone = "") => {
    this.#caption.className = `caption ${tone}`;
    fill(this.#caption, ...sentence(text));
  };
}
