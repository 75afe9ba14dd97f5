// Which thread touched which element, with a control that steps from barrier to barrier.
import { button, chips, fill, make, sentence, setIdle, statusLine } from "./dom.js";
import { gridTable, keyTo, mapView } from "./picture-parts.js";

/** @import { Grid, Launch, Picture } from "../engine.js" */

/** @type {(launches: Launch[], file: string) => HTMLElement} */
export function picturesView(launches, file) {
  const stage = make("div", "");
  /** @param {number} index */
  function show(index) {
    const { picture } = launches[index];
    fill(stage, picture && pictureView(picture, file.split("\n")));
  }
  // If any launch failed, it is the last.
  const last = launches.length - 1;
  show(last);
  const kernels = launches.map((launch) => launch.kernel);
  return make("div", "", last > 0 ? chips("Launch", kernels, last, show) : null, stage);
}

/** @type {(picture: Picture, lines: string[]) => HTMLElement} */
function pictureView({ grids, steps, map, remarks }, lines) {
  const drawing = make("div", "");
  const code = make("div", "step-lines");
  let chosen = mostTelling(grids);
  /** Step 0 is the whole launch. */
  let step = 0;

  function draw() {
    const grid = grids[chosen];
    if (!grid) return;
    const marks = step === 0 ? grid.marks : grid.steps[step - 1];
    const part = grid.isWhole ? "" : " Only a part is drawn.";
    const scrolled = drawing.querySelector(".scroller")?.scrollLeft ?? 0;
    fill(drawing, gridTable(grid, marks), keyTo(grid), make("p", "remark", ...sentence(grid.summary + part)));
    drawing.querySelector(".scroller")?.scrollTo(scrolled, 0);
    const numbers = steps[step - 1]?.lines ?? [];
    fill(code, ...numbers.map((number) => make("p", "", make("span", "index", String(number)), lines[number - 1]?.trim() ?? "")));
  }

  const names = grids.map((grid) => (grid.isShared ? `${grid.name} (shared)` : grid.name));
  const gridChips = chips("Buffer", names, chosen, (index) => {
    chosen = index;
    draw();
  });
  const control = stepper(steps.length, (next) => {
    step = next;
    draw();
  });
  draw();
  return make(
    "div",
    "",
    grids.length > 1 ? gridChips : null,
    grids.length > 0 && steps.length > 1 ? control : null,
    drawing,
    code,
    remarks.length > 0 ? make("p", "remark", ...sentence(remarks.join(" "))) : null,
    map && mapView(map),
  );
}

/**
 * The grid to show first: one with a mistake, or else a shared array, or else one that was written.
 * @param {Grid[]} grids
 */
function mostTelling(grids) {
  /** @type {(grid: Grid, letters: RegExp) => boolean} */
  const has = (grid, letters) => grid.marks.some((row) => letters.test(row));
  const candidates = [
    grids.findIndex((grid) => has(grid, /[X!?]/) || grid.unwritten.length > 0),
    grids.findIndex((grid) => grid.isShared),
    grids.findIndex((grid) => has(grid, /[WB]/)),
  ];
  return candidates.find((index) => index >= 0) ?? 0;
}

/** @type {(count: number, go: (step: number) => void) => HTMLElement} */
function stepper(count, go) {
  const slider = make("input", "");
  slider.type = "range";
  slider.max = String(count);
  slider.value = "0";
  slider.ariaLabel = "Step";
  const caption = statusLine("");
  const back = button("Back", () => moveTo(slider.valueAsNumber - 1));
  const next = button("Next", () => moveTo(slider.valueAsNumber + 1));

  function showPlace() {
    const step = slider.valueAsNumber;
    caption.textContent = stepName(step, count);
    slider.ariaValueText = caption.textContent;
    setIdle(back, step === 0);
    setIdle(next, step === count);
  }

  /** @param {number} step The slider keeps it within its ends. */
  function moveTo(step) {
    slider.valueAsNumber = step;
    showPlace();
    go(slider.valueAsNumber);
  }

  slider.addEventListener("input", () => moveTo(slider.valueAsNumber));
  showPlace();
  return make("div", "stepper", back, slider, next, caption);
}

/** @type {(step: number, count: number) => string} */
function stepName(step, count) {
  if (step === 0) return `The whole launch. Barriers divide it into ${count} steps.`;
  if (step === 1) return `Step 1 of ${count}: up to the first barrier`;
  if (step === count) return `Step ${step} of ${count}: after barrier ${step - 1}`;
  return `Step ${step} of ${count}: from barrier ${step - 1} to barrier ${step}`;
}
