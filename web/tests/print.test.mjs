// The book on paper: one chapter, and all of it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { parse } from "smol-toml";
import { chapters, openBook, source, testWholeBook, THEMES, unfoldAll } from "./book.mjs";
import { assertLegible } from "./colour.mjs";

const visit = openBook();
/** A4, less the usual margins. */
const PAPER = { viewport: { width: 680, height: 1000 } };

test("a chapter's folded sections open for printing, and close again", () =>
  visit("timing.html", PAPER, assertFoldsOpenForPrinting));

testWholeBook(visit, "the whole book on paper", PAPER, {
  "folded sections open for printing, and close again": assertFoldsOpenForPrinting,

  async "every quiz prints its questions, and then its answers"(page) {
    const sheets = page.locator(".quiz-on-paper:visible");
    assert.equal(await sheets.count(), 0);
    await page.emulateMedia({ media: "print" });
    assert.equal(await page.locator("main button:visible").count(), 0);
    const files = chapters().flatMap(({ markdown }) => markdown.match(/(?<=\{\{#quiz )\S+(?=\}\})/g) ?? []);
    const printed = await sheets.evaluateAll(readSheets);
    assert.equal(printed.length, files.length);

    for (const [index, file] of files.entries()) {
      for (const [place, { prompt, answer, context }] of parse(source(`book/${file}`)).questions.entries()) {
        const { asked, choices, verdict, explained } = printed[index][place];
        assert.equal(asked, plain(prompt.prompt));
        assert.equal(explained, `${verdict}. ${plain(context)}`);
        const offered = prompt.distractors ? [...prompt.distractors, answer.answer] : [];
        assert.deepEqual(new Set(choices), new Set(offered.map(plain)));
        const named = prompt.distractors ? choices["abcdef".indexOf(verdict)] : verdict;
        assert.equal(named, plain(answer.answer));
      }
    }
  },

  async "nothing is cut off at the edge of the paper"(page) {
    await unfoldAll(page);
    await page.emulateMedia({ media: "print" });
    const cut = await page.$$eval("main :is(.table-wrapper, pre > code, figure)", (nodes) =>
      nodes.filter((node) => node.scrollWidth > node.clientWidth).map((node) => node.textContent.slice(0, 60)),
    );
    assert.deepEqual(cut, []);
  },
});

test("a printed question shows its Markdown, and its HTML stays text", () => {
  const markdown = "**Why** *not* `a * b * c`, as in [chapter 2](indexing.md) &lt;u&gt;? ";
  const edit = (html) => html.replace("Why does `vector_add`", `${markdown}$&`);
  return visit("add.html", { edit }, async (page) => {
    const html = await page.locator(".quiz-on-paper .questions p").first().innerHTML();
    const expected = "<strong>Why</strong> <em>not</em> <code>a * b * c</code>, as in chapter 2 &lt;u&gt;? ";
    assert.equal(html.slice(0, expected.length), expected);
  });
});

for (const theme of THEMES) {
  test(`the ${theme} theme prints dark on white`, () =>
    visit("timing.html", { theme }, async (page) => {
      await unfoldAll(page);
      await page.emulateMedia({ media: "print" });
      assert.equal(await page.$eval("html", (node) => getComputedStyle(node).backgroundColor), "rgb(255, 255, 255)");
      await assertLegible(page.locator("main"), { paper: "rgb(255, 255, 255)" });
    }));
}

async function assertFoldsOpenForPrinting(page) {
  await page.locator("main summary").first().click();
  await page.evaluate(() => {
    const countFolded = () => (window.folded = document.querySelectorAll("details:not([open])").length);
    window.addEventListener("beforeprint", countFolded);
  });
  await page.pdf({ pageRanges: "1" });
  assert.equal(await page.evaluate(() => window.folded), 0);
  assert((await page.locator("main details").count()) > 1);
  assert.equal(await page.locator("main details[open]").count(), 1, "the reader's own stays open");
}

/** The quizzes' Markdown, as it reads. */
function plain(markdown) {
  const withoutLinks = markdown.replace(/\[([^\]`]+)\]\([^)]+\)/g, "$1");
  const withoutEmphasis = withoutLinks.replace(/(?<=^|\s)\*+(\w[^*`]*)\*+/g, "$1");
  return withoutEmphasis.replaceAll("`", "");
}

/** Runs in the page. */
function readSheets(sheets) {
  return sheets.map((sheet) => {
    const answers = sheet.querySelectorAll(".answers li");
    return [...sheet.querySelectorAll(".questions > li")].map((question, place) => ({
      asked: question.querySelector("p").textContent,
      choices: [...question.querySelectorAll("li")].map((choice) => choice.textContent),
      verdict: answers[place].firstChild.textContent.slice(0, -1),
      explained: answers[place].textContent,
    }));
  });
}
