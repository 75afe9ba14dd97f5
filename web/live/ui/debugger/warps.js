// Where each warp of the block stands.
import { button, fill, make } from "../dom.js";
import { rove } from "./roving.js";

/** @import { Recording, Step } from "../../engine.js" */

const WORDS = { "not-started": "not started", ready: "ready", finished: "finished" };

/** @type {(place: HTMLElement, recording: Recording, step: Step, watch: (warp: number) => void) => void} */
export function warpsView(place, recording, step, watch) {
  place.hidden = step.warps.length < 2;
  const hadFocus = place.contains(document.activeElement);
  const chips = step.warps.map((state, warp) => {
    const isRunning = warp === recording.warp && step.line !== null;
    const words = typeof state === "number" ? `waits at line ${state}` : isRunning ? "running" : WORDS[state];
    const chip = button("", () => watch(warp), typeof state === "number" ? "waits" : isRunning ? "runs" : state);
    fill(chip, make("b", "", String(warp)), ` ${words}`);
    chip.ariaLabel = `Warp ${warp}: ${words}`;
    chip.ariaPressed = String(warp === recording.warp);
    return chip;
  });
  const group = make("div", "", ...chips);
  rove(group);
  fill(place, make("p", "name", "warps"), group);
  if (hadFocus) chips[recording.warp].focus();
}
