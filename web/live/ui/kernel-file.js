// A kernel's file, taken apart for a cell and put together again for the engine.

const ANCHOR = /^\s*\/\/ ANCHOR(_END)?:/;
const CONSTANT = /^(const|constexpr|#define) /;
const EXPECT = /^\s*\/\/\s*expect:/;
const LAUNCH = /^\s*\/\/\s*launch:\s*/;

/** @type {(text: string) => boolean} */
export function hasLaunchLine(text) {
  return linesOf(text).some((line) => LAUNCH.test(line));
}

/**
 * The file without the lines that mark its listings.
 * @type {(text: string) => string}
 */
export function withoutAnchors(text) {
  const kept = linesOf(text).filter((line) => !ANCHOR.test(line));
  return kept.join("\n").trimEnd();
}

/** @type {(text: string) => string} */
export function withoutLaunches(text) {
  const kept = linesOf(text).filter((line) => !LAUNCH.test(line));
  return kept.join("\n").replace(/\n{3,}/g, "\n\n").trim();
}

/** @type {(text: string) => string} */
export function withoutExpectations(text) {
  return linesOf(text).filter((line) => !EXPECT.test(line)).join("\n");
}

/**
 * The file's launches, one to a line. With `kernels`, only theirs, in that order.
 * @type {(text: string, kernels?: string[]) => string}
 */
export function launchesIn(text, kernels) {
  const lines = linesOf(text).filter((line) => LAUNCH.test(line));
  const launches = lines.map((line) => line.replace(LAUNCH, ""));
  if (!kernels) return launches.join("\n");
  const chosen = kernels.flatMap((name) => launches.filter((launch) => launch.startsWith(`${name}<`)));
  return chosen.join("\n");
}

/**
 * A file that `first-kernel run` accepts. The launches go last, so that the code keeps its line numbers.
 * @type {(source: string, launches: string) => string}
 */
export function withLaunches(source, launches) {
  const given = linesOf(launches).filter((line) => line.trim() !== "");
  const comments = given.map((line) => `// launch: ${line.replace(LAUNCH, "").trim()}\n`);
  const ending = source.endsWith("\n") ? "" : "\n";
  return source + ending + comments.join("");
}

/**
 * The text before and after the definitions that some listings are cut from, with the constants just above them.
 * @type {(source: string, listings: string[]) => { above: string, below: string }}
 */
export function surroundings(source, listings) {
  const lines = linesOf(source);
  const places = listings.map((listing) => find(linesOf(listing.trim()), lines));
  const found = places.filter((place) => place !== null);
  if (found.length === 0) return { above: "", below: "" };

  let first = Math.min(...found.map((place) => place.first));
  let last = Math.max(...found.map((place) => place.last));
  while (first > 0 && !(/^\S/.test(lines[first]) && lines[first - 1] === "")) first -= 1;
  while (first >= 2 && CONSTANT.test(lines[first - 2])) first -= 2;
  while (first >= 1 && CONSTANT.test(lines[first - 1])) first -= 1;
  while (last < lines.length - 1 && !lines[last].startsWith("}")) last += 1;
  return { above: lines.slice(0, first).join("\n"), below: lines.slice(last + 1).join("\n") };
}

/**
 * Indentation is ignored, because a listing has lost some.
 * @type {(wanted: string[], lines: string[]) => { first: number, last: number } | null}
 */
function find(wanted, lines) {
  for (const first of lines.keys()) {
    const matches = wanted.every((line, offset) => line.trim() === lines[first + offset]?.trim());
    if (matches) return { first, last: first + wanted.length - 1 };
  }
  return null;
}

/** @type {(text: string) => string[]} */
function linesOf(text) {
  return text.split(/\r?\n/);
}
