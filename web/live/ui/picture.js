// Which thread touched which element.
import { chips, fill, make, sentence } from "./dom.js";
import { stepper, windowMover } from "./picture-controls.js";
import { gridTable, keyTo, mapView } from "./picture-parts.js";

/** @import { Grid, Judgement, Launch, Picture, PictureFrame, Problem, RunResult } from "../engine.js" */

/**
 * @typedef {object} Origin
 * @property {string} file The text that was run.
 * @property {(picture: PictureFrame) => Promise<RunResult | Judgement | Problem>} runAgain
 * @property {(buffer: string, element: number) => void} showWrite Opens the debugger there.
 */

/** @type {(launches: Launch[], origin: Origin) => HTMLElement} */
export function picturesView(launches, { file, runAgain }) {
  const stage = make("div", "");
  /** @param {number} index */
  function show(index) {
    const { picture, line, text } = launches[index];
    /** @param {PictureFrame} frame */
    async function drawFrom(frame) {
      const answer = await runAgain(frame);
      const again = answer.type === "run" ? answer.launches : [];
      return again.find((launch) => launch.line === line && launch.text === text)?.picture ?? null;
    }
    fill(stage, picture && pictureView(picture, file.split("\n"), drawFrom));
  }
// If any launch failed, it is the last.
  const last = launches.length - 1;
  show(last);
  const kernels = launches.map((launch) => launch.kernel);
  return make("div", "", last > 0 ? chips("Launch", kernels, last, show) : null, stage);
}

/** @type {(picture: Picture, lines: string[], drawFrom: (frame: PictureFrame) => Promise<Picture | null>) => HTMLElement} */
function pictureView(picture, lines, drawFrom) {
  const drawing = make("div", "");
  const code = make("div", "step-lines");
  const remark = make("p", "remark");
  const buffers = picture.grids.map(nameOf);
  let chosen = mostTelling(picture.grids);
  /** Step 0 is the whole launch. */
  let step = 0;

  const mover = windowMover(async (frame) => {
    const moved = await drawFrom(frame);
    if (!moved?.grids.some((grid) => nameOf(grid) === buffers[chosen])) return false;
    picture = moved;
    draw();
    return true;
  });

  function draw() {
    fill(remark, ...sentence(picture.remarks.join(" ")));
    remark.hidden = picture.remarks.length === 0;
    const grid = picture.grids.find((other) => nameOf(other) === buffers[chosen]);
    mover.showFor(grid);
    if (!grid) {
      fill(drawing);
      return;
    }
    // The threads that are drawn may finish before the launch does.
    const marks = step === 0 ? grid.marks : (grid.steps[step - 1] ?? grid.marks.map((row) => ".".repeat(row.length)));
    const part = grid.isWhole ? "" : " Only a part is drawn.";
    const scrolled = drawing.querySelector(".scroller")?.scrollLeft ?? 0;
    fill(drawing, gridTable(grid, marks), keyTo(grid), make("p", "remark", ...sentence(grid.summary + part)));
    drawing.querySelector(".scroller")?.scrollTo(scrolled, 0);
    const numbers = picture.steps[step - 1]?.lines ?? [];
    fill(code, ...numbers.map((number) => make("p", "", make("span", "index", String(number)), lines[number - 1]?.trim() ?? "")));
  }

  const gridChips = chips("Buffer", buffers, chosen, (index) => {
    chosen = index;
    draw();
  });
  const control = stepper(picture, (next) => {
    step = next;
    draw();
  });
  draw();
  return make(
    "div",
    "",
    buffers.length > 1 ? gridChips : null,
    buffers.length > 0 && picture.stepCount > 1 ? control : null,
    drawing,
    mover.node,
    code,
    remark,
    picture.map && mapView(picture.map),
  );
}

/** @param {Grid} grid */
function nameOf({ name, isShared }) {
  return isShared ? `${name} (shared)` : name;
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
