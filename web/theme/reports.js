// Lays out a report or a profile so that its sentences wrap, and its code and tables keep their columns.
/* exported Reports */
"use strict";

const Reports = (() => {
  const TITLE = /^(\S+: )?(fatal )?(error|warning)\b/;
  /** A margin, such as ` 12 |` or `  = help:`; any carets under the line above; and the rest. */
  const PARTS = /^(>?\s*\d*\s\|!?|\s*= \w+:|)((?:\s*[\^~-]+(?= |$))?)(.*)$/s;
  /** Three columns, or a label and a short value. A label and a sentence, as in a profile, is no table. */
  const TABLE_ROW = /\S {2,}\S.* {2,}\S|\S {4,}\S+( \S+){0,3}$/;
  const WRAPPED_HELP = /= help: .*(\n {14}\S.*)+/g;
  const WIDEST_INDENT = 10;

  /** @type {(tag: string, className: string, ...content: (Node | string)[]) => HTMLElement} */
  function make(tag, className, ...content) {
    const node = Object.assign(document.createElement(tag), { className });
    node.append(...content);
    return node;
  }

  /**
   * A profile wraps each help for a terminal, which would leave ragged lines when the page wraps it again.
   * @param {string} text
   */
  function unwrappedLines(text) {
    return text.trimEnd().replace(WRAPPED_HELP, (help) => help.replace(/\n +/g, " ")).split("\n");
  }

  /** @param {string} text */
  function line(text) {
    if (TITLE.test(text)) return make("span", "report-line", make("strong", "", text), "\n");
    const [, margin, carets, rest] = text.match(PARTS) ?? [];
    const isCode = /\d \|/.test(margin);
    const isTable = TABLE_ROW.test(rest);
    const hasCarets = carets !== "" && margin.endsWith("|") && !isCode;
    const body = hasCarets ? make("strong", "", carets, make("span", "label", rest, "\n")) : `${carets}${rest}\n`;
    const kind = isCode || isTable || hasCarets ? "report-line aligned" : "report-line";
    const node = make("span", kind, make("span", "margin", margin), body);
    const indent = margin ? margin.length + 1 : text.search(/\S|$/);
    node.style.setProperty("--margin", `${Math.min(indent, WIDEST_INDENT)}ch`);
    return node;
  }

  for (const box of document.querySelectorAll("pre code.language-console")) {
    box.replaceChildren(...unwrappedLines(box.textContent ?? "").map(line));
  }

  /**
   * Marks the padding after the labels that every row of a table can spare, so that a phone can hide it.
   * @param {Element} box
   */
  function markSparePadding(box) {
    const gaps = [...box.children].flatMap(({ lastChild: row }) => {
      const gap = row instanceof Text && row.data.match(/^( {2}\S.*?)( {2,})\S/);
      return gap ? [{ row, start: gap[1].length, width: gap[2].length }] : [];
    });
    const spare = Math.min(...gaps.map(({ width }) => width)) - 2;
    for (const { row, start } of gaps) {
      const padding = new Range();
      padding.setStart(row, start);
      padding.setEnd(row, start + spare);
      padding.surroundContents(make("span", "spare"));
    }
  }
  document.querySelectorAll(".recorded code").forEach(markSparePadding);

  return { line, unwrappedLines };
})();
