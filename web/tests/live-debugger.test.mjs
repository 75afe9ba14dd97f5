// The debugger and dropped photos, as a reader uses them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { inEveryTheme, openBook, PHONE } from "./book.mjs";
import { cellOf, PATIENCE, press, replaceAll, run, verdictOf } from "./cells.mjs";
import { assertLegible } from "./colour.mjs";

const visit = openBook();

const NEIGHBOURS = `__global__ void shift(int* out) {
    __shared__ int s[64];
    int t = threadIdx.x;
    s[t] = 10 * t;
    __syncthreads();
    if (t % 2 == 0) {
        int next = s[t + 1];
        out[blockIdx.x * 32 + t / 2] = next;
    }
}
// launch: shift<<<3, 64>>>(output(96))`;

async function debug(cell) {
  await press(cell, "Debug");
  await cell.locator('.debugger[aria-busy="false"] table').waitFor(PATIENCE);
}

async function debugInPlayground(page, source) {
  const cell = await cellOf(page);
  await replaceAll(cell, source);
  await debug(cell);
  return cell;
}

/** Waits until the caption says this. */
function says(cell, text) {
  return cell.locator(".caption", { hasText: text }).waitFor(PATIENCE);
}

function row(cell, name) {
  return cell.locator(`.lanes tr:has(th:text-is("${name}")) td`).allTextContents();
}

test("it steps both ways, and shows divergence, barriers and memory", () =>
  visit("playground.html", {}, async (page) => {
    const cell = await debugInPlayground(page, NEIGHBOURS);
    await says(cell, "All 32 lanes run line 3");
    assert.deepEqual(await row(cell, "t"), []);
    for (let steps = 0; steps < 3; steps++) await page.keyboard.press("ArrowRight");
    await says(cell, "Warp 0 waits at the barrier on line 5");
    assert.deepEqual(await cell.locator(".warps button").allTextContents(), ["0 waits at line 5", "1 not started"]);
    assert.deepEqual((await cell.locator(".is-shared button").allTextContents()).slice(30, 34), ["300", "310", "?", "?"]);

    await press(cell, "Run to line 8");
    await says(cell, "16 of its lanes are inactive");
    assert.deepEqual((await row(cell, "next")).slice(0, 4), ["10", "", "30", ""]);
    assert.equal(await cell.locator(".lanes th.is-inactive").count(), 16);
    await press(cell, "Back");
    assert.deepEqual(await row(cell, "next"), []);

    await cell.getByRole("button", { name: "out[90] is not set" }).click();
    await says(cell, "run line 8");
    assert.deepEqual([await cell.getByLabel("blockIdx.x").inputValue(), await cell.locator(".choosers select").last().inputValue()], ["2", "1"]);
    await press(cell, "Run to line 2");
    await says(cell, "never runs line 2");

    await press(cell, "Debug");
    assert.equal(await cell.locator(".debugger").count(), 0);
    await cell.locator('.box[data-element="0"]').click();
    await says(cell, "run line 8");
  }));

test("it runs to a mistake in the last block, with no compiler, on a phone", () =>
  visit("bounds-guards.html", PHONE, async (page) => {
    const cell = page.locator(".cell.wrong-on-purpose").first();
    await debug(cell);
    await press(cell, "To the mistake");
    await says(cell, /thread \d+ of block [1-9]/);
    assert((await cell.locator(".lanes th.is-wrong").count()) > 0);
    assert.match(await cell.locator(".outside").first().innerText(), /invalid access/);
    assert(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  }));

test("its text can be read in every theme", () =>
  visit("cooperation.html", {}, async (page) => {
    const cell = page.locator('.cell[data-launch^="sum_no_barrier"]');
    await debug(cell);
    await press(cell, "To the mistake");
    await says(cell, "thread");
    // The listing has mdBook's own colours.
    const parts = await cell.locator(".debugger > :is(.controls, .timeline, .caption, .lanes, .warps, .legend), .is-shared").all();
    await inEveryTheme(page, async () => {
      for (const part of parts) await assertLegible(part);
    });
  }));

test("swapping a race's warps changes the answer", () =>
  visit("playground.html", {}, async (page) => {
    const cell = await debugInPlayground(page, "__global__ void k(int* out) {\n    if (threadIdx.x % 32 == 0) out[0] = threadIdx.x;\n}\n// launch: k<<<1, 64>>>(output(1))");
    await press(cell, "Swap the warps");
    await says(cell, "out[0] ends as 0, and not 32");
  }));

test("an exercise is debugged on the case that fails", () =>
  visit("exercises.html", {}, async (page) => {
    const cell = page.locator("#solve-guard");
    await debug(cell);
    assert.match(await cell.locator(".case").innerText(), /vector_add<<<3, 1>>>.*output\(1\), 1\)/);
    await press(cell, "To the mistake");
    await says(cell, "thread 0 of block 1 reads element 1");
  }));

test("a dropped photo is read in colour, and a damaged one is refused", () =>
  visit("playground.html", {}, async (page) => {
    const cell = await cellOf(page);
    await replaceAll(cell, `__global__ void swap(const uchar4* in, uchar4* out) {
    uchar4 p = in[blockIdx.x * blockDim.x + threadIdx.x];
    out[blockIdx.x * blockDim.x + threadIdx.x] = make_uchar4(p.z, p.y, p.x, 255);
}
// launch: swap<<<height("p.png"), width("p.png")>>>(file("p.png"), output(width("p.png"), height("p.png")))`);
    assert.match((await run(cell)).text, /Drop a picture on the cell/);
    const drop = (isDamaged) =>
      cell.evaluate(async (node, isDamaged) => {
        const canvas = new OffscreenCanvas(1024, 40);
        Object.assign(canvas.getContext("2d"), { fillStyle: "rgb(200 100 10)" }).fillRect(0, 0, 1024, 40);
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([isDamaged ? "no picture" : await canvas.convertToBlob()], "<b>cat.png", { type: "image/png" }));
        node.querySelector(".cm-content").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
      }, isDamaged);
    await drop(true);
    await cell.locator(".photo-note", { hasText: "<b>cat.png is damaged" }).waitFor();
    await drop(false);
    await cell.locator(".photo-note", { hasText: "scaled down to 512 × 20 pixels" }).waitFor();
    assert.equal((await verdictOf(cell)).tone, "right");
    const corner = await cell.locator("canvas").last().evaluate((canvas) => [...canvas.getContext("2d").getImageData(0, 0, 1, 1).data]);
    assert.deepEqual(corner, [10, 100, 200, 255]);
  }));
