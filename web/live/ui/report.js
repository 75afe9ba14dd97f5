// Text that the engine laid out for a fixed-width font, coloured as a terminal would colour it.
/* global Reports */
import { make } from "./dom.js";

/** Past this, a browser would take longer to lay the text out than the kernel took to run. */
const MOST_LINES = 2000;

/** @type {(text: string, tone: "wrong" | "warning") => HTMLElement} */
export function report(text, tone) {
  return terminal(`report is-${tone}`, "Report", ...shortened(text).map(Reports.line));
}

/** @type {(name: string, text: string) => HTMLElement} */
export function plainText(name, text) {
  return terminal("printed", name, shortened(text).join("\n"));
}

/** @type {(className: string, name: string, ...content: (Node | string)[]) => HTMLElement} */
export function terminal(className, name, ...content) {
  const box = make("pre", `terminal ${className}`, ...content);
  // It may scroll, so the keyboard must be able to reach it.
  box.tabIndex = 0;
  box.role = "group";
  box.ariaLabel = name;
  return box;
}

/** @param {string} text */
function shortened(text) {
  const lines = text.trimEnd().split("\n");
  if (lines.length <= MOST_LINES) return lines;
  const rest = (lines.length - MOST_LINES).toLocaleString("en-GB");
  return [...lines.slice(0, MOST_LINES), `… and ${rest} more`];
}
