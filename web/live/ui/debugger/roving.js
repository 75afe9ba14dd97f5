// A group of buttons that is one stop for the Tab key. The arrow keys move within it.

/** @type {(group: HTMLElement, rowLength?: number) => void} */
export function rove(group, rowLength = 1) {
  const buttons = [...group.querySelectorAll("button")];
  /** @param {HTMLButtonElement} chosen */
  function choose(chosen) {
    for (const one of buttons) one.tabIndex = one === chosen ? 0 : -1;
  }
  choose(buttons[0]);
  group.addEventListener("keydown", (event) => {
    const at = buttons.findIndex((one) => one === event.target);
    const distance = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -rowLength, ArrowDown: rowLength, Home: -at, End: buttons.length }[event.key];
    if (at < 0 || distance === undefined) return;
    const next = buttons[Math.min(Math.max(at + distance, 0), buttons.length - 1)];
    choose(next);
    next.focus();
    event.preventDefault();
    event.stopPropagation();
  });
}

/**
 * Scrolls only the box, and only if the item is not in sight.
 * @type {(box: HTMLElement, item: HTMLElement) => void}
 */
export function keepInSight(box, item) {
  const [outer, inner] = [box, item].map((node) => node.getBoundingClientRect());
  if (inner.top < outer.top || inner.bottom > outer.bottom) box.scrollTop += inner.top - outer.top - (outer.height - inner.height) / 2;
}
