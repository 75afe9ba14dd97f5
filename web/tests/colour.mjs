// Whether text can be read against what lies behind it.
import assert from "node:assert/strict";

/** WCAG's contrast ratio between two `rgb(…)` colours. */
export function contrast(...colours) {
  const [one, other] = colours.map((colour) => {
    const channels = colour.match(/[\d.]+/g).map((value) => value / 255);
    const [r, g, b] = channels.map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  });
  return Math.max(one, other) / Math.min(one, other);
}

/** Checks every visible text within `locator`. With `paper`, backgrounds count as unprinted. */
export async function assertLegible(locator, { paper, least = 4.5 } = {}) {
  const texts = await locator.evaluate(textColours);
  assert(texts.length > 0, "there is no text to check");
  const faint = texts.filter(({ ink, behind }) => contrast(ink, paper ?? behind) < least);
  assert.deepEqual(faint, []);
}

/** Runs in the page. */
function textColours(root) {
  const paint = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });

  /** What is seen of some colours, each laid over the one before, as `rgb(…)`. */
  function seen(...colours) {
    for (const colour of ["white", ...colours]) {
      paint.fillStyle = colour;
      paint.fillRect(0, 0, 1, 1);
    }
    return `rgb(${paint.getImageData(0, 0, 1, 1).data.slice(0, 3).join(", ")})`;
  }

  function backgroundsOf(node) {
    return node ? [...backgroundsOf(node.parentElement), getComputedStyle(node).backgroundColor] : [];
  }

  const texts = [];
  for (const node of root.querySelectorAll("*")) {
    if (!node.checkVisibility()) continue;
    const behind = () => seen(...backgroundsOf(node));
    const style = getComputedStyle(node);
    const own = [...node.childNodes].find((child) => child instanceof Text && child.data.trim());
    const text = own?.data ?? (node.matches("[type=text], [type=submit]") ? node.type : "");
    if (text) texts.push({ text, ink: seen(node instanceof SVGElement ? style.fill : style.color), behind: behind() });
    for (const { content, color, backgroundColor } of ["::before", "::after"].map((side) => getComputedStyle(node, side))) {
      if (/^("[^" ]|attr)/.test(content)) texts.push({ text: content, ink: seen(color), behind: seen(behind(), backgroundColor) });
    }
    if (node.placeholder) {
      texts.push({ text: node.placeholder, ink: seen(getComputedStyle(node, "::placeholder").color), behind: behind() });
    }
  }
  return texts;
}
