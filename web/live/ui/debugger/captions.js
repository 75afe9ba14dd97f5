// What is about to happen, in a sentence or two.
import { hasLane, lanesOf, listed, threadsOf } from "./numbers.js";

/** @import { Recording } from "../../engine.js" */

/** @type {(recording: Recording, at: number) => string} */
export function caption(recording, at) {
  const { warp, block, end, total } = recording;
  const step = recording.steps[at - recording.first];
  if (at > end) return "The later blocks have run too. The buffers hold the launch's result.";
  if (at === end) {
    const ending = step.warps.every((state) => state === "finished") ? "has finished" : "can go no further";
    return `Block ${block} ${ending}.${total > end + 1 ? " Step once more to run the later blocks." : ""}`;
  }
  if (step.line === null) {
    const own = step.warps[warp];
    if (own === "not-started") return `Other warps run before warp ${warp} starts. A GPU may choose any order.`;
    if (own === "finished") return `Warp ${warp} has finished. The other warps run next.`;
    if (own === "ready") return `Warp ${warp} gives the other warps a turn.`;
    if (step.warps.some((state) => state === "ready" || state === "not-started")) {
      return `Warp ${warp} waits at the barrier on line ${own}. The other warps run next.`;
    }
    return "No warp can run until all have reached the barrier. Now they have, so they all go on.";
  }

  const all = lanesOf(recording);
  const [active, alive, faults] = [step.lanes, step.alive, step.faults].map((mask) => all.filter((lane) => hasLane(mask, lane)));
  const where = `line ${step.line}${step.function ? ` of \`${step.function}\`` : ""}`;
  let text = `${lanes(active)} ${active.length === 1 ? "runs" : "run"} ${where} next.`;
  if (active.length === all.length && all.length > 1) text = `All ${all.length} lanes run ${where} next.`;
  if (alive.length > active.length) text += ` The warp has diverged: ${alive.length - active.length} of its lanes ${alive.length - active.length === 1 ? "is" : "are"} inactive.`;
  if (faults.length > 0) text += ` ${lanes(faults)} will make an invalid access.`;
  return text;
}

/** @type {(numbers: number[]) => string} */
function lanes(numbers) {
  return `${numbers.length === 1 ? "Lane" : "Lanes"} ${listed(numbers)}`;
}

/**
 * How the buffers end after a swap, against the other order.
 * @type {(recording: Recording, earlier: Map<number, string>[], now: Map<number, string>[], swapped: number[] | null) => string}
 */
export function comparison({ memories, launches, launch }, earlier, now, swapped) {
  const order = swapped ? `With ${pair(swapped, threadsOf(launches[launch].block))} swapped` : "In the first order";
  const differences = [];
  for (const [place, { name, kind }] of memories.entries()) {
    for (const [element, value] of kind === "shared" ? [] : now[place]) {
      const other = earlier[place].get(element) ?? value;
      if (other !== value) differences.push(`\`${name}[${element}]\` ends as ${value}, and not ${other}`);
    }
  }
  if (differences.length === 0) return `${order}, the elements on show end the same. It is still a race, because a GPU has many more orders.`;
  return `${order}, ${differences[0]}.${differences.length > 1 ? ` In all, ${differences.length} of the elements on show differ.` : ""}`;
}

/** @type {(threads: number[], blockSize: number) => string} */
function pair(threads, blockSize) {
  const sorted = threads.toSorted((a, b) => a - b);
  const [first, second] = sorted.map((thread) => Math.floor(thread / blockSize));
  if (first !== second) return `blocks ${first} and ${second}`;
  return `warps ${sorted.map((thread) => Math.floor((thread % blockSize) / 32)).join(" and ")}`;
}
