// Drives a live cell as a reader would.
import assert from "node:assert/strict";

/** Loading the compiler is slow on a busy machine. */
export const PATIENCE = { timeout: 180_000 };

export async function cellOf(page, index = 0) {
  const cell = page.locator(".cell:has(.action)").nth(index);
  await cell.waitFor();
  return cell;
}

export function press(within, name) {
  return within.getByRole("button", { name, exact: true }).click();
}

export async function run(cell) {
  await cell.locator(".action").first().click();
  return verdictOf(cell);
}

/** Waits for the run under way. */
export async function verdictOf(cell) {
  const result = cell.locator('.result[data-tone]:not([data-tone="busy"])');
  await result.waitFor(PATIENCE);
  return { tone: await result.getAttribute("data-tone"), text: await result.innerText() };
}

export function editorOf(cell) {
  return cell.locator(".cm-content");
}

/** The lines that the editor shows. */
export async function textOf(cell) {
  await editorOf(cell).waitFor();
  return (await cell.locator(".cm-line").allTextContents()).join("\n");
}

/** Puts the cursor on the line that holds `old`, and types that line afresh with `replacement`. */
export async function retype(cell, old, replacement) {
  const line = cell.locator(".cm-line", { hasText: old }).first();
  const text = (await line.textContent()).trim().replace(old, replacement);
  const { keyboard } = cell.page();
  const before = await textOf(cell);
  await line.click({ position: { x: 30, y: 8 } });
  await keyboard.press("End");
  await keyboard.press("Shift+Home");
  await keyboard.type(text);
  assert.equal(await textOf(cell), before.replace(old, replacement));
}

export async function replaceAll(cell, text) {
  await editorOf(cell).click();
  await cell.page().keyboard.press("ControlOrMeta+a");
  // Playwright would type it key by key in Firefox, and the editor would indent each line again.
  await cell.page().evaluate((pasted) => document.execCommand("insertText", false, pasted), text);
}

export function valuesOf(cell, name) {
  const buffer = cell.locator(".buffer", { has: cell.page().locator(`.buffer-heading code:text-is("${name}")`) });
  return buffer.locator(".box").allTextContents();
}

/** The picture's rows, in the engine's letters. */
export function pictureOf(cell) {
  return cell
    .locator(".touches tbody tr")
    .evaluateAll((rows) => rows.map((row) => [...row.querySelectorAll("td")].map((td) => td.textContent || ".").join("")));
}

export async function markedLines(cell) {
  await cell.locator(".marked").first().waitFor();
  return (await cell.locator(".marked").allTextContents()).map((line) => line.trim());
}

/** The line under the first place that would have been live. */
export async function lineOn(page) {
  await page.locator("html:not(.live-starting)").waitFor();
  const place = page.locator(".live, .live-exercises, .live-playground").first();
  return place.evaluate((node) => getComputedStyle(node, "::after").content);
}
