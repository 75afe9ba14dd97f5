// The line under a listing that says what to launch. It can be changed with no compiler.
import { make } from "./dom.js";

export class LaunchField {
  #field = make("textarea", "");
  /** It holds a hidden copy of the text, which gives the field its height. */
  #sizer = make("span", "sizer", this.#field);
  node = make("label", "launch", make("span", "", "Launch"), this.#sizer);

  /** @param {{ onChange: (text: string) => void, onRun: () => void }} listeners */
  constructor({ onChange, onRun }) {
    const field = this.#field;
    field.rows = 1;
    field.ariaLabel = "Launch";
    field.spellcheck = false;
    field.autocomplete = "off";
    field.autocapitalize = "off";
    field.enterKeyHint = "go";
    field.addEventListener("input", () => {
      this.show(field.value);
      onChange(field.value);
    });
    field.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      onRun();
    });
  }

  /** @param {string | undefined} text Undefined until the cell's file has been fetched. */
  show(text) {
    this.node.hidden = text === undefined;
    if (this.#field.value !== text) this.#field.value = text ?? "";
    this.#sizer.dataset.text = text;
  }

  /** @param {boolean} isWrong */
  setWrong(isWrong) {
    this.#field.ariaInvalid = String(isWrong);
  }
}
