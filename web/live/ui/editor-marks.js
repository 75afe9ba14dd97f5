// Findings in the editor: the line is tinted, and what happened there is written under it.
import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, WidgetType } from "@codemirror/view";
import { make, sentence } from "./dom.js";

/** @import { StateEffectType, Text } from "@codemirror/state" */
/** @import { Mark } from "./outcome.js" */

/** @type {StateEffectType<Mark[]>} */
export const setMarks = StateEffect.define();

class Remark extends WidgetType {
  /** @param {Mark} mark */
  constructor(mark) {
    super();
    this.mark = mark;
  }

  toDOM() {
    const { text, tone } = this.mark;
    return make("div", `line-remark is-${tone}`, make("span", "", ...sentence(text)));
  }
}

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

/** @type {(doc: Text, marks: Mark[]) => import("@codemirror/view").DecorationSet} */
function decorate(doc, marks) {
  const ranges = [];
  for (const mark of marks) {
    const line = doc.line(mark.line);
    ranges.push(Decoration.line({ class: `marked is-${mark.tone}` }).range(line.from));
    ranges.push(Decoration.widget({ widget: new Remark(mark), block: true, side: 1 }).range(line.to));
  }
  return Decoration.set(ranges, true);
}
