// Findings in the editor: the line is tinted, and what happened there is written under it.
import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";

/** @import { StateEffectType, Text } from "@codemirror/state" */
/** @import { DecorationSet } from "@codemirror/view" */
/** @import { Mark } from "./outcome.js" */

const SIGNS = { wrong: "✗", warning: "!" };

/** @type {StateEffectType<Mark[]>} */
export const setMarks = StateEffect.define();

/** A mark follows its line through edits, until the next run. */
export const marking = StateField.define({
  create: () => Decoration.none,
  update(decorations, change) {
    for (const effect of change.effects) {
      if (effect.is(setMarks)) return decorate(change.state.doc, effect.value);
    }
    return decorations.map(change.changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});

/**
 * The style sheet draws the remark. Beside an element, typing over a line's end would eat the line break.
 * @type {(doc: Text, marks: Mark[]) => DecorationSet}
 */
function decorate(doc, marks) {
  const ranges = [];
  for (const line of new Set(marks.map((mark) => mark.line))) {
    const own = marks.filter((mark) => mark.line === line);
    const tone = own.some((mark) => mark.tone === "wrong") ? "wrong" : "warning";
    const remarks = own.map((mark) => `${SIGNS[mark.tone]} ${mark.text.replace(/`([^`]+)`/g, "‘$1’")}`);
    const attributes = { class: `marked is-${tone}`, "data-remark": remarks.join("\n") };
    ranges.push(Decoration.line({ attributes }).range(doc.line(line).from));
  }
  return Decoration.set(ranges, true);
}
