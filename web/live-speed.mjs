// The live book's targets, in headless Chromium: cargo xtask live-speed
// The server is on loopback and compresses nothing, and every page starts with an empty cache.
import { statSync } from "node:fs";
import { cpus } from "node:os";
import { test } from "node:test";
import { chapters, openBook, source, unfoldAll } from "./tests/book.mjs";
import { cellOf, PATIENCE, press, replaceAll } from "./tests/cells.mjs";

const visit = openBook();
const visitWithEmptyCache = (file, check) => visit(file, { alone: true }, check);
const REPEATS = 5;
const MILLION_THREADS = "// launch: vector_add<<<3907, 256>>>(random(1e6), random(1e6), output(1e6), 1e6)";
const PAGES = chapters()
  .map(({ file, markdown }) => ({ file, cells: markdown.match(/class="live[ "]/g)?.length ?? 0 }))
  .filter(({ cells }) => cells > 0);
/** The live book's share of what every page loads. */
const ALWAYS_LOADED = ["theme/live.js", "theme/live.css"];

function report(label, figure, unit, target) {
  const verdict = target === undefined ? "" : `${figure <= target ? "meets" : "MISSES"} ${target} ${unit}`;
  console.log(`${label.padEnd(58)}${figure.toFixed(unit === "s" ? 2 : 1).padStart(7)} ${unit.padEnd(4)}${verdict}`);
  if (figure > target) process.exitCode = 1;
}

function median(figures) {
  return figures.toSorted((a, b) => a - b)[figures.length >> 1];
}

async function kilobytesBeforeUse(file) {
  let bytes = ALWAYS_LOADED.reduce((sum, name) => sum + statSync(name).size, 0);
  await visitWithEmptyCache(file, async (page) => {
    await page.locator(".cell .action").first().waitFor({ state: "attached" });
    await page.waitForLoadState("networkidle");
    const entries = await page.evaluate(() => performance.getEntriesByType("resource").map((entry) => entry.toJSON()));
    for (const entry of entries.filter(({ name }) => name.includes("/live/"))) bytes += entry.decodedBodySize;
  });
  return bytes / 1000;
}

/** From the click until the frame that shows the verdict. */
async function secondsToAnswer(cell) {
  const { tone, text, seconds } = await cell.evaluate(async (node) => {
    const frame = () => new Promise(requestAnimationFrame);
    const start = performance.now();
    node.querySelector(".action").click();
    let result = null;
    while (!result) {
      await frame();
      result = node.querySelector('.result[data-tone]:not([data-tone="busy"])');
    }
    return { tone: result.dataset.tone, text: result.innerText, seconds: (performance.now() - start) / 1000 };
  });
  if (tone !== "right" && !/Buffers/.test(text)) throw new Error(`it did not run: ${text}`);
  return seconds;
}

/** Each edit differs in its code, and so takes the compiler. The first also loads it. */
async function secondsForEdits(cell, text) {
  const times = [];
  for (let edit = 0; edit <= REPEATS; edit++) {
    await replaceAll(cell, `${text}\nconstexpr int edit_${edit} = 0;\n`);
    times.push(await secondsToAnswer(cell));
  }
  return { first: times[0], usual: median(times.slice(1)) };
}

function secondsToGoToBlock(cell, block) {
  return cell.locator(".debugger").evaluate(async (node, value) => {
    const start = performance.now();
    Object.assign(node.querySelector(".choosers input"), { value }).dispatchEvent(new Event("change"));
    while (node.ariaBusy === "true") await new Promise(requestAnimationFrame);
    return (performance.now() - start) / 1000;
  }, block);
}

/** From each click until its frame has been drawn. */
function millisecondsForSteps(cell, count) {
  return cell.locator(".debugger .action").evaluate(async (step, count) => {
    const times = [];
    while (times.length < count) {
      const start = performance.now();
      step.click();
      await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
      times.push(performance.now() - start);
    }
    return times;
  }, count);
}

test("the live book's weight and speed", async () => {
  console.log(`${cpus().length} cores of ${cpus()[0].model}\n`);
  const weights = [];
  for (const { file } of PAGES) weights.push(await kilobytesBeforeUse(file));
  report("the heaviest chapter, before a cell is used", Math.max(...weights), "KB", 50);
  report("the exercises' page, likewise", await kilobytesBeforeUse("exercises.html"), "KB", 50);

  const firsts = [];
  for (let repeat = 0; repeat < REPEATS; repeat++) {
    await visitWithEmptyCache("add.html", async (page) => firsts.push(await secondsToAnswer(await cellOf(page))));
  }
  report("the book's first Run, with its downloads", median(firsts), "s", 0.5);

  const runs = [];
  for (const { file, cells } of PAGES) {
    await visitWithEmptyCache(file, async (page) => {
      await unfoldAll(page);
      for (let index = 0; index < cells; index++) {
        runs.push({ name: `${file}, cell ${index + 1}`, seconds: await secondsToAnswer(await cellOf(page, index)) });
      }
    });
  }
  report(`the median of all ${runs.length} cells, unedited`, median(runs.map((run) => run.seconds)), "s", 0.5);
  runs.sort((a, b) => b.seconds - a.seconds);
  for (const { name, seconds } of runs.filter((run, place) => place === 0 || run.seconds > 0.5)) {
    report(`  slowest: ${name}`, seconds, "s", 0.5);
  }

  await visitWithEmptyCache("add.html", async (page) => {
    const cell = await cellOf(page);
    await press(cell, "Edit");
    const { first, usual } = await secondsForEdits(cell, source("kernels/vector_add.cu"));
    report("the first edit, which loads the compiler", first, "s");
    report("an edit of vector_add.cu", usual, "s", 2);
  });
  await visitWithEmptyCache("playground.html", async (page) => {
    const { usual } = await secondsForEdits(await cellOf(page), source("kernels/sum.cu"));
    report("an edit of sum.cu, with all its launches", usual, "s", 2);
  });
  await visitWithEmptyCache("playground.html", async (page) => {
    const cell = await cellOf(page);
    await replaceAll(cell, `${source("kernels/vector_add.cu")}\n${MILLION_THREADS}`);
    await press(cell, "Debug");
    await cell.locator('.debugger[aria-busy="false"] table').waitFor(PATIENCE);
    const jumps = [];
    for (let repeat = 0; repeat < REPEATS; repeat++) {
      await secondsToGoToBlock(cell, 0);
      jumps.push(await secondsToGoToBlock(cell, 3906));
    }
    report("the debugger, to the last block of a million threads", median(jumps), "s", 3);
  });
  await visitWithEmptyCache("matmul.html", async (page) => {
    const cell = page.locator('.cell[data-kernels="matmul_registers"]');
    await press(cell, "Debug");
    await cell.locator('.debugger[aria-busy="false"] table').waitFor(PATIENCE);
    const steps = await millisecondsForSteps(cell, 300);
    report("a step of matmul_registers, the median of 300", median(steps), "ms", 50);
    report("  the slowest", Math.max(...steps), "ms");
  });
  await visitWithEmptyCache("exercises.html", async (page) => {
    const cell = await cellOf(page);
    await press(cell, "Edit");
    const { usual } = await secondsForEdits(cell, source("exercises/solutions/one_sum.cu"));
    report("a check of the first exercise", usual, "s", 2);
  });
});
