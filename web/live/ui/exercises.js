// The cells of the kernel exercises. A chapter's cell and the appendix's share what is stored.
/* global hljs, Kept */
import { Cell } from "./cell.js";
import { button, fill, make, sentence, setIdle } from "./dom.js";
import * as store from "./store.js";
import { isSame } from "./versions.js";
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
    for (const [exercise, frame] of frames) showState(exercise, frame);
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

  keepPlace();
}

/** @type {(engine: Engine, listings: Element[]) => Promise<void>} */
export async function startExercisesInPlace(engine, listings) {
  if (listings.length === 0) return;
  const exercises = await engine.exercises();
  for (const listing of listings) {
    if ("type" in exercises) {
      listing.append(make("p", "remark", exercises.message));
      continue;
    }
    const exercise = exercises.find(({ name }) => name === listing.getAttribute("data-name"));
    if (!exercise) continue;
    const show = () => showState(exercise, frame);
    const frame = startExercise(engine, exercise, show);
    listing.replaceWith(frame);
    show();
    store.watch(show);
  }
}

/** @type {(exercise: Exercise, frame: HTMLElement) => void} */
function showState(exercise, frame) {
  const work = store.read(keyOf(exercise));
  frame.classList.toggle("is-solved", work.solved === true);
  frame.classList.toggle("has-changed", !isSame(work, { source: work.passed }));
}

/** The cells have pushed down the place that a link points to, or that the reader had reached. */
function keepPlace() {
  const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  const left = arrival.type === "navigate" ? null : Kept.read("sessionStorage", "place");
  const landmark = document.getElementById(left?.id ?? location.hash.slice(1));
  if (left && landmark) scrollBy(0, landmark.getBoundingClientRect().top - left.top);
  else landmark?.scrollIntoView();

  addEventListener("pagehide", () => {
    const places = [...document.querySelectorAll("main :is(h1, h2, .exercise)")].map((node) => ({
      id: node.id,
      top: node.getBoundingClientRect().top,
    }));
    Kept.write("sessionStorage", "place", places.findLast(({ top }) => top < innerHeight / 2));
  });
}

/** @type {(engine: Engine, exercise: Exercise, onChange: () => void) => HTMLElement} */
function startExercise(engine, exercise, onChange) {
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
    fileName: exercise.file,
    labels: { action: "Check", source: `Source of ${exercise.file}`, result: `Verdict on ${exercise.name}` },
    load: async () => ({ source }),
    async perform(answer, watch) {
      const judgement = await engine.judge({ exercise: exercise.name, source: answer }, watch);
      if (judgement.type === "judgement" && judgement.solved) {
        store.updateAndTell(key, { solved: true, passed: answer.trimEnd() });
      }
      return judgement;
    },
    buttons: [hint],
    aside: hints,
    onSave: onChange,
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
