// The live cells of the chapters, with the real simulator and the real compiler.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNoSidewaysScroll, chapters, openBook, PHONE, THEMES, unfoldAll } from "./book.mjs";
import { cellOf, markedLines, PATIENCE, pictureOf, press, retype, run, textOf, valuesOf, verdictOf } from "./cells.mjs";
import { assertLegible } from "./colour.mjs";

const visit = openBook();
const COMPILER = /llvm|clang/;

/** Options for `visit` that note each address that is asked for. */
function noting(requests) {
  return { before: (page) => page.context().on("request", (request) => requests.push(request.url())) };
}

for (const { file, markdown } of chapters()) {
  const count = markdown.match(/class="live[ "]/g)?.length;
  if (!count) continue;
  test(`${file}: each cell runs with no compiler, fits a phone, and edits what it listed`, () => {
    const requests = [];
    return visit(file, { ...PHONE, ...noting(requests) }, async (page) => {
      await unfoldAll(page);
      for (let index = 0; index < count; index++) {
        const cell = await cellOf(page, index);
        const listing = await cell.locator("pre > code").first().textContent();
        const isWrong = await cell.evaluate((node) => node.matches(".wrong-on-purpose"));
        const { tone, text } = await run(cell);
        assert(tone === "right" || isWrong, text);
        assert.match(text, /Buffers/);
        await press(cell, "Edit");
        const [firstLine] = listing.trim().split("\n");
        assert((await textOf(cell)).includes(firstLine), firstLine);
      }
      await assertNoSidewaysScroll(page);
      assert.deepEqual(requests.filter((url) => COMPILER.test(url)), []);
    });
  });
}

test("the first minute: run, launch too few threads, reset, and add the million", () =>
  visit("add.html", {}, async (page) => {
    const cell = await cellOf(page);
    assert.equal((await run(cell)).tone, "right");
    assert.equal((await valuesOf(cell, "out")).join(" "), "100.0 101.0 102.0 103.0 104.0 105.0 106.0 107.0 108.0 109.0");
    const staircase = await pictureOf(cell);
    assert.deepEqual([staircase[0], staircase[9], staircase[11]], ["W.........", ".........W", ".........."]);

    const launch = cell.getByRole("textbox", { name: "Launch" });
    const original = await launch.inputValue();
    await launch.fill(original.replace("3, 4", "2, 4"));
    await launch.press("Enter");
    assert.match((await verdictOf(cell)).text, /never written/);
    assert.deepEqual((await valuesOf(cell, "out")).slice(7), ["107.0", "?", "?"]);

    await press(cell, "Reset");
    assert.equal(await launch.inputValue(), original);
    await launch.fill("// launch: vector_add<<<3907, 256>>>([1; 1e6], [2; 1e6], output(1e6), 1e6)");
    assert.match((await run(cell)).text, /out: 1,000,000 × float, from 3.0 to 3.0/);
  }));

test("real edits: a new result, a compile error, an overrun and an endless loop", () => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  const before = (page) => page.route(/llvm\.core\.wasm/, (route) => held.then(() => route.continue()));
  return visit("add.html", { before }, async (page) => {
    const cell = await cellOf(page);
    await press(cell, "Edit");
    await cell.getByText(/fetches a compiler: \d+ MB/).waitFor();
    await retype(cell, "a[i] + b[i]", "a[i] * b[i]");
    await cell.getByRole("progressbar").waitFor();
    release();
    await page.keyboard.press("Control+Enter");
    assert.equal((await verdictOf(cell)).tone, "right");
    assert.equal((await valuesOf(cell, "out")).at(-1), "900.0");
    assert.equal(await cell.getByRole("progressbar").count(), 0);

    await retype(cell, "blockIdx", "blockIndex");
    await cell.locator(".result.is-stale").waitFor();
    assert.match((await run(cell)).text, /does not compile[^]*blockIndex/);
    assert.match((await markedLines(cell)).join(), /^int i = blockIndex/);

    await retype(cell, "blockIndex", "blockIdx");
    await retype(cell, "i < n", "i <= n");
    assert.equal((await run(cell)).tone, "wrong");
    assert.deepEqual(await markedLines(cell), ["out[i] = a[i] * b[i];"]);
    assert.match(await cell.locator(".marked").getAttribute("data-remark"), /thread 2 of block 2/);
    await press(cell, "Edit");
    await cell.locator(".cm-focused").waitFor();
    for (const [key, line] of [["ArrowDown", "out["], ["ArrowDown", "    }"], ["ArrowUp", "out["], ["ArrowUp", "if ("]]) {
      await page.keyboard.press(key);
      const reached = await page.evaluate(() => getSelection().anchorNode.parentElement.closest(".cm-line").textContent);
      assert(reached.includes(line), `${key} reached ${reached}`);
    }

    await retype(cell, "out[i] = a[i] * b[i];", "while (((volatile float*)a)[0] < 1) {}");
    assert.match((await run(cell)).text, /loop/);

    await press(cell, "Reset");
    assert.equal((await run(cell)).tone, "right");
    assert.equal(await cell.locator(".marked").count(), 0);
  });
});

