// What the book adds to mdbook-quiz: kept results, a second try, fair marking and legible colours.
import assert from "node:assert/strict";
import { test } from "node:test";
import { runInThisContext } from "node:vm";
import { parse } from "smol-toml";
import { openBook, source, THEMES } from "./book.mjs";
import { assertLegible } from "./colour.mjs";

const visit = openBook();
const { questions } = parse(source("book/quizzes/add.toml"));
const marking = runInThisContext(
  `${source("web/theme/numbers.js")}; ${source("web/quiz/marking.js")}; QuizMarking`,
);

for (const { answer, prompt = "How many?", right, wrong } of [
  {
    answer: "24",
    right: ["24 spare", "24 Threads.", " 24threads", "there are 24", "24.0", "1024 - 1000 = 24", "it's 24", "twenty-four", "Twenty four spare"],
    wrong: ["25 spare", "240", "2 4", "2,4", "-24", "−24", ".24", "24.5", "24 or 25", "24k", "24 thousand",
      "24%", "not 24", "it is not 24", "more than 24", "!= 24", "> 24", "24/2", "24 and a half", "twenty", "four", "twenty-four hundred", "24 or twenty", "spare", ""],
  },
  {
    answer: "3419",
    right: ["3,419", "3 419", "3_419", "element 3419", "i = 3,419", "3.419e3"],
    wrong: ["3.419", "34,19", "3419,000", "3,420"],
  },
  { answer: "9", right: ["[9.0]", "9.", "9.0f32", "9.0_f32", "9f", "y[0] is 9", "`9`"], wrong: ["9.1", "[9, 5]"] },
  {
    answer: "4",
    prompt: "What is the least time it can take, in whole milliseconds?",
    right: ["4 ms", "4ms", "4 milliseconds", "about 4 ms", "four", "Four ms"],
    wrong: ["4 s", "4 seconds", "4 µs", "4000 ms", "fourteen", "four hundred", "not four", "forty-four"],
  },
]) {
  test(`replies to a question whose answer is ${answer}`, () => {
    const isRight = (reply) => marking.givesNumber(reply, answer, prompt);
    assert.deepEqual(right.filter(isRight), right);
    assert.deepEqual(wrong.filter(isRight), []);
  });
}

for (const by of ["button", "Enter"]) {
  test(`"24 spare" is right, and "25 spare" is wrong and stays as typed, by ${by}`, () =>
    visit("add.html", {}, async (page) => {
      await answerQuiz(page, "25 spare", by);
      assert.equal(await page.locator(".answer .incorrect").innerText(), "25 spare");
      await page.getByRole("button", { name: "retry the quiz" }).first().click();
      await reply(page, "24 spare", by);
      assert.equal(await score(page), "3/3");
    }));
}

for (const fromDisk of [false, true]) {
  test(`results outlast a reload, and the quiz can be taken again${fromDisk ? ", from file://" : ""}`, () =>
    visit("add.html", { fromDisk }, async (page) => {
      const again = page.getByRole("button", { name: "Take the quiz again" });
      await page.getByRole("button", { name: "Start" }).waitFor();
      assert.equal(await again.count(), 0);
      await answerQuiz(page, "<b>7</b>");
      await page.getByRole("button", { name: "see the correct answers" }).first().click();
      await page.reload();
      assert.equal(await score(page), "2/3");
      assert.equal(await page.locator(".answer .incorrect").innerText(), "<b>7</b>");
      assert.equal(await page.locator(".answer .context").count(), 3);
      await again.click();
      await answerQuiz(page, "24");
      assert.equal(await score(page), "3/3");
    }));
}

test("a half-done quiz goes on where it was left", () =>
  visit("add.html", {}, async (page) => {
    const heading = (number) => page.getByRole("heading", { name: `Question ${number}` }).waitFor();
    await page.getByRole("button", { name: "Start" }).click();
    for (const [index, { type, answer }] of questions.entries()) {
      await heading(index + 1);
      if (type === "ShortAnswer") {
        await reply(page, "24", "Enter");
      } else {
        await page.locator(`.mdbook-quiz input[value="${answer.answer}"]`).check();
        await page.getByRole("button", { name: "Submit" }).click();
      }
      await (index + 1 < questions.length ? heading(index + 2) : score(page));
      await page.reload();
    }
    assert.equal(await score(page), "3/3");
    await page.getByRole("button", { name: "Take the quiz again" }).click();
    await page.getByRole("button", { name: "Start" }).click();
    await heading(1);
  }));

for (const theme of THEMES) {
  test(`the ${theme} theme: every word of a quiz is legible`, () =>
    visit("add.html", { theme }, async (page) => {
      const quiz = page.locator(".quiz-placeholder");
      await page.getByRole("button", { name: "Start" }).waitFor();
      await assertLegible(quiz);
      await answerQuiz(page, "7", "button", () => assertLegible(quiz));
      await assertLegible(quiz);
      await page.getByRole("button", { name: "see the correct answers" }).first().click();
      await assertLegible(quiz);
    }));
}

/** Gets chapter 1's choices right, and types `text` for its short answer. */
async function answerQuiz(page, text, by = "button", atEachQuestion = () => {}) {
  await page.getByRole("button", { name: "Start" }).click();
  for (const [index, { type, answer }] of questions.entries()) {
    await page.getByRole("heading", { name: `Question ${index + 1}` }).waitFor();
    await atEachQuestion();
    if (type === "ShortAnswer") {
      await reply(page, text, by);
    } else {
      await page.locator(`.mdbook-quiz input[value="${answer.answer}"]`).check();
      await page.getByRole("button", { name: "Submit" }).click();
    }
  }
  await page.getByRole("heading", { name: "Answer Review" }).waitFor();
}

async function reply(page, text, by) {
  await page.locator(".mdbook-quiz").getByRole("textbox").fill(text);
  if (by === "Enter") await page.keyboard.press("Enter");
  else await page.getByRole("button", { name: "Submit" }).click();
}

function score(page) {
  return page.locator(".mdbook-quiz section > p > strong").innerText();
}
