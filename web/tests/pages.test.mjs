// What must hold on every page, and every quiz answered from its own file.
import assert from "node:assert/strict";
import { test } from "node:test";
import { parse } from "smol-toml";
import { assertNoSidewaysScroll, chapters, inEveryTheme, openBook, PHONE, source, testWholeBook, unfoldAll } from "./book.mjs";
import { lineOn } from "./cells.mjs";
import { contrast } from "./colour.mjs";

const visit = openBook();

for (const { file, markdown } of chapters()) {
  test(`${file} loads cleanly and fits a phone, with its answers unfolded`, (t) =>
    visit(file, PHONE, async (page) => {
      await unfoldAll(page);
      await assertNoSidewaysScroll(page);
      const figures = markdown.split('class="launch-explorer"').length - 1;
      assert.equal(await page.locator(".explorer").count(), figures);

      for (const [index, [, quiz]] of [...markdown.matchAll(/\{\{#quiz (\S+)\}\}/g)].entries()) {
        await t.test(`${quiz} accepts its answers and explains them`, () =>
          takeQuiz(page.locator(".mdbook-quiz").nth(index), quiz));
      }
    }));
}

testWholeBook(visit, "the whole book loads cleanly on one page", { viewport: { width: 1100, height: 800 } }, {
  async "it is static, and says how to get the live book"(page) {
    assert.match(await lineOn(page), /cargo xtask book/);
    assert.equal(await page.locator(".cell").count(), 0);
  },

  async "one script draws every quiz"(page) {
    const quizzes = chapters().flatMap(({ markdown }) => markdown.match(/\{\{#quiz /g) ?? []);
    await page.locator(".mdbook-quiz").nth(quizzes.length - 1).waitFor();
    assert.equal(await page.locator('script[src*="quiz-embed"]:not([type="text/plain"])').count(), 1);
  },

  async "listings start at the margin, and keep their shape"(page) {
    const listings = await page.locator("code:is(.language-rust, .language-cpp)").allTextContents();
    assert.deepEqual(listings.filter((listing) => !/^\S/m.test(listing)), []);
    assert(listings.some((listing) => listing.includes("\nlet config = LaunchConfig {\n    grid_dim")));
  },

  async "code in a sentence fits its line, in the narrowest window that keeps it whole"(page) {
    await unfoldAll(page);
    const tooWide = await page.$$eval("main :is(p, li, figcaption) > code", (spans) =>
      spans.filter((span) => span.offsetWidth > span.parentElement.offsetWidth).map((span) => span.textContent),
    );
    assert.deepEqual(tooWide, []);
  },

  async "a label on a highlighted cell is legible in every theme"(page) {
    await unfoldAll(page);
    await inEveryTheme(page, async (theme) => {
      const labels = await page.$$eval(".drawing rect.solid, .drawing .solid rect", labelsOn);
      assert(labels.length > 10);
      assert.deepEqual(labels.filter(({ ink, behind }) => contrast(ink, behind) < 4.5), [], theme);
    });
  },

  async "no sentence or summary shows a backtick, and the recorded report is linked"(page) {
    const texts = await page.$$eval("main :is(p, summary, figcaption, li, svg text)", (nodes) =>
      nodes.flatMap((node) => [...node.childNodes].filter((child) => child instanceof Text).map(({ data }) => data)),
    );
    assert.deepEqual(texts.filter((text) => text.includes("`")), []);
    await page.locator('a[href$="report.html"]').click();
    await page.getByText("What to do").first().waitFor();
  },
});

/** Runs in the page. */
function labelsOn(cells) {
  const paint = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  function over(fillStyle, globalAlpha) {
    Object.assign(paint, { fillStyle, globalAlpha }).fillRect(0, 0, 1, 1);
    return `rgb(${paint.getImageData(0, 0, 1, 1).data.slice(0, 3).join(", ")})`;
  }
  const painted = (node) => {
    const { fill, color, fillOpacity } = getComputedStyle(node);
    return over(fill === "currentcolor" ? color : fill, fillOpacity);
  };
  return cells.flatMap((cell) => {
    const { left, right, top, bottom } = cell.getBoundingClientRect();
    const isInside = (label) => {
      const { x, y, width, height } = label.getBoundingClientRect();
      return x + width / 2 > left && x + width / 2 < right && y + height / 2 > top && y + height / 2 < bottom;
    };
    return [...cell.ownerSVGElement.querySelectorAll("text")].filter(isInside).map((label) => {
      over(getComputedStyle(document.documentElement).backgroundColor, 1);
      return { text: label.textContent, behind: painted(cell), ink: painted(label) };
    });
  });
}

async function takeQuiz(quiz, file) {
  const { questions } = parse(source(`book/${file}`));
  await quiz.getByRole("button", { name: "Start" }).click();
  for (const [index, { type, answer }] of questions.entries()) {
    await quiz.getByRole("heading", { name: `Question ${index + 1}` }).waitFor();
    if (type === "ShortAnswer") {
      await quiz.getByRole("textbox").fill(answer.answer);
    } else {
      const choices = quiz.locator(".choice input");
      const values = await choices.evaluateAll((inputs) => inputs.map((input) => input.value));
      for (const right of [answer.answer].flat()) {
        assert(values.includes(right), `question ${index + 1} does not offer "${right}"`);
        await choices.nth(values.indexOf(right)).check();
      }
    }
    await quiz.getByRole("button", { name: "Submit" }).click();
  }

  await quiz.locator(".answer").first().waitFor();
  assert.equal(await quiz.locator(".answer .correct").count(), questions.length);
  const shown = await quiz.locator(".answer .context").allInnerTexts();
  assert.deepEqual(
    shown.map(letters),
    questions.map(({ context }) => letters(`Context: ${context?.replace(/\]\(.*?\)/g, "")}`)),
  );
}

/** Markdown and its rendering agree on these. */
function letters(text) {
  return text.replace(/[^\p{L}\p{N}]/gu, "");
}
