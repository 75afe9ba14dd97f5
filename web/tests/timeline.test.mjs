// Chapter 14's model of streams and copies on a timeline.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNoSidewaysScroll, openBook, PHONE, THEMES } from "./book.mjs";
import { assertLegible } from "./colour.mjs";

const visit = openBook();
const PAGE = "faster-transfers.html";

/** Opens the chapter, and runs `check(model, page)`. */
function withModel(options, check) {
  return visit(PAGE, options, (page) => check(page.locator(".player-timeline"), page));
}

/** Sets the controls, and returns the job's time as a multiple of the upload's. */
async function set(model, pieces, streams, kernel = "short") {
  await model.locator("[name=pieces]").fill(`${pieces}`);
  await model.locator("[name=streams]").fill(`${streams}`);
  await model.locator(`[value=${kernel}]`).check();
  return Number((await model.locator(".summary").textContent()).match(/([\d.]+) times/)[1]);
}

/** The bars in each row of a group, with their ends as percentages of the track. */
function rowsOf(model, group) {
  return model.locator(`.${group} .done`).evaluateAll((rows) =>
    rows.map((row) =>
      [...row.children].map(({ textContent, style }) => {
        const start = parseFloat(style.left);
        return { piece: Number(textContent), start, end: start + parseFloat(style.width) };
      }),
    ),
  );
}

test("the model shows what the chapter says of it", () =>
  withModel({}, async (model) => {
    assert.match(await model.locator(".heading").textContent(), /Model/);
    const whole = await set(model, 1, 1);
    assert(whole > 1.5 && whole < 1.6);
    assert.equal(await set(model, 1, 4), whole, "one piece overlaps nothing");
    assert((await set(model, 4, 1)) > whole, "one stream overlaps nothing");
    assert.equal(await set(model, 4, 2), 1.19);
    assert.equal(await set(model, 4, 3), 1.19, "a third stream does not help a short kernel");
    assert((await set(model, 4, 3, "long")) < (await set(model, 4, 2, "long")));
    const eight = await set(model, 8, 2);
    assert(eight < 1.19 && eight < (await set(model, 16, 2)), "the fixed costs catch up");
  }));

test("no stream and no part of the hardware does two things at once", () =>
  withModel({}, async (model) => {
    const follows = (bar, before) => !before || bar.start > before.end - 0.001;
    for (const [pieces, streams, kernel] of [[1, 1], [2, 4], [7, 2], [16, 1], [16, 3, "long"], [5, 4, "long"]]) {
      await set(model, pieces, streams, kernel);
      const hardware = await rowsOf(model, "hardware");
      const queues = await rowsOf(model, "streams");
      assert.deepEqual(hardware.map((row) => row.length), [pieces, pieces, pieces]);
      assert.equal(queues.length, streams);
      assert.equal(queues.flat().length, 3 * pieces);
      for (const row of [...hardware, ...queues]) assert(row.every((bar, i) => follows(bar, row[i - 1])));
      for (const [stream, row] of queues.entries()) assert(row.every(({ piece }) => piece % streams === stream));
      for (const [stage, row] of hardware.entries()) assert(row.every((bar, i) => follows(bar, hardware[stage - 1]?.[i])));
    }
  }));

test("the keyboard sets it, steps it and plays it", () =>
  withModel({}, async (model, page) => {
    const readout = () => model.locator(".readout").textContent();
    await model.locator("[name=pieces]").press("ArrowLeft");
    await page.keyboard.press("Tab");
    await page.keyboard.press("ArrowRight");
    assert.match(await model.locator(".summary").textContent(), /3 pieces on 3 streams/);

    await model.getByRole("slider", { name: "Time" }).press("Home");
    assert.match(await readout(), /Nothing has started/);
    for (let step = 0; step < 13; step++) await model.getByRole("button", { name: "Step" }).press("Enter");
    assert.equal(await readout(), "Stream 1 is uploading piece 1. Stream 0 is downloading piece 0.");

    await model.getByRole("button", { name: "Play" }).press("Space");
    await model.getByText("Finished.").waitFor();
    assert(page.url().endsWith(PAGE));
  }));

test("it fits a phone, and can be read in every theme", async () => {
  for (const theme of THEMES) {
    await withModel({ ...PHONE, theme }, async (model, page) => {
      await assertLegible(model);
      await set(model, 16, 4, "long");
      await assertLegible(model);
      await assertNoSidewaysScroll(page);
    });
  }
});

test("paper gets a drawing of the same schedule", () =>
  withModel({}, async (model, page) => {
    const drawing = page.locator("[data-model=timeline] svg.drawing");
    const bars = [...(await rowsOf(model, "hardware")), ...(await rowsOf(model, "streams"))].flat();
    assert(await drawing.isHidden());
    await page.emulateMedia({ media: "print" });
    assert((await model.isHidden()) && (await drawing.isVisible()));

    const edges = await drawing.locator("rect").evaluateAll((boxes) => boxes.map((box) => box.x.baseVal.value));
    const [left, width] = [92, 540];
    assert.equal(edges.length, bars.length);
    assert(bars.every(({ start }, i) => Math.abs(left + (width * start) / 100 - edges[i]) < 0.1));
  }));
