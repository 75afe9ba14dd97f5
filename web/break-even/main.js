// Brings each <figure class="break-even"> to life. Its attributes are figures included from
// recordings, units and all, and every one is required:
//
//   data-card, data-steps                  the card's name, and the steps to start from
//   data-size, data-link                   from "The parts"
//   data-WHO-pass, data-WHO-fused-step     likewise, for each WHO of gpu, one-core and all-cores
//   data-small-size, data-small-copies     from "Fixed costs"
//   data-small-WHO-pass, data-small-WHO-fused-step
/* global BreakEvenModel, ExplorerParts, ExplorerSizeField, Numbers */
"use strict";

/**
 * A figure that the reader may give in place of the recording's.
 * @typedef {object} OwnFigure
 * @property {"cpuStep" | "gpuStep" | "bytesIn" | "bytesOut" | "link"} name
 * @property {string} label
 * @property {number} least
 * @property {number} most
 * @property {boolean} [isWhole]
 */

(() => {
  const { make, controlsForm, remember, input, choice, counted } = ExplorerParts;
  const { BYTES_IN, BYTES_OUT, gpuCost, rivals, time, winner, breakEven } = BreakEvenModel;
  const MOST_ELEMENTS = 1e9;
  const MOST_STEPS = 1e6;
  const WAYS = [
    ["chained", "chained"],
    ["fused", "fused"],
  ];
  /** @type {OwnFigure[]} */
  const OWN_FIGURES = [
    { name: "cpuStep", label: "CPU step, ms", least: 1e-9, most: 1e6 },
    { name: "gpuStep", label: "GPU step, ms", least: 1e-9, most: 1e6 },
    { name: "link", label: "PCIe speed, GB/s", least: 0.01, most: 1000 },
    { name: "bytesIn", label: "Bytes in", least: 0, most: 1e12, isWhole: true },
    { name: "bytesOut", label: "Bytes out", least: 0, most: 1e12, isWhole: true },
  ];

  class Calculator {
    form = controlsForm();
    controls = make("div", "controls");
    bars = make("div", "bars");
    verdicts = make("div", "verdicts");

    /** @param {HTMLElement} figure */
    constructor(figure) {
      this.recording = readRecording(figure);
      this.usualSteps = readAttribute(figure, "steps");
      const caveat = `A model, built from one recording (${figure.dataset.card}). It measures nothing.`;
      const title = make("p", "title", make("b", "", "Break-even calculator"), " ", caveat);
      this.node = make("div", "calculator", title, this.form, this.bars, this.verdicts);
      this.verdicts.role = "status";

      const reset = make("button", "", "Reset");
      reset.setAttribute("type", "button");
      reset.addEventListener("click", () => this.reset());
      this.form.append(this.controls, reset);
      this.form.addEventListener("input", () => this.draw());
      this.form.addEventListener("submit", (event) => event.preventDefault());
      // mdBook would turn the page.
      this.form.addEventListener("keydown", (event) => {
        if (event.key.startsWith("Arrow")) event.stopPropagation();
      });
      this.reset();
      remember(this.form, "calculator");
    }

    reset() {
      this.controls.replaceChildren(
        sizeField("size", "Elements", MOST_ELEMENTS, this.recording.large.size),
        sizeField("steps", "Steps per upload", MOST_STEPS, this.usualSteps),
        choice("way", "Both sides are", WAYS),
        ExplorerSizeField.advice(),
        make("p", "own-title", make("b", "", "Your own job."), " Fill in the figures that you know."),
        make("div", "own", ...OWN_FIGURES.map(ownField)),
      );
      this.form.dispatchEvent(new Event("input"));
    }

    draw() {
      const settings = new FormData(this.form);
      const job = readJob(settings);
      const steps = Number(settings.get("steps"));
      const gpu = gpuCost(this.recording, job);
      const cpus = rivals(this.recording, job);
      const longest = Math.max(time(gpu, steps), ...cpus.map(({ cost }) => time(cost, steps)));

      this.bars.replaceChildren(bar("GPU", gpu, steps, longest));
      this.verdicts.replaceChildren();
      for (const { name, cost } of cpus) {
        this.bars.append(bar(name, cost, steps, longest));
        this.verdicts.append(verdict(name, gpu, cost, steps));
      }
      this.showPlaceholders({
        cpuStep: "as recorded",
        gpuStep: "as recorded",
        link: rounded(this.recording.link),
        bytesIn: inFull(BYTES_IN * job.size),
        bytesOut: inFull(BYTES_OUT * job.size),
      });
    }

    /** @param {Record<OwnFigure["name"], string>} placeholders What each empty field stands for. */
    showPlaceholders(placeholders) {
      for (const [name, text] of Object.entries(placeholders)) {
        this.form.querySelector(`.for-${name} [type="text"]`)?.setAttribute("placeholder", text);
      }
    }
  }

  /** @type {(figure: HTMLElement, name: string) => number} */
  function readAttribute(figure, name) {
    const text = figure.getAttribute(`data-${name}`) ?? "";
    const value = parseFloat(text.replaceAll(",", ""));
    if (!(value > 0)) throw new Error(`the break-even figure needs a number in data-${name}`);
    return value;
  }

  /** @type {(figure: HTMLElement) => Recording} */
  function readRecording(figure) {
    /** @param {string} who */
    const pace = (who) => ({
      pass: readAttribute(figure, `${who}-pass`),
      fusedStep: readAttribute(figure, `${who}-fused-step`),
    });
    /** @param {string} prefix */
    const parts = (prefix) => ({
      size: readAttribute(figure, `${prefix}size`),
      gpu: pace(`${prefix}gpu`),
      oneCore: pace(`${prefix}one-core`),
      allCores: pace(`${prefix}all-cores`),
    });
    return {
      large: parts(""),
      small: parts("small-"),
      link: readAttribute(figure, "link"),
      smallCopies: readAttribute(figure, "small-copies"),
    };
  }

  /** @param {FormData} settings */
  function readJob(settings) {
    /** @type {BreakEvenJob} */
    const job = { size: Number(settings.get("size")), isFused: settings.get("way") === "fused" };
    for (const { name } of OWN_FIGURES) {
      const text = settings.get(name);
      if (text) job[name] = Number(text);
    }
    return job;
  }

  /**
   * Its slider stops at 1, 2, 5, 10, 20, 50 and so on.
   * @type {(name: string, label: string, most: number, usual: number) => HTMLElement}
   */
  function sizeField(name, label, most, usual) {
    const then = [];
    for (let power = 1; power < most; power *= 10) {
      then.push(2 * power, 5 * power, 10 * power);
    }
    return ExplorerSizeField.create(name, label, { everyUpTo: 1, then, most, usual });
  }

  /**
   * A field that may be left empty. As with a size, the form is told only of a good value.
   * @param {OwnFigure} figure
   */
  function ownField(figure) {
    const accepted = input({ type: "hidden", name: figure.name });
    const typed = input({ type: "text", spellcheck: false, enterKeyHint: "done" });
    const complaint = make("p", "complaint");
    complaint.role = "alert";

    function readTyped() {
      const text = typed.value.trim();
      const fault = text === "" ? undefined : faultIn(text, figure);
      if (fault) {
        const inUse = accepted.value === "" ? "the default" : inFull(Number(accepted.value));
        typed.ariaInvalid = "true";
        complaint.textContent = `✗ ${fault} Still showing ${inUse}.`;
        return;
      }
      typed.ariaInvalid = "false";
      complaint.textContent = "";
      typed.value = text === "" ? "" : inFull(Numbers.read(text));
      accepted.value = typed.value.replaceAll(",", "");
      accepted.dispatchEvent(new Event("input", { bubbles: true }));
    }

    typed.addEventListener("input", (event) => event.stopPropagation());
    typed.addEventListener("change", readTyped);
    const label = make("label", "", figure.label, typed);
    return make("div", `for-${figure.name}`, label, accepted, complaint);
  }

  /** @type {(text: string, figure: OwnFigure) => string | undefined} */
  function faultIn(text, { least, most, isWhole }) {
    const value = Numbers.read(text);
    if (value > most) return `The most is ${inFull(most)}.`;
    if (value < least) return `The least is ${inFull(least)}.`;
    if (isWhole) {
      // "4.000" is four thousand to some readers, and "0,250" is a quarter.
      const isDecimal = text.includes(".") && !/e/i.test(text);
      if (isDecimal || !Number.isInteger(value)) return "Type a whole number, such as 4,096 or 8e6.";
    } else if (Number.isNaN(value) || text.startsWith("0,")) {
      return "Type a number with no unit, such as 12 or 0.25.";
    }
    return undefined;
  }

  /** @type {(who: string, cost: JobCost, steps: number, longest: number) => HTMLElement} */
  function bar(who, cost, steps, longest) {
    const total = time(cost, steps);
    const track = make("div", "track");
    /** @type {(name: string, length: number) => void} */
    const addPiece = (name, length) => {
      const piece = make("span", name);
      piece.style.width = `${(100 * length) / longest}%`;
      track.append(piece);
    };

    const terms = [];
    if (cost.copies > 0) {
      addPiece("copies", cost.copies);
      terms.push(`${rounded(cost.copies)} of copies (striped)`);
    }
    addPiece("work", total - cost.copies);
    const isOnePass = cost.least > steps * cost.step;
    terms.push(isOnePass ? `${rounded(cost.least)} for a pass` : `${inFull(steps)} × ${rounded(cost.step)}`);

    const name = who[0].toUpperCase() + who.slice(1);
    const working = make("span", "working", `= ${terms.join(" + ")}`);
    const heading = make("p", "", `${name} `, make("b", "", `${rounded(total)} ms`), " ", working);
    return make("div", "", heading, track);
  }

  /** @type {(rival: string, gpu: JobCost, cpu: JobCost, steps: number) => HTMLElement} */
  function verdict(rival, gpu, cpu, steps) {
    const outcomes = {
      gpu: `✓ The GPU beats ${rival}.`,
      cpu: `✗ The GPU loses to ${rival}.`,
      neither: `≈ The GPU and ${rival} are too close to call.`,
    };
    const outcome = outcomes[winner(gpu, cpu, steps)];
    const level = breakEven(gpu, cpu);
    const when = Number.isFinite(level)
      ? `The break-even is ${counted(level, "step")}.`
      : "There is no break-even: the GPU’s step is no quicker.";
    return make("p", "", make("b", "", outcome), ` ${when}`);
  }

  /** @param {number} value */
  function inFull(value) {
    return value.toLocaleString("en-GB", { maximumSignificantDigits: 15 });
  }

  /** @param {number} value */
  function rounded(value) {
    return value.toLocaleString("en-GB", { maximumSignificantDigits: 3 });
  }

  for (const figure of document.querySelectorAll(".break-even")) {
    if (figure instanceof HTMLElement) figure.prepend(new Calculator(figure).node);
  }
})();
