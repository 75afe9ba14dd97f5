// Each reason for having no result, in words.

/** @typedef {import("../engine.js").Problem} Problem */

/** Thrown inside the engine, and returned from it as its `problem`. */
export class Trouble extends Error {
  /**
   * @param {Problem["kind"]} kind
   * @param {string} message
   * @param {number | null} line
   */
  constructor(kind, message, line = null) {
    super(message);
    this.kind = kind;
    this.line = line;
  }
}

/** @type {Problem["kind"][]} */
const WORTH_TRYING_LOCALLY = ["too-slow", "out-of-memory", "not-available", "crashed"];

/**
 * @param {unknown} error
 * @param {string | null} command what does the same on the reader's machine
 * @returns {Problem}
 */
export function problemOf(error, command = null) {
  const { kind, message, line } = error instanceof Trouble ? error : crashed(String(error));
  return { type: "problem", kind, message, line, command: WORTH_TRYING_LOCALLY.includes(kind) ? command : null };
}

export function stopped() {
  return new Trouble("stopped", "Stopped.");
}

/**
 * @param {string} what
 * @param {number} seconds
 */
export function tooSlow(what, seconds) {
  return new Trouble("too-slow", `${what} was stopped after ${seconds} seconds, the most that the page allows.`);
}

export function tooBig() {
  return new Trouble("too-big", "The source is over the limit of 1 MiB.");
}

export function outOfMemory() {
  return new Trouble("out-of-memory", "The page ran out of memory. Try smaller buffers.");
}

/** @param {string} what */
export function downloadFailed(what) {
  return new Trouble("download-failed", `${what} could not be downloaded. Check your connection, and try again.`);
}

export function notBuilt() {
  return new Trouble(
    "not-built",
    "A file that runs kernels is missing. Reload the page, in case the book has changed. " +
      "In a copy of your own, `cargo xtask book` builds it in a few minutes.",
  );
}

/**
 * @param {string} reason a sentence, without its capital and full stop
 * @param {number | null} line
 */
export function notAvailable(reason, line) {
  return new Trouble("not-available", `${reason[0].toUpperCase()}${reason.slice(1)}.`, line);
}

/** @param {string} reason */
export function crashed(reason) {
  return new Trouble("crashed", `The page failed, which says nothing about your kernel: ${reason}`);
}
