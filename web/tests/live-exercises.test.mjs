// Solving an exercise in the page.
import assert from "node:assert/strict";
import { test } from "node:test";
import { downloadedBy, kernelExercises, openBook, source } from "./book.mjs";
import { markedLines, press, replaceAll, run, textOf } from "./cells.mjs";
import { command } from "./engine.mjs";

const visit = openBook();
const KERNELS = kernelExercises();

test("every kernel exercise has a cell that starts from its original, and gives its hints one by one", () =>
  visit("exercises.html", {}, async (page) => {
    await page.getByText(`0 of the ${KERNELS.length} kernel exercises`).waitFor();
    for (const { name, file } of KERNELS) {
      const listing = await page.locator(`#solve-${name} > pre`).textContent();
      assert.equal(listing, source(`exercises/originals/${file}`).trimEnd());
    }

    const [{ name, hints }] = KERNELS;
    const cell = page.locator(`#solve-${name}`);
    const plain = hints.map((hint) => hint.replaceAll("`", ""));
    for (const count of [1, 2]) {
      await press(cell, "Hint");
      assert.deepEqual(await cell.locator(".hints li").allTextContents(), plain.slice(0, count));
    }
    await page.reload();
    await press(cell, "Hint");
    assert.deepEqual(await cell.locator(".hints li").allTextContents(), plain);
  }));

test("a wrong answer gets the command's verdict, and a right one stays solved", () =>
  visit("exercises.html", {}, async (page) => {
    const cell = page.locator("#solve-guard");
    const { tone, text } = await run(cell);
    assert.equal(tone, "wrong");
    const [title] = source("book/output/exercises-guard.txt").match(/^error: .*/m);
    assert(text.includes(title), text);
    assert.deepEqual(await markedLines(cell), ["out[i] = a[i] + b[i];"]);

    await replaceAll(cell, source("exercises/solutions/guard.cu").replace("i < n", "i < n - 1"));
    assert.match((await run(cell)).text, /Not yet/);
    await page.getByText("solved 0 of").waitFor();

    await replaceAll(cell, source("exercises/solutions/guard.cu").replace("i < n", "n > i"));
    assert.match((await run(cell)).text, /Solved/);
    await page.reload();
    await page.getByText("solved 1 of").waitFor();
    assert.match(await textOf(cell), /n > i/);

    const badge = () => cell.locator(".controls").evaluate((node) => getComputedStyle(node, "::after").content);
    await press(cell, "Reset");
    assert.match(await badge(), /Solved earlier/);
    await replaceAll(cell, "// A draft.");
    const { text: exported } = await downloadedBy(page, () => press(page, "Export my work"));
    const marks = await command(["check", "guard", "--json", "--export"], "work.json", exported);
    assert.equal(marks.solved, 1);
    await press(cell, "Open it");
    assert.match(await textOf(cell), /n > i/);
    assert.match(await badge(), /✓ Solved/);
    await press(cell, "Open it");
    assert.equal(await textOf(cell), "// A draft.");

    await replaceAll(cell, source("exercises/solutions/guard.cu").replace("a[i] + b[i]", 'printf("hello")'));
    assert.match((await run(cell)).text, /Values.*Printed\s+hello/s);
  }));

test("a right answer that costs too much is not said to fail", () =>
  visit("exercises.html", {}, async (page) => {
    const cell = page.locator("#solve-coalesce");
    const { text } = await run(cell);
    assert.match(text, /The values are right/);
    assert.doesNotMatch(text, /It fails/);
  }));

test("a reload keeps the place", () =>
  visit("exercises.html", {}, async (page) => {
    const cell = page.locator("#solve-peak");
    await cell.evaluate((node) => node.scrollIntoView());
    const before = (await cell.boundingBox()).y;
    await page.reload();
    await cell.waitFor();
    const { y } = await cell.boundingBox();
    assert(Math.abs(y - before) < 5, `from ${before} to ${y}`);
  }));

test("a chapter's link to its exercises still arrives at them", () =>
  visit("exercises.html#chapter-12", {}, async (page) => {
    await page.locator(".tally").waitFor();
    const { y } = await page.locator("#chapter-12").boundingBox();
    assert(y >= 0 && y < 200, `the heading is at ${y}`);
  }));
