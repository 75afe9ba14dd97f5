// Small pieces of page. Text always goes in as text, and never as HTML.

/** @typedef {Node | string | null} Content Null is left out. */

/** @type {<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, className: string, ...content: Content[]) => HTMLElementTagNameMap[Tag]} */
export function make(tag, className, ...content) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  fill(node, ...content);
  return node;
}

/** @type {(node: Element, ...content: Content[]) => void} */
export function fill(node, ...content) {
  node.replaceChildren(...content.filter((part) => part !== null));
}

/** @type {(label: string, act: () => unknown, className?: string) => HTMLButtonElement} */
export function button(label, act, className = "") {
  const node = make("button", className, label);
  node.type = "button";
  node.addEventListener("click", act);
  return node;
}

/**
 * Dims a button, but leaves it the keyboard's focus, which `disabled` would take away.
 * @type {(node: HTMLButtonElement, isIdle: boolean) => void}
 */
export function setIdle(node, isIdle) {
  node.setAttribute("aria-disabled", String(isIdle));
}

/**
 * A sentence in which code stands between backticks.
 * @param {string} text
 * @returns {Content[]}
 */
export function sentence(text) {
  const parts = text.split(/`([^`]+)`/);
  return parts.map((part, index) => (index % 2 === 1 ? make("code", "", part) : part));
}

/**
 * A line that a screen reader speaks when it changes.
 * @param {string} className
 */
export function statusLine(className) {
  const node = make("p", className);
  node.role = "status";
  return node;
}

/**
 * A row of options, one of which is chosen.
 * @type {(name: string, options: string[], chosen: number, choose: (index: number) => void) => HTMLElement}
 */
export function chips(name, options, chosen, choose) {
  // A form of its own keeps these radio buttons apart from all others.
  const group = make("form", "chips");
  group.role = "radiogroup";
  group.ariaLabel = name;
  for (const [index, option] of options.entries()) {
    const radio = make("input", "");
    radio.type = "radio";
    radio.name = "chip";
    radio.checked = index === chosen;
    radio.addEventListener("change", () => choose(index));
    group.append(make("label", "", radio, option));
  }
  return group;
}

/**
 * mdBook would turn the page at an arrow, and open its search at an S.
 * @param {HTMLElement} node
 */
export function keepKeys(node) {
  node.addEventListener("keydown", (event) => event.stopPropagation());
}

/** @type {(name: string, text: string) => void} */
export function download(name, text) {
  const link = make("a", "");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
}
