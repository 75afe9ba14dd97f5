// Whether a typed reply gives the number that a question wants. It knows nothing of the page.
/* global Numbers */
/* exported QuizMarking */
"use strict";

const QuizMarking = (() => {
  // "y[0] =" or "h_a[0] is" may come first, digits and all. "!=" and "<=" are other claims.
  const LEAD_IN = /^.*(?:(?<![!<>])=|\bis\b)/;
  const WORDS = String.raw`[\p{L}\s.,:'’"()[\]\x60]*`;
  const TYPE_SUFFIX = String.raw`(?:_?[fiu](?:32|64))?`;
  const REPLY = new RegExp(`^(${WORDS}?)(${Numbers.PATTERN})${TYPE_SUFFIX}(${WORDS})$`, "u");

  const SMALL = `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen`.split(/\s+/);
  const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
  const UNDER_A_HUNDRED = `(?:${TENS.join("|")})(?:[ -](?:${SMALL.slice(1, 10).join("|")}))?|${SMALL.join("|")}`;
  const IN_WORDS = new RegExp(
    String.raw`\b(?:(${SMALL.join("|")}|a) hundred(?: and)?\b ?)?(?:(${UNDER_A_HUNDRED})\b)?`,
    "g",
  );

  /** Beside one of these, a number no longer means itself. */
  const CHANGES_THE_NUMBER = [
    /^(k|m|g|b|bn|(dozen|hundred|thousand|million|billion|trillion)s?)$/,
    /^(half|third|quarter|point|percent|squared|plus|minus|negative)$/,
    /^(not|never|or|than|over|under|above|below)$/,
  ];

  /** Each unit of time as a question names it, and as a reply may. */
  const TIME_UNITS = {
    nanoseconds: /^(ns|nanosec(ond)?s?)$/,
    microseconds: /^([uµμ]s|microsec(ond)?s?)$/,
    milliseconds: /^(ms|msecs?|millisec(ond)?s?)$/,
    seconds: /^(s|sec(ond)?s?)$/,
    minutes: /^min(ute)?s?$/,
    hours: /^(h|hours?)$/,
  };

  /**
   * @param {string} reply
   * @param {string} answer
   * @param {string} prompt
   */
  function givesNumber(reply, answer, prompt) {
    const claim = inDigits(reply.toLowerCase().replace(LEAD_IN, ""));
    const parts = REPLY.exec(claim);
    if (!parts) return false;
    const [, before, number, after] = parts;
    // The number in ".5" is not five.
    if (/[.,]$/.test(before)) return false;
    if (Numbers.read(number) !== Numbers.read(answer)) return false;

    for (const word of wordsOf(`${before} ${after}`)) {
      if (CHANGES_THE_NUMBER.some((pattern) => pattern.test(word))) return false;
      if (isWrongUnit(word, prompt)) return false;
    }
    return true;
  }

  /** @param {string} claim */
  function inDigits(claim) {
    /** @type {(words?: string) => number} */
    const value = (words = "zero") =>
      words
        .split(/[ -]/)
        .map((word) => (TENS.includes(word) ? 10 * (TENS.indexOf(word) + 2) : SMALL.indexOf(word === "a" ? "one" : word)))
        .reduce((sum, part) => sum + part);
    return claim.replace(IN_WORDS, (found, hundreds, rest) => (found ? `${100 * value(hundreds) + value(rest)} ` : ""));
  }

  /**
   * Four seconds is not four milliseconds.
   * @param {string} word
   * @param {string} prompt
   */
  function isWrongUnit(word, prompt) {
    const units = Object.entries(TIME_UNITS);
    const asked = units.find(([name]) => wordsOf(prompt).includes(name));
    const given = units.find(([, spellings]) => spellings.test(word));
    return asked !== undefined && given !== undefined && asked !== given;
  }

  /** @type {(text: string) => string[]} */
  function wordsOf(text) {
    return text.match(/[\p{L}'’]+/gu) ?? [];
  }

  return { givesNumber };
})();
