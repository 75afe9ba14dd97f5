// Where the live book starts. web/theme/live.js imports it on the pages that have a use for it.
import { createEngine } from "../engine.js";
import { startCells } from "./chapter.js";
import { startExercises, startExercisesInPlace } from "./exercises.js";
import { loadStyles } from "./styles.js";

export async function start() {
  await loadStyles("page.css");
  const engine = createEngine();
  startCells(engine, document.querySelectorAll("div.live"));

  await startExercisesInPlace(engine, [...document.querySelectorAll("div.live-exercise")]);

  const overview = document.querySelector("div.live-exercises");
  if (overview instanceof HTMLElement) await startExercises(engine, overview);

  const playground = document.querySelector("div.live-playground");
  if (playground instanceof HTMLElement) {
    const { startPlayground } = await import("./playground.js");
    await startPlayground(engine, playground);
  }
}
