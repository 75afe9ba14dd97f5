// On a phone, what is wide scrolls instead of shrinking or breaking.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNoSidewaysScroll, openBook, PHONE, testWholeBook, unfoldAll } from "./book.mjs";

const visit = openBook();

testWholeBook(visit, "the whole book on a phone", PHONE, {
  async "no table breaks code inside a word"(page) {
    await unfoldAll(page);
    const words = await page.$$eval("main table :is(code, samp)", linesOfWords);
    assert(words.length > 100);
    assert.deepEqual(words.filter(({ lines }) => lines > 1), []);
  },

  "every label in a drawing or a plot is visible, and 11 px or more": assertLabelsAreReadable,

  async "every sentence of a report and every value of a bar chart is on the screen"(page) {
    await unfoldAll(page);
    const parts = await page.$$eval(".report-line:not(.aligned), .report-line .label, svg.bars text", (nodes) =>
      nodes.map((node) => {
        const range = new Range();
        range.selectNodeContents(node);
        const right = Math.max(...[...range.getClientRects()].map((box) => box.right));
        const chartEdge = node.closest("svg")?.getBoundingClientRect().right ?? Infinity;
        return { text: node.textContent.trim(), isCut: right > Math.min(innerWidth, chartEdge) };
      }),
    );
    assert(parts.some(({ text }) => text.startsWith("thread 0 of block 1 reads")));
    assert(parts.some(({ text }) => /= help: threads of one warp.*take the same branch$/.test(text)));
    assert(parts.some(({ text }) => /^global loads +6,144 requests/.test(text)));
    assert(parts.some(({ text }) => /^[\d.,]+ ms$/.test(text)));
    assert.deepEqual(parts.filter(({ isCut }) => isCut), []);
  },

  async "whatever scrolls has a shadow, a name and a place in the tab order"(page) {
    await unfoldAll(page);
    await settle(page);
    const scrollers = await page.$$eval("main *", describeScrollers);
    assert.deepEqual(new Set(scrollers.map(({ name }) => name?.split(",")[0])), new Set(["Figure", "Table", "Code"]));
    assert.deepEqual(scrollers.filter(({ tabindex, shadow }) => tabindex !== "0" || !shadow), []);
  },
});

test("with scripts off, every label in a drawing or a plot is visible, and 11 px or more", () =>
  visit("resident.html", { ...PHONE, javaScriptEnabled: false }, assertLabelsAreReadable));

for (const [file, kind] of [["add.html", "Figure"], ["error-index.html", "Table"], ["add.html", "Code"]]) {
  test(`${kind}: the arrow keys scroll it, and do not turn the page`, () =>
    visit(file, PHONE, async (page) => {
      const scroller = page.getByRole("group", { name: `${kind}, which scrolls sideways` }).first();
      await scroller.press("ArrowRight");
      await page.locator(".more-left").waitFor();
      assert((await scroller.evaluate((node) => node.scrollLeft)) > 0);
      assert(page.url().endsWith(file));
    }));
}

test("a recorded table's times start on the screen, in one column", () =>
  visit("matmul.html", PHONE, async (page) => {
    const rows = page.locator(".recorded", { hasText: "cuBLAS, TF32" }).locator(".report-line", { hasText: " ms " });
    const ends = await rows.evaluateAll((nodes) =>
      nodes.map(({ lastChild: text }) => {
        const range = new Range();
        range.setStart(text, 0);
        range.setEnd(text, text.data.indexOf(" ms ") + 3);
        return range.getBoundingClientRect().right;
      }),
    );
    assert.equal(ends.length, 3);
    assert(ends.every((end) => Math.abs(end - ends[0]) < 2 && end < PHONE.viewport.width), ends.join());
  }));

test("the hint and the tab stop go when there is room", () =>
  visit("add.html", PHONE, async (page) => {
    const frame = page.locator("figure .sideways").first();
    const hint = () => frame.evaluate((node) => getComputedStyle(node, "::before").content);
    await settle(page);
    assert.match(await hint(), /Scroll sideways/);
    await page.setViewportSize({ width: 1200, height: 800 });
    await frame.locator(".scroller:not([tabindex])").waitFor();
    assert.equal(await hint(), "none");
  }));

async function assertLabelsAreReadable(page) {
  await unfoldAll(page);
  const labels = await page.$$eval("main figure svg text", sizesOnScreen);
  assert(labels.length > 20);
  assert.deepEqual(labels.filter(({ size }) => size < 11), []);
  const clear = await page.$$eval("main figure svg text", (nodes) =>
    nodes.filter((node) => getComputedStyle(node).fillOpacity === "0").map((node) => node.textContent),
  );
  assert.deepEqual(clear, []);
  await assertNoSidewaysScroll(page);
}

function settle(page) {
  return page.evaluate(async () => {
    await document.fonts.ready;
    await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
  });
}

/** Runs in the page. */
function linesOfWords(nodes) {
  const words = [];
  for (const node of nodes) {
    const walker = document.createTreeWalker(node, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      for (const found of walker.currentNode.data.matchAll(/\S+/g)) {
        const range = new Range();
        range.setStart(walker.currentNode, found.index);
        range.setEnd(walker.currentNode, found.index + found[0].length);
        const tops = [...range.getClientRects()].map(({ top }) => top);
        words.push({ word: found[0], lines: new Set(tops).size });
      }
    }
  }
  return words;
}

/** Runs in the page. */
function sizesOnScreen(labels) {
  const shown = labels.filter((label) => label.closest("svg").checkVisibility());
  return shown.map((label) => {
    const { a, b } = label.getScreenCTM();
    return { text: label.textContent, size: parseFloat(getComputedStyle(label).fontSize) * Math.hypot(a, b) };
  });
}

/** Runs in the page. */
function describeScrollers(nodes) {
  const scrolls = (node) => getComputedStyle(node).overflowX === "auto" && node.scrollWidth > node.clientWidth;
  return nodes.filter(scrolls).map((node) => ({
    text: node.textContent.slice(0, 40),
    name: node.ariaLabel,
    tabindex: node.getAttribute("tabindex"),
    shadow: getComputedStyle(node.parentElement, "::after").backgroundImage.includes("gradient"),
  }));
}
