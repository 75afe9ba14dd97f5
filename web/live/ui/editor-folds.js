// A cell's editor holds a whole file, and folds away the parts that its listing left out.
import { codeFolding, foldedRanges, foldEffect, unfoldEffect } from "@codemirror/language";
import { button } from "./dom.js";

/** @import { EditorView } from "@codemirror/view" */

export const folding = codeFolding({
  preparePlaceholder: ({ doc }, { from, to }) => doc.lineAt(to).number - doc.lineAt(from).number + 1,
  placeholderDOM(view, unfold, lines) {
    const placeholder = button(`Show ${lines} more lines`, () => {}, "more-lines");
    placeholder.addEventListener("click", (event) => {
      unfold(event);
      view.focus();
    });
    // CodeMirror would take Enter and the space bar for typing.
    placeholder.addEventListener("keydown", (event) => event.stopPropagation());
    return placeholder;
  },
});

/** Fewer lines than this are not worth a button. */
const LEAST_LINES = 4;
const CONTEXT_LINES = 2;

/**
 * A part that the reader has changed stays in sight.
 * @type {(view: EditorView, folded: { above: string, below: string }) => void}
 */
export function foldAround(view, { above, below }) {
  const text = view.state.doc.toString();
  const effects = [];
  let anchor = 0;
  if (isLong(above) && text.startsWith(`${above}\n`)) {
    effects.push(foldEffect.of({ from: 0, to: above.length }));
    anchor = above.length + 1;
  }
  if (isLong(below) && text.endsWith(`\n${below}`)) {
    effects.push(foldEffect.of({ from: text.length - below.length, to: text.length }));
  }
  view.dispatch({ effects, selection: { anchor } });
}

/**
 * Brings each of these lines into sight, with a few around it.
 * @type {(view: EditorView, lines: number[]) => void}
 */
export function unfoldLines(view, lines) {
  const { doc } = view.state;
  for (const number of lines) {
    const line = doc.line(number);
    const start = doc.line(Math.max(1, number - CONTEXT_LINES)).from;
    const end = doc.line(Math.min(doc.lines, number + CONTEXT_LINES)).to;
    foldedRanges(view.state).between(line.from, line.to, (from, to) => {
      const sides = [{ from, to: start - 1 }, { from: end + 1, to }];
      const stillHidden = sides.filter((side) => side.from < side.to && isLong(doc.sliceString(side.from, side.to)));
      view.dispatch({ effects: [unfoldEffect.of({ from, to }), ...stillHidden.map((side) => foldEffect.of(side))] });
    });
  }
}

/** @param {string} text */
function isLong(text) {
  return text.split("\n").length >= LEAST_LINES;
}
