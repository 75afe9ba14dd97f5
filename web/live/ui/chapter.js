// The listings of a chapter that are marked as live. docs/writing.md describes the markup.
import { Cell } from "./cell.js";
import { hasLaunchLine, launchesIn, surroundings, withoutAnchors, withoutExpectations, withoutLaunches } from "./kernel-file.js";

/** @import { Engine } from "../engine.js" */

/** @type {(engine: Engine, frames: Iterable<HTMLElement>) => void} */
export function startCells(engine, frames) {
  const keys = new Set();
  for (const frame of frames) {
    let key = keyOf(frame);
    while (keys.has(key)) key += "+";
    keys.add(key);
    startCell(engine, frame, key);
  }
}

/**
 * It names no place in the page, so that a reader's edit survives a new cell above it.
 * @param {HTMLElement} frame
 */
function keyOf({ dataset }) {
  const page = location.pathname.split("/").pop()?.replace(".html", "") || "index";
  const kernels = dataset.kernels ?? dataset.launch?.split("<")[0] ?? "";
  return `${page} ${dataset.file} ${kernels}`.trim();
}

/** @type {(engine: Engine, frame: HTMLElement, key: string) => void} */
function startCell(engine, frame, key) {
  const { file: path = "", kernels, launch, open } = frame.dataset;
  const file = path.split("/").pop() ?? path;
  const listings = [...frame.querySelectorAll("pre code")].map((code) => code.textContent ?? "");
  const showsOwnLaunch = listings.some(hasLaunchLine);

  async function load() {
    const text = await engine.source(path);
    if (typeof text !== "string") return text;
    const whole = withoutAnchors(text);
    if (showsOwnLaunch) return { source: whole, folded: surroundings(whole, listings) };
    // The file's `expect` comments are about its own launches.
    const source = withoutLaunches(launch ? withoutExpectations(whole) : whole);
    return {
      source,
      launch: launch ?? launchesIn(text, kernels?.trim().split(/\s+/)),
      folded: surroundings(source, listings),
    };
  }

  new Cell({
    engine,
    frame,
    key,
    fileName: file,
    labels: { action: "Run", source: `Source of ${file}`, result: `Result of ${file}` },
    load,
    perform: (source, watch, picture, photos) => engine.run({ file, source, picture, photos }, watch),
    photos: { sample: frame.dataset.photo },
    launch: showsOwnLaunch ? undefined : { text: launch },
    open: open?.split(" "),
  });
}
