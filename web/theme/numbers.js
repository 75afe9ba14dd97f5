// Numbers as readers type them, and as the book prints them.
/* exported Numbers */
"use strict";

const Numbers = (() => {
  // Commas and spaces stand only between groups of three, so "1,5" is not fifteen.
  const GROUPED = String.raw`\d{1,3}(?:,\s?\d{3})+|\d{1,3}(?:\s\d{3})+`;
  const PLAIN = String.raw`\d+(?:_\d+)*`;
  /** The source of a regular expression: 1000000, 1,000,000, 1 000 000, 1_000_000, 1e6, 2.5 or .5. */
  const PATTERN = String.raw`[+-]?(?:(?:${GROUPED}|${PLAIN})(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?`;
  const WHOLE_TEXT = new RegExp(`^${PATTERN}$`, "i");

  /**
   * The number that `text` is, or NaN.
   * @param {string} text
   */
  function read(text) {
    if (!WHOLE_TEXT.test(text.trim())) return NaN;
    return Number(text.replace(/[,_\s]/g, ""));
  }

  /** @param {number} value */
  function commas(value) {
    return value.toLocaleString("en-GB");
  }

  return { PATTERN, read, commas };
})();
