// Puts literal matches ahead of what mdBook's search finds. The index already holds the text of
// every section, so nothing more is built or fetched.
/* global elasticlunr, LiteralSearch, Mark */
"use strict";

(() => {
  /** mdBook shows 30 words of a result. */
  const TEASER = { wordsBefore: 8, wordsAfter: 20 };
  /** Such as ILLEGAL_ADDRESS. Many outputs quote it, but the error index explains it. */
  const ERROR_CODE = /^[A-Z]*_[A-Z_]+$|CUDA_ERROR_\w+|cudaError[A-Z]\w*/;
  const ERROR_INDEX = "error-index.html";
  const GLOSSARY = "glossary.html";
  /** Fewer words than this are not taken for a part of a message. */
  const SHORTEST_MESSAGE = 3;
  const stemmedSearch = elasticlunr.Index.prototype.search;

  /** @type {SearchIndex["search"]} */
  elasticlunr.Index.prototype.search = function (query, options) {
    const stemmed = stemmedSearch.call(this, query, options);
    const sections = this.documentStore.docs;
    const code = query.match(ERROR_CODE)?.[0];
    let words = LiteralSearch.wordsOf(code ?? query);
    if (words.length === 0) return stemmed;

    let literal = literalResults(sections, words, stemmed);
    const isFound = code || literal[0]?.strength > LiteralSearch.STRENGTH.everyWord;
    const message = isFound ? null : knownMessage(sections, words);
    if (message) {
      words = message;
      literal = [...literalResults(sections, words, stemmed), ...literal];
      literal = literal.filter(({ ref }, place) => literal.findIndex((other) => other.ref === ref) === place);
      literal.sort((a, b) => Number(isErrorEntry(b)) - Number(isErrorEntry(a)));
    } else if (code) {
      /** @type {(result: { ref: string }) => number} */
      const codesListed = (result) => (isErrorEntry(result) ? sections[result.ref].body.split("CUDA_ERROR_").length : 0);
      literal.sort((a, b) => codesListed(b) - codesListed(a));
    }
    const listed = new Set(literal.map(({ ref }) => ref));
    // mdBook draws the results as soon as this function returns.
    queueMicrotask(() => emphasise(words));
    return [...literal, ...stemmed.filter(({ ref }) => !listed.has(ref))];
  };

  /**
   * The part of a pasted message that the error index quotes. The rest is the reader's own.
   * @type {(sections: Record<string, SearchSection>, words: string[]) => string[] | null}
   */
  function knownMessage(sections, words) {
    const entries = Object.entries(sections).filter(([ref]) => isErrorEntry({ ref }));
    const run = LiteralSearch.longestRun(words, entries.map(([, { title, body }]) => `${title} ${body}`).join(" "));
    return run.length >= SHORTEST_MESSAGE ? run : null;
  }

  /**
   * @param {Record<string, SearchSection>} sections
   * @param {string[]} words
   * @param {SearchResult[]} stemmed Their scores order the matches that are otherwise equal.
   */
  function literalResults(sections, words, stemmed) {
    const scores = new Map(stemmed.map(({ ref, score }) => [ref, score]));
    const matchIn = LiteralSearch.matcher(words);
    const results = [];
    for (const [ref, section] of Object.entries(sections)) {
      const defines = isIn(GLOSSARY, ref) && isNamed(section, words);
      // A definition may have only the singular.
      const match = matchIn(section) ?? (defines ? { strength: Infinity, count: 0, place: 0 } : null);
      if (!match) continue;
      let body = match.place > 0 ? excerpt(section.body, match.place) : section.body;
      if (defines) body = `${section.title}: ${section.body}`;
      const score = scores.get(ref) ?? 0;
      const result = { ref, score, doc: { ...section, body } };
      // Many listings call `__syncthreads`, but whoever looks it up may have a mistake to explain.
      const isHelp = isErrorEntry(result) && words.some((word) => section.body.includes(`__${word}`));
      // Of two definitions, the shorter only refers to the other.
      results.push({ ...match, ...result, defines: defines ? section.body.length : 0, help: Number(isHelp) });
    }
    return results.sort(
      (a, b) => b.defines - a.defines || b.strength - a.strength || b.help - a.help || b.count - a.count || b.score - a.score,
    );
  }

  /**
   * "Fused multiply-add (FMA)" has two names, and "cuBLAS, cuFFT, cuRAND" has three.
   * @type {(section: SearchSection, words: string[]) => boolean}
   */
  function isNamed({ title }, words) {
    const query = words.join(" ").toLowerCase();
    const names = title.split(/[(),]/).map((name) => LiteralSearch.wordsOf(name).join(" ").toLowerCase());
    return names.some((name) => name === query || `${name}s` === query);
  }

  /** @param {{ ref: string }} result */
  function isErrorEntry({ ref }) {
    return isIn(ERROR_INDEX, ref);
  }

  /** @type {(page: string, ref: string) => boolean} */
  function isIn(page, ref) {
    return window.search.doc_urls[Number(ref)].startsWith(page);
  }

  /** @type {(body: string, place: number) => string} */
  function excerpt(body, place) {
    const before = body.slice(0, place).split(" ").slice(-TEASER.wordsBefore);
    const after = body.slice(place).split(" ").slice(0, TEASER.wordsAfter);
    return before.join(" ") + after.join(" ");
  }

  /**
   * mdBook emphasises a match only at the start of a word.
   * @param {string[]} words
   */
  function emphasise(words) {
    const teasers = new Mark(document.querySelectorAll("#mdbook-searchresults .teaser"));
    teasers.markRegExp(LiteralSearch.patternFor(words), { element: "em", exclude: ["em"] });
  }

  /** A query in the page's address may have been answered before this script arrived. */
  function repeatEarlySearch() {
    const bar = document.getElementById("mdbook-searchbar");
    if (!(bar instanceof HTMLInputElement) || bar.value === "") return;
    const query = bar.value;
    // mdBook ignores a query that is the same as the last one.
    for (const text of [`${query}.`, query]) {
      bar.value = text;
      bar.dispatchEvent(new KeyboardEvent("keyup"));
    }
  }

  repeatEarlySearch();
})();
