// Finds a query in the book's text as it was typed. mdBook's index cannot: it keeps
// `__syncthreads()` and CUDA_ERROR_ILLEGAL_ADDRESS whole, and drops words such as "of" and "if".
/* exported LiteralSearch */
"use strict";

/**
 * @typedef {object} LiteralMatch
 * @property {number} strength The higher, the better.
 * @property {number} count How often the query occurs.
 * @property {number} place Of the first occurrence in the section's body, or 0.
 */

const LiteralSearch = (() => {
  const GAP = String.raw`[^\p{L}\p{N}]*`;
  const STRENGTH = { phraseInTitle: 4, phrase: 3, unfinishedPhrase: 2, everyWord: 1 };

  /** @type {(query: string) => string[]} */
  function wordsOf(query) {
    const withoutCommas = query.replace(/(?<=\d),(?=\d{3})/g, "");
    // The runtime's `cudaErrorIllegalAddress` is the driver's CUDA_ERROR_ILLEGAL_ADDRESS.
    const apart = withoutCommas.replace(/cudaError\w+/g, (name) => name.replace(/(?=[A-Z])/g, " "));
    return apart.match(/[\p{L}\p{N}]+/gu) ?? [];
  }

  /**
   * Matches the words in order, with any punctuation between them. 1003 matches 1,003, and
   * "warp" matches "warps".
   * @param {string[]} words
   */
  function patternFor(words) {
    const source = words.join(GAP).replace(/(?<=\d)(?=\d)/g, ",?");
    return new RegExp(`${source}s?`, "giu");
  }

  /**
   * Whether a word, or a part of a name such as `cudaMemcpy`, starts or ends at `place`.
   * @type {(text: string, place: number) => boolean}
   */
  function isBoundary(text, place) {
    const pair = text.charAt(place - 1) + text.charAt(place);
    const isInsideWord = /^[\p{L}\p{N}]{2}$/u.test(pair);
    const isHump = /^\p{Ll}\p{Lu}$/u.test(pair);
    return !isInsideWord || isHump;
  }

  /**
   * Where the pattern starts a word, and where it ends one as well.
   * @param {string} text
   * @param {RegExp} pattern
   */
  function occurrences(text, pattern) {
    const begun = [];
    const whole = [];
    for (const found of text.matchAll(pattern)) {
      if (!isBoundary(text, found.index)) continue;
      begun.push(found.index);
      if (isBoundary(text, found.index + found[0].length)) whole.push(found.index);
    }
    return { begun, whole };
  }

  /**
   * A function that says how well a section matches these words, if it does.
   * @param {string[]} words
   * @returns {(section: SearchSection) => LiteralMatch | undefined}
   */
  function matcher(words) {
    const phrase = patternFor(words);
    const eachWord = words.map((word) => patternFor([word]));
    return ({ title, body }) => {
      const inTitle = occurrences(title, phrase);
      const inBody = occurrences(body, phrase);
      const count = inTitle.begun.length + inBody.begun.length;
      const place = inBody.whole[0] ?? inBody.begun[0] ?? 0;
      if (inTitle.whole.length > 0) return { strength: STRENGTH.phraseInTitle, count, place };
      if (inBody.whole.length > 0) return { strength: STRENGTH.phrase, count, place };
      if (count > 0) return { strength: STRENGTH.unfinishedPhrase, count, place };

      const text = `${title} ${body}`;
      const hasEveryWord = eachWord.every((word) => occurrences(text, word).begun.length > 0);
      return hasEveryWord ? { strength: STRENGTH.everyWord, count, place } : undefined;
    };
  }

  /**
   * The longest run of the words that the text has.
   * @type {(words: string[], text: string) => string[]}
   */
  function longestRun(words, text) {
    /** @type {string[]} */
    let best = [];
    for (let start = 0; start + best.length < words.length; ) {
      const longer = words.slice(start, start + best.length + 1);
      if (occurrences(text, patternFor(longer)).whole.length > 0) best = longer;
      else start += 1;
    }
    return best;
  }

  return { STRENGTH, wordsOf, patternFor, matcher, longestRun };
})();
