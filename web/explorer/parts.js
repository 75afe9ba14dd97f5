// The pieces from which each view of the explorer is built.
/* global Kept, Numbers */
/* exported ExplorerParts */
"use strict";

/** @typedef {Node | string | number} Content */

/**
 * What a view draws for one setting of its controls.
 * @typedef {object} Scene
 * @property {string} summary
 * @property {string[]} problems
 * @property {HTMLElement} picture
 * @property {SceneThread[]} threads
 * @property {[string, string][]} key A class and its meaning, for each mark in the picture.
 */

/**
 * @typedef {object} SceneThread
 * @property {Pair} place
 * @property {HTMLElement} pill
 * @property {HTMLElement | undefined} box The element that it touches.
 * @property {() => HTMLElement[]} explain
 */

/**
 * The value of each control, by name. A checkbox that is off has none.
 * @typedef {Record<string, string>} Settings
 */

/**
 * @typedef {object} ExplorerView
 * @property {string} label
 * @property {(start: DOMStringMap) => HTMLElement[]} controls
 * @property {(settings: Settings) => Scene} draw
 */

const ExplorerParts = (() => {
  /** @type {(tag: string, className: string, ...content: Content[]) => HTMLElement} */
  function make(tag, className, ...content) {
    const node = document.createElement(tag);
    if (className) node.className = className;
    node.append(...content.map((part) => (typeof part === "number" ? String(part) : part)));
    return node;
  }

  /** A form whose controls always agree with what is drawn from them. */
  function controlsForm() {
    const form = document.createElement("form");
    // After Back, a browser would restore the controls, and send no event to say so.
    form.autocomplete = "off";
    return form;
  }

  /**
   * Gives the controls the values that the reader left in them, and keeps each change.
   * @type {(form: HTMLFormElement, name: string) => void}
   */
  function remember(form, name) {
    const controls = () => [...form.querySelectorAll("input")].filter(({ type }) => type !== "hidden");
    /** @param {HTMLInputElement} control */
    const partOf = ({ type }) => (type === "radio" || type === "checkbox" ? "checked" : "value");

    const left = Kept.read("sessionStorage", name) ?? [];
    for (const [place, control] of controls().entries()) {
      const value = left[place] ?? control[partOf(control)];
      if (value === control[partOf(control)] || (control.type === "radio" && !value)) continue;
      Object.assign(control, { [partOf(control)]: value });
      control.dispatchEvent(new Event(control.type === "text" ? "change" : "input", { bubbles: true }));
    }
    form.addEventListener("input", () => {
      const values = controls().map((control) => (control.ariaInvalid === "true" ? null : control[partOf(control)]));
      Kept.write("sessionStorage", name, values);
    });
  }

  /** @param {{type: string} & Record<string, string | boolean>} properties */
  function input(properties) {
    return Object.assign(document.createElement("input"), properties);
  }

  /** @type {(name: string, label: string, limits: {min?: number, max: number, usual: number}) => HTMLElement} */
  function slider(name, label, { min = 1, max, usual }) {
    const range = input({ type: "range", name, min: `${min}`, max: `${max}` });
    range.value = `${usual}`;
    const shown = make("b", "", usual);
    shown.ariaHidden = "true";
    range.addEventListener("input", () => (shown.textContent = range.value));
    return make("label", `slider for-${name}`, make("span", "", `${label} `, shown), range);
  }

  /** @type {(name: string, label: string, options: string[][], start?: string) => HTMLElement} */
  function choice(name, label, options, start) {
    const chosen = options.some(([value]) => value === start) ? start : options[0][0];
    const radios = options.map(([value, text]) =>
      make("label", "", input({ type: "radio", name, value, checked: value === chosen }), text),
    );
    const group = make("div", `choice for-${name}`, make("span", "", label), ...radios);
    return Object.assign(group, { role: "radiogroup", ariaLabel: label });
  }

  /** @type {(name: string, checked: boolean, ...label: Content[]) => HTMLElement} */
  function checkbox(name, checked, ...label) {
    return make("label", "choice", input({ type: "checkbox", name, checked }), ...label);
  }

  /** @type {(state: string, name: string, text: Content) => HTMLElement} */
  function pill(state, name, text) {
    const button = make("button", `pill ${state}`, text);
    return Object.assign(button, { type: "button", tabIndex: -1, ariaLabel: name });
  }

  /**
   * A line of the kernel, with this thread's numbers beneath its names.
   * @param {string} result
   * @param {number} value
   * @param {(string | [string, number, string])[]} terms An operator, or a name, value and class.
   */
  function working(result, value, terms) {
    /** @type {(above: Content, below: Content, role?: string) => HTMLElement} */
    const column = (above, below, role = "") =>
      make("span", `term ${role}`, make("span", "", above), " ", make("b", "", below), " ");
    const columns = terms.map((term) =>
      typeof term === "string" ? column(term, term) : column(...term),
    );
    return make("div", "formula", column(result, value), column("=", "="), ...columns);
  }

  /** @type {(count: number, noun: string) => string} */
  function counted(count, noun) {
    return `${Numbers.commas(count)} ${noun}${count === 1 ? "" : "s"}`;
  }

  return { make, controlsForm, remember, input, slider, choice, checkbox, pill, working, counted };
})();
