// CodeMirror, dressed as one of the book's listings. It is fetched when a cell first needs it.
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { cppLanguage } from "@codemirror/lang-cpp";
import { bracketMatching, HighlightStyle, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { Transaction } from "@codemirror/state";
import { Decoration, EditorView, highlightSpecialChars, keymap, lineNumbers, MatchDecorator, ViewPlugin } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { foldAround, folding, unfoldLines } from "./editor-folds.js";
import { marking, setMarks } from "./editor-marks.js";
import { loadStyles } from "./styles.js";

/** @import { Mark } from "./outcome.js" */

await loadStyles("editor.css");

/** These are the classes of mdBook's own highlighter, so each theme has colours for them. */
const COLOURS = HighlightStyle.define([
  { tag: [tags.keyword, tags.standard(tags.typeName)], class: "hljs-keyword" },
  { tag: tags.comment, class: "hljs-comment" },
  { tag: [tags.string, tags.character, tags.escape], class: "hljs-string" },
  { tag: [tags.number, tags.bool, tags.null], class: "hljs-number" },
  { tag: [tags.processingInstruction, tags.meta], class: "hljs-meta" },
  { tag: tags.function(tags.definition(tags.variableName)), class: "hljs-title" },
]);

/** The grammar takes `__global__` for a type, and so misses the real one after it. */
const AFTER_QUALIFIER = new MatchDecorator({
  regexp: /(?<=__(?:global|device|shared|constant)__ )(?:void|bool|char|int|unsigned|float|double)\b/g,
  decoration: Decoration.mark({ class: "hljs-keyword" }),
});
const qualifiedTypes = ViewPlugin.define(
  (view) => ({
    found: AFTER_QUALIFIER.createDeco(view),
    update(update) {
      this.found = AFTER_QUALIFIER.updateDeco(update, this.found);
    },
  }),
  { decorations: (plugin) => plugin.found },
);

/**
 * @typedef {object} EditorPlan
 * @property {string} text
 * @property {string} label
 * @property {{ above: string, below: string }} [folded]
 * @property {(text: string) => void} onChange Called only for the reader's own changes.
 * @property {() => void} onRun
 */

export class Editor {
  #view;

  /**
   * @param {HTMLElement} place
   * @param {EditorPlan} plan
   */
  constructor(place, { text, label, folded, onChange, onRun }) {
    function run() {
      onRun();
      return true;
    }

    this.#view = new EditorView({
      doc: text,
      extensions: [
        // Tab is left to the browser, so that the keyboard can leave.
        keymap.of([{ key: "Mod-Enter", run }, { key: "Ctrl-Enter", run }, ...defaultKeymap, ...historyKeymap]),
        history(),
        lineNumbers(),
        highlightSpecialChars(),
        cppLanguage,
        syntaxHighlighting(COLOURS),
        qualifiedTypes,
        indentUnit.of("    "),
        indentOnInput(),
        bracketMatching(),
        folding,
        marking,
        EditorView.contentAttributes.of({ "aria-label": label }),
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          const isOwn = transactions.some((change) => !change.annotation(Transaction.remote));
          if (docChanged && isOwn) onChange(state.doc.toString());
        }),
      ],
    });
    place.classList.add("hljs");
    place.append(this.#view.dom);
    if (folded) foldAround(this.#view, folded);
  }

  /**
   * Replaces only the part that differs, so that the folds and the cursor stay.
   * @param {string} text
   * @returns {boolean} Whether anything differed.
   */
  setText(text) {
    const old = this.#view.state.doc.toString();
    if (old === text) return false;
    const shortest = Math.min(old.length, text.length);
    let before = 0;
    while (before < shortest && old[before] === text[before]) before += 1;
    let after = 0;
    while (before + after < shortest && old.at(-1 - after) === text.at(-1 - after)) after += 1;
    this.#view.dispatch({
      changes: { from: before, to: old.length - after, insert: text.slice(before, text.length - after) },
      annotations: Transaction.remote.of(true),
    });
    return true;
  }

  /** @param {Mark[]} marks */
  mark(marks) {
    const inside = marks.filter(({ line }) => line >= 1 && line <= this.lines());
    unfoldLines(this.#view, inside.map(({ line }) => line));
    this.#view.dispatch({ effects: setMarks.of(inside) });
  }

  lines() {
    return this.#view.state.doc.lines;
  }

  focus() {
    this.#view.focus();
  }

  destroy() {
    this.#view.destroy();
  }
}