test("the picture steps from barrier to barrier, and shows each step's lines", () =>
  visit("cooperation.html", {}, async (page) => {
    const cell = page.locator('.cell[data-launch^="sum_shared"]');
    await run(cell);
    await press(cell, "Next");
    assert.match(await cell.locator(".stepper:not(.mover) p").innerText(), /^Step 1 of 10/);
    assert.match((await pictureOf(cell))[1], /^\.W\.+$/);
    assert.match(await cell.locator(".step-lines").innerText(), /partial\[t\] = i < n/);

    await cell.getByRole("slider").press("End");
    await cell.getByRole("slider").press("ArrowLeft");
    const [first, second] = await pictureOf(cell);
    assert.match(first, /^BR\.+$/);
    assert.match(second, /^\.+$/);
    assert(page.url().endsWith("cooperation.html"));
  }));

test("the editor folds the rest of the file, and unfolds it for the keyboard", () =>
  visit("cooperation.html", {}, async (page) => {
    const cell = page.locator('.cell[data-launch^="sum_shared"]');
    await press(cell, "Edit");
    assert.match(await textOf(cell), /const int BLOCK[^]*partial\[0\]/);
    assert.doesNotMatch(await textOf(cell), /sum_atomic|warp_sum|ANCHOR/);
    await cell.getByRole("button", { name: /more lines/ }).first().press("Enter");
    assert.match(await textOf(cell), /sum_atomic/);
    assert.equal(await page.evaluate(() => Object.keys(localStorage).filter((key) => key.startsWith("first-kernel")).length), 0);
  }));

test("a profile opens where the chapter asks, and follows the launch", () =>
  visit("bandwidth.html", {}, async (page) => {
    const cell = page.locator('.cell[data-launch^="add_strided"]');
    assert.match((await run(cell)).text, /8 a request, ideally 4/);
    const launch = cell.getByRole("textbox", { name: "Launch" });
    await launch.fill((await launch.inputValue()).replace(/2\)$/, "8)"));
    assert.match((await run(cell)).text, /32 a request, ideally 4/);
    assert(await cell.locator(".costly").first().isVisible());
    assert.match(await cell.locator(".costly").last().innerText(), /^ += help: neighbouring threads store.{80,}$/m);
    assert(await cell.locator(".touches").isHidden());
  }));

test("a wrong launch, a huge one and a stopped one each give a message, and the cell goes on", () =>
  visit("add.html", {}, async (page) => {
    const cell = await cellOf(page);
    const launch = cell.getByRole("textbox", { name: "Launch" });
    await launch.fill("vector_add<<<3, 4>>>(zeros(10))");
    assert.match((await run(cell)).text, /Nothing was launched/);
    await cell.locator('textarea[aria-invalid="true"]').waitFor();
    await launch.fill("vector_add<<<2000000000, 1024>>>(zeros(4), zeros(4), zeros(4), 4)");
    assert.match((await run(cell)).text, /threads/);

    await launch.fill("vector_add<<<65536, 1024>>>(zeros(4), zeros(4), zeros(4), 4)");
    await press(cell, "Run");
    await press(cell, "Stop");
    assert.equal((await verdictOf(cell)).text.trim(), "Stopped.");
    assert.equal(await page.evaluate(() => document.activeElement.textContent), "Run");
    await press(cell, "Reset");
    assert.equal((await run(cell)).tone, "right");
  }));

test("a failed download gives a message, and the next run tries again", () => {
  const before = (page) => page.route(/engine\.wasm|llvm/, (route) => route.abort());
  return visit("add.html", { before, expected: /Failed to load resource/ }, async (page) => {
    const cell = await cellOf(page);
    assert.match((await run(cell)).text, /simulator could not be downloaded/);
    await page.unroute(/engine\.wasm|llvm/);
    await page.route(/llvm/, (route) => route.abort());
    assert.equal((await run(cell)).tone, "right");

    await press(cell, "Edit");
    await retype(cell, "a[i] + b[i]", "a[i] - b[i]");
    assert.match((await run(cell)).text, /compiler could not be downloaded/);
    assert.match(await textOf(cell), /a\[i\] - b\[i\]/);
  });
});

test("the keyboard reaches everything, leaves the editor, and never turns the page", () =>
  visit("add.html", {}, async (page) => {
    const cell = await cellOf(page);
    const focused = () => page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);
    await cell.getByRole("button", { name: "Edit" }).press("Enter");
    await cell.locator(".cm-focused").waitFor(PATIENCE);
    for (const key of ["ArrowRight", "ArrowLeft", "/", "/", "s", "?", "Enter"]) await page.keyboard.press(key);
    assert.match(await textOf(cell), /^\/\/s\?\n/);
    const stops = [];
    for (let count = 0; count < 2; count++) {
      await page.keyboard.press("Tab");
      stops.push(await focused());
    }
    assert.deepEqual(stops, ["Launch", "Run"]);
    await page.keyboard.press("Space");
    assert.equal((await verdictOf(cell)).tone, "right");
    await page.keyboard.press("ArrowRight");
    assert.equal(await focused(), "Run");
    assert(page.url().endsWith("add.html"));
  }));

for (const theme of THEMES) {
  test(`a cell and its findings are legible in the ${theme} theme`, () =>
    visit("bounds-guards.html", { theme }, async (page) => {
      await page.locator(`html.${theme}`).waitFor();
      for (const index of [0, 1]) {
        const cell = await cellOf(page, index);
        await run(cell);
        await unfoldAll(page);
        await assertLegible(cell.locator(".controls"));
        await assertLegible(cell.locator(".result"));
      }
      await assertLegible(page.locator(".cm-content").first());
    }));
}
