// A picture's controls: one steps from barrier to barrier, and one chooses the part that is drawn.
import { button, make, setIdle, statusLine } from "./dom.js";

/** @import { Grid, Picture, PictureFrame } from "../engine.js" */

/** The engine draws no later step. */
const MOST_STEPS = 64;

/** @type {(picture: Picture, go: (step: number) => void) => HTMLElement} */
export function stepper({ stepCount: count }, go) {
  const slider = make("input", "");
  slider.type = "range";
  slider.max = String(Math.min(count, MOST_STEPS));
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
    setIdle(next, step === Number(slider.max));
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

/** @param {(frame: PictureFrame) => Promise<boolean>} move False if there is nothing to draw there. */
export function windowMover(move) {
  const thread = numberField(0, 2 ** 32 - 1);
  const element = numberField(-(2 ** 40), 2 ** 40);
  const outcome = statusLine("");
  const fields = [make("label", "", "From thread ", thread), make("label", "", "and element ", element)];
  const node = make("form", "stepper mover", ...fields, make("button", "", "Show"), outcome);
  node.addEventListener("submit", async (event) => {
    event.preventDefault();
    outcome.textContent = "Drawing…";
    const hasMoved = await move({ firstThread: thread.valueAsNumber, firstElement: element.valueAsNumber });
    outcome.textContent = hasMoved ? "" : "Nothing was drawn there.";
  });

  /** @param {Grid | undefined} grid */
  function showFor(grid) {
    node.hidden = grid?.isWhole !== false;
    if (!grid) return;
    thread.valueAsNumber = grid.rows[0]?.number ?? 0;
    element.valueAsNumber = grid.columns[0] ?? 0;
  }
  return { node, showFor };
}

/** @type {(min: number, max: number) => HTMLInputElement} */
function numberField(min, max) {
  return Object.assign(make("input", ""), { type: "number", required: true, min: `${min}`, max: `${max}` });
}
