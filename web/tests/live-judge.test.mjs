// Every right and wrong answer to a kernel exercise, judged by the page and by `first-kernel check`.
import assert from "node:assert/strict";
import { test } from "node:test";
import { parse } from "smol-toml";
import { kernelExercises, openBook, source } from "./book.mjs";
import { command, openEngine, PLAIN_PAGE } from "./engine.mjs";

const visit = openBook();
const EXERCISES = kernelExercises();
const ANSWERS = parse(source("tests/exercises/answers.toml")).answer;

/** The solution, and the answers that answers.toml makes of it. */
function answersTo({ name, file }) {
  const solution = source(`exercises/solutions/${file}`);
  const answers = [{ label: "the solution", text: solution }];
  for (const { replace, reason } of ANSWERS.filter((answer) => answer.to === name)) {
    let text = solution;
    for (const [old, replacement] of replace) {
      assert(text.includes(old), `the solution to ${name} has no ${old}`);
      text = text.replace(old, () => replacement);
    }
    answers.push({ label: JSON.stringify(replace), text, reason });
  }
  return answers;
}

async function judgeBothWays(call, { name, file }, text) {
  const [inPage, marks] = await Promise.all([
    call("judge", { exercise: name, source: text }),
    command(["check", name, "--json", "--file"], file, text),
  ]);
  assert.equal(inPage.type, "judgement", inPage.message);
  return [inPage, marks.exercises[0]];
}

test("the page has the command's exercises and hints", () =>
  visit(PLAIN_PAGE, {}, async (page) => {
    const call = await openEngine(page);
    const expected = EXERCISES.map(({ name, file, chapter, title, hints }) => {
      return { name, file, chapter, title, hints, original: source(`exercises/originals/${file}`) };
    });
    assert.deepEqual(await call("exercises"), expected);
  }));

test("an untouched exercise fails in the command's very words, with no compiler", () =>
  visit(PLAIN_PAGE, {}, async (page) => {
    const call = await openEngine(page);
    for (const exercise of EXERCISES) {
      const original = source(`exercises/originals/${exercise.file}`);
      const [inPage, byCommand] = await judgeBothWays(call, exercise, original);
      assert.deepEqual(inPage.failure, byCommand.failure);
      assert.equal(inPage.solved, false);
    }
    assert.equal((await call("compiler")).isLoaded, false);
  }),
);

test("every answer gets the command's verdict", (t) =>
  visit(PLAIN_PAGE, {}, async (page) => {
    const call = await openEngine(page);
    for (const exercise of EXERCISES) {
      await t.test(exercise.name, async () => {
        const verdicts = { inPage: {}, byCommand: {} };
        for (const { label, text, reason } of answersTo(exercise)) {
          const [inPage, byCommand] = await judgeBothWays(call, exercise, text);
          assert.equal(byCommand.failure?.reason, reason, label);
          verdicts.inPage[label] = gist(inPage);
          verdicts.byCommand[label] = gist(byCommand);
        }
        assert.deepEqual(verdicts.inPage, verdicts.byCommand);
      });
    }
  }),
);

/** The command may show a compile error in NVRTC's words, and the two builds of clang are of different dates. */
function gist({ solved, failure, warnings = [] }) {
  return { solved, reason: failure?.reason, case: failure?.case, line: failure?.line, warnings: warnings.length };
}
