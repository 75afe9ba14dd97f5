// A cell for each kernel exercise, under the paragraph that begins with its file's name.
/* global hljs */
import { Cell } from "./cell.js";
import { button, fill, make, sentence, setIdle } from "./dom.js";
import * as store from "./store.js";
import { workControls } from "./work.js";

/** @import { Engine, Exercise } from "../engine.js" */

/** @type {(engine: Engine, overview: HTMLElement) => Promise<void>} */
export async function startExercises(engine, overview) {
  overview.classList.add("cell");
  const exercises = await engine.exercises();
  if ("type" in exercises) {
    fill(overview, make("p", "remark", exercises.message));
    return;
  }

  const names = [...document.querySelectorAll("main > p > code:first-child")];
  /** @type {Map<Exercise, HTMLElement>} */
  const frames = new Map();
  const tally = make("p", "tally");
  const links = make("ul", "solved-list");

  function showProgress() {
    const solved = [...frames.keys()].filter(isSolved);
    fill(tally, `You have solved ${solved.length} of the ${frames.size} kernel exercises in this browser.`);
    fill(links, ...[...frames].map(([exercise, frame]) => linkTo(exercise, frame)));
    for (const [exercise, frame] of frames) frame.classList.toggle("is-solved", isSolved(exercise));
  }

  for (const exercise of exercises) {
    const name = names.find((code) => code.textContent === `exercises/${exercise.file}`);
    if (!name?.parentElement) continue;
    const frame = startExercise(engine, exercise, showProgress);
    name.parentElement.after(frame);
    frames.set(exercise, frame);
  }
  fill(overview, tally, links, workControls());
  showProgress();
  store.watch(showProgress);

  // The cells have pushed down the heading that a chapter's link points to.
  const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  if (arrival.type === "navigate") document.getElementById(location.hash.slice(1))?.scrollIntoView();
}

/** @type {(engine: Engine, exercise: Exercise, onSolved: () => void) => HTMLElement} */
function startExercise(engine, exercise, onSolved) {
  const key = keyOf(exercise);
  const source = exercise.original.trimEnd();
  const code = make("code", "language-cpp", source);
  hljs.highlightBlock(code);
  code.tabIndex = 0;
  const frame = make("div", "exercise", make("pre", "", code));
  frame.id = `solve-${exercise.name}`;

  const hints = make("ol", "hints");
  hints.ariaLabel = "Hints";
  hints.ariaLive = "polite";
  const hint = button("Hint", () => {
    store.update(key, { hints: Math.min(hints.childElementCount + 1, exercise.hints.length) });
    showHints();
  });
  function showHints() {
    const earned = exercise.hints.slice(hints.childElementCount, store.read(key).hints ?? 0);
    hints.append(...earned.map((text) => make("li", "", ...sentence(text))));
    setIdle(hint, hints.childElementCount === exercise.hints.length);
  }
  showHints();
  store.watch(showHints);

  new Cell({
    engine,
    frame,
    key,
    labels: { action: "Check", source: `Source of ${exercise.file}`, result: `Verdict on ${exercise.name}` },
    load: async () => ({ source }),
    async perform(answer, watch) {
      const judgement = await engine.judge({ exercise: exercise.name, source: answer }, watch);
      if (judgement.type === "judgement" && judgement.solved) {
        store.update(key, { solved: true });
        onSolved();
      }
      return judgement;
    },
    buttons: [hint],
    aside: hints,
  });
  return frame;
}

/** @type {(exercise: Exercise, frame: HTMLElement) => HTMLElement} */
function linkTo(exercise, frame) {
  const link = make("a", "", exercise.name);
  link.href = `#${frame.id}`;
  link.title = exercise.title;
  return make("li", isSolved(exercise) ? "is-solved" : "", link);
}

/** @param {Exercise} exercise */
function isSolved(exercise) {
  return store.read(keyOf(exercise)).solved === true;
}

/** @param {Exercise} exercise */
function keyOf(exercise) {
  return `exercise ${exercise.name}`;
}
