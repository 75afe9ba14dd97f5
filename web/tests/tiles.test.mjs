// The model of a matrix product's tiles, in chapter 18.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNoSidewaysScroll, openBook, PHONE, THEMES } from "./book.mjs";
import { assertLegible } from "./colour.mjs";

const visit = openBook();
const STILL = { reducedMotion: "reduce" };

const modelOf = (page) => page.locator(".player-tiles");
const readoutOf = (model) => model.locator(".readout").textContent();
const timeOf = (model) => model.getByRole("slider", { name: "Time" });

async function numbersOf(model, name, which = "span") {
  return (await model.locator(`.is-${name} .grid ${which}`).allTextContents()).map(Number);
}

test("the model follows the thread that the chapter works through", () =>
  visit("matmul.html", STILL, async (page) => {
    const model = modelOf(page);
    assert.match(await model.innerText(), /Model[^]*Block \(2, 1\)/);
    for (const [step, inA, inB] of [[1, 18, 10], [4, 20, 22], [7, 22, 34]]) {
      await timeOf(model).fill(`${step}`);
      for (const [name, index] of [["a", inA], ["b", inB]]) {
        const marked = await model.locator(`.is-${name} .mine`).evaluate((cell) => [...cell.parentNode.children].indexOf(cell));
        assert.equal(marked, index);
        assert.deepEqual(await numbersOf(model, `tile_${name}`), await numbersOf(model, name, ".current"));
      }
    }
    assert.match(await readoutOf(model), /Thread \(0, 1\) loads a\[3 × 6 \+ 4\] and b\[5 × 6 \+ 4\]/);
  }));

test("every size of tile gives the true product, and a larger one loads less", () =>
  visit("matmul.html", STILL, async (page) => {
    const model = modelOf(page);
    const [a, b] = [await numbersOf(model, "a"), await numbersOf(model, "b")];
    for (const [tile, row, column, loads] of [[1, 0, 5, 432], [2, 5, 0, 216], [3, 2, 4, 144]]) {
      await model.getByRole("radio", { name: `${tile} by ${tile}` }).check();
      await model.getByRole("slider", { name: "Follow row" }).fill(`${row}`);
      await model.getByRole("slider", { name: "Follow column" }).fill(`${column}`);
      await timeOf(model).press("End");
      let expected = 0;
      for (let i = 0; i < 6; i++) expected += a[row * 6 + i] * b[i * 6 + column];
      assert.equal((await numbersOf(model, "c"))[row * 6 + column], expected);
      assert.deepEqual(await numbersOf(model, "c", ".owned"), await numbersOf(model, "sum"));
      assert.equal(await model.locator(".tally").textContent(), `${12 * tile} global loads, ${6 * tile * tile} FMAs`);
      assert.match(await model.locator(".summary").textContent(), new RegExp(`${loads} global loads`));
    }
  }));

test("the keyboard steps the model and moves the thread, and does not turn the page", () =>
  visit("matmul.html", STILL, async (page) => {
    const model = modelOf(page);
    await model.getByRole("button", { name: "Step" }).press("Enter");
    assert.match(await readoutOf(model), /tile_a\[1\]\[0\] × tile_b\[0\]\[0\] to its sum: 0 \+ 1 × 2 = 2/);
    await timeOf(model).press("ArrowRight");
    assert.match(await readoutOf(model), /second barrier/);
    await model.getByRole("slider", { name: "Follow column" }).press("ArrowLeft");
    assert.match(await model.innerText(), /Block \(1, 1\)[^]*Thread \(1, 1\)/);
    assert.match(page.url(), /matmul\.html$/);
  }));

for (const theme of THEMES) {
  test(`${theme}: the model is legible, fits a phone, and keeps its height as it plays`, () =>
    visit("matmul.html", { ...PHONE, ...STILL, theme }, async (page) => {
      const model = modelOf(page);
      for (const tile of ["1 by 1", "3 by 3"]) {
        await model.getByRole("radio", { name: tile }).tap();
        const heights = new Set();
        for (const step of ["0", "1", "2", "4", await timeOf(model).getAttribute("max")]) {
          await timeOf(model).fill(step);
          await assertLegible(model.locator(".stage"));
          heights.add(Math.round((await model.boundingBox()).height));
        }
        assert.equal(heights.size, 1);
        assert.equal(await model.evaluate((node) => node.scrollWidth - node.clientWidth), 0);
      }
      await assertNoSidewaysScroll(page);
    }));
}

test("on paper, the drawing takes the model's place", () =>
  visit("matmul.html", {}, async (page) => {
    const drawing = page.locator('[data-model="tiles"] svg.drawing');
    assert(!(await drawing.isVisible()));
    await page.emulateMedia({ media: "print" });
    assert(await drawing.isVisible());
    assert(!(await modelOf(page).isVisible()));
    assert.match(await drawing.textContent(), /A model/);
  }));
