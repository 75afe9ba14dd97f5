// The frame of every figure that the reader can play: its title and "Model" label, its settings,
// and Play, Back, Step and a slider for the time. A page holds the static form, for paper and for
// readers without scripts. Its caption says that the figure is a model.
//
//   <figure class="model" data-model="count">
//   {{#include figures/NAME.svg}}
//   <figcaption>A model of ...</figcaption>
//   </figure>
//
// A script, listed after this one in book.toml, brings each figure of that name to life:
//
//   Player.mount("count", {
//     title: "Counting",
//     controls: () => [ExplorerParts.slider("limit", "Limit", { max: 20, usual: 8 })],
//     build(settings) {
//       const picture = ExplorerParts.make("div", "");
//       function show(step) {
//         picture.textContent = "●".repeat(step);
//         return `The count is ${step}.`;
//       }
//       return { picture, steps: Number(settings.limit), show };
//     },
//   });
//
// `build` runs again whenever a setting changes. `show` is given steps in any order, so it must
// not depend on the step before. Nothing plays until the reader asks. The frame has the classes
// `player` and `player-NAME`, and the picture must fit a phone, or go through `Sideways.enclose`.
// Animate with CSS transitions that last `var(--beat)`, the time of one step: models.css turns
// them off for a reader who prefers reduced motion.
/* global ExplorerParts */
/* exported Player */
"use strict";

/**
 * What a model does for one setting of its controls.
 * @typedef {object} ModelRun
 * @property {Element} picture
 * @property {number} steps The last step. The first is 0.
 * @property {(step: number) => string} show Makes the picture show a step, and describes it in a sentence or two.
 * @property {number} [opensAt] The step that is shown at first. The default is the last.
 * @property {number} [beat] Milliseconds for each step when playing. The default is 500.
 * @property {string} [summary] What holds for the whole run. It stands above the picture.
 * @property {[string, string][]} [key] The classes and the meaning of each mark in the picture.
 */

/**
 * @typedef {object} PlayableModel
 * @property {string} title
 * @property {(start: DOMStringMap) => HTMLElement[]} controls From `ExplorerParts`, given the figure's `data-` attributes.
 * @property {(settings: Settings) => ModelRun} build
 */

const Player = (() => {
  const { make, controlsForm, remember, input } = ExplorerParts;
  const USUAL_BEAT = 500;

  /** @type {(text: string, press: () => void) => HTMLElement} */
  function button(text, press) {
    const node = Object.assign(make("button", `to-${text.toLowerCase()}`, text), { type: "button" });
    node.addEventListener("click", press);
    return node;
  }

  class Frame {
    form = controlsForm();
    summary = Object.assign(make("p", "summary"), { role: "status" });
    stage = make("div", "stage");
    key = make("div", "key");
    readout = Object.assign(make("p", "readout"), { role: "status" });
    toggle = button("Play", () => (this.timer === undefined ? this.play() : this.pause()));
    back = button("Back", () => this.stopAt(this.step - 1));
    forward = button("Step", () => this.stopAt(this.step + 1));
    time = input({ type: "range", min: "0", ariaLabel: "Time", autocomplete: "off" });
    step = 0;
    /** @type {number | undefined} */
    timer;

    /**
     * @param {string} name
     * @param {PlayableModel} model
     * @param {DOMStringMap} start
     */
    constructor(name, model, start) {
      this.model = model;
      this.form.append(...model.controls(start));
      const label = make("span", "label", make("b", "", "Model"), " not a measurement");
      const heading = make("div", "heading", make("b", "", model.title), label);
      const transport = make("div", "transport", this.toggle, this.back, this.forward, this.time);
      const parts = [heading, this.form, this.summary, this.stage, this.key, transport, this.readout];
      this.node = make("div", `player player-${name}`, ...parts);
      Object.assign(this.node, { role: "group", ariaLabel: `${model.title}: a model` });

      this.form.addEventListener("input", () => (this.run = this.build()));
      this.form.addEventListener("submit", (event) => event.preventDefault());
      this.time.addEventListener("input", () => this.stopAt(this.time.valueAsNumber));
      // mdBook would turn the page.
      this.node.addEventListener("keydown", (event) => {
        if (event.key.startsWith("Arrow")) event.stopPropagation();
      });
      this.run = this.build();
    }

    build() {
      const settings = /** @type {Settings} */ (Object.fromEntries(new FormData(this.form)));
      const run = this.model.build(settings);
      const { picture, steps, opensAt = steps, beat = USUAL_BEAT, summary = "", key = [] } = run;
      this.run = run;
      this.node.style.setProperty("--beat", `${beat}ms`);
      this.summary.textContent = summary;
      this.stage.replaceChildren(picture);
      this.key.replaceChildren(
        ...key.map(([mark, meaning]) => make("span", "", make("span", `mark ${mark}`), meaning)),
      );
      this.time.max = `${steps}`;
      this.stopAt(opensAt);
      return run;
    }

    /** @param {number} step */
    show(step) {
      this.step = Math.max(0, Math.min(step, this.run.steps));
      this.readout.textContent = this.run.show(this.step);
      this.time.value = `${this.step}`;
      this.time.ariaValueText = `step ${this.step} of ${this.run.steps}`;
      // A button that was really disabled would lose the keyboard's focus.
      this.back.ariaDisabled = `${this.step === 0}`;
      this.forward.ariaDisabled = `${this.step === this.run.steps}`;
    }

    /** @param {number} step */
    stopAt(step) {
      this.pause();
      this.show(step);
    }

    play() {
      // A screen reader could not keep up.
      this.readout.ariaLive = "off";
      if (this.step === this.run.steps) this.show(0);
      this.toggle.textContent = "Pause";
      this.node.classList.add("playing");
      this.timer = window.setInterval(() => {
        if (this.step + 1 >= this.run.steps) this.pause();
        this.show(this.step + 1);
      }, this.run.beat ?? USUAL_BEAT);
    }

    pause() {
      window.clearInterval(this.timer);
      this.timer = undefined;
      this.readout.ariaLive = "polite";
      this.toggle.textContent = "Play";
      this.node.classList.remove("playing");
    }
  }

  /** @type {(name: string, model: PlayableModel) => void} */
  function mount(name, model) {
    for (const [place, figure] of document.querySelectorAll(`figure[data-model="${name}"]`).entries()) {
      if (!(figure instanceof HTMLElement)) continue;
      const frame = new Frame(name, model, figure.dataset);
      figure.prepend(frame.node);
      remember(frame.form, `model ${name} ${place}`);
    }
  }

  return { mount };
})();
