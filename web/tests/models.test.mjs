// The frame of the figures that can be played, and chapter 3's two models.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNoSidewaysScroll, leaveAndGoBack, openBook, PHONE, THEMES } from "./book.mjs";
import { assertLegible } from "./colour.mjs";

const visit = openBook();
const PAGE = "how-a-gpu-works.html";
const STILL = { reducedMotion: "reduce" };

function modelOf(page, name) {
  const frame = page.locator(`.player-${name}`);
  return {
    frame,
    button: (label) => frame.getByRole("button", { name: label }),
    slider: (label) => frame.getByRole("slider", { name: label }),
    summary: () => frame.locator(".summary").textContent(),
    readout: () => frame.locator(".readout").textContent(),
    async set(settings) {
      for (const [label, value] of Object.entries(settings)) await this.slider(label).fill(`${value}`);
    },
  };
}

test("blocks take the steps that the chapter says", () =>
  visit(PAGE, {}, async (page) => {
    const model = modelOf(page, "blocks");
    for (const [Blocks, SMs, steps] of [[24, 3, 18], [24, 6, 11], [2, 3, 6], [2, 6, 6], [12, 6, 6], [13, 6, 9]]) {
      await model.set({ Blocks, SMs });
      assert.equal(await model.summary(), `A launch of ${Blocks} blocks on ${SMs} SMs takes ${steps} steps.`);
    }
  }));

test("each block waits, stays in one place on an SM, and finishes, and no two overlap", () =>
  visit(PAGE, { ...PHONE, ...STILL }, async (page) => {
    const model = modelOf(page, "blocks");
    const histories = Array.from({ length: 24 }, () => new Set());
    for (let step = 0; step <= 18; step++) {
      const places = await model.frame.locator(".token").evaluateAll((tokens) =>
        tokens.map((token) => `${token.dataset.area} ${token.offsetLeft} ${token.offsetTop}`),
      );
      assert.equal(new Set(places).size, 24);
      assert(places.filter((place) => place.startsWith("running")).length <= 6);
      places.forEach((place, block) => histories[block].add(place));
      if (step < 18) await model.button("Step").tap();
    }
    for (const history of histories) {
      assert.deepEqual([...history].map((place) => place.split(" ")[0]), ["waiting", "running", "finished"]);
    }
    assert.match(await model.readout(), /every block has finished/);
  }));

test("warps fill the SM at the numbers that the chapter says", () =>
  visit(PAGE, {}, async (page) => {
    const model = modelOf(page, "warps");
    assert.equal(await model.summary(), "With 2 warps, the SM is busy for 16 of 48 cycles (33%).");
    for (const [Instructions, enough] of [[1, 11], [2, 6], [5, 3]]) {
      await model.set({ Instructions, Warps: enough - 1 });
      assert.doesNotMatch(await model.summary(), /100%/);
      await model.set({ Warps: enough });
      assert.match(await model.summary(), /100%/);
      assert.equal(await model.frame.locator(".track .running").count(), 48);
    }
  }));

test("a model plays only when asked, pauses, and stops at its end", () =>
  visit(PAGE, { alone: true, before: (page) => page.clock.install() }, async (page) => {
    const model = modelOf(page, "blocks");
    await page.clock.runFor(5000);
    assert.match(await model.readout(), /^Step 0:/);
    await model.button("Play").click();
    await page.clock.runFor(1500);
    await model.button("Pause").click();
    const paused = await model.readout();
    assert.match(paused, /6 running/);
    await page.clock.runFor(5000);
    assert.equal(await model.readout(), paused);
    await model.button("Play").click();
    await page.clock.runFor(20_000);
    assert.match(await model.readout(), /^Step 18:/);
    await model.button("Play").click();
    assert.doesNotMatch(await model.readout(), /^Step 18:/);
  }));

test("the keyboard works every control, and does not turn the page", () =>
  visit(PAGE, {}, async (page) => {
    const model = modelOf(page, "warps");
    await model.slider("Warps").press("ArrowLeft");
    assert.match(await model.summary(), /^With 1 warp,/);
    await model.slider("Time").press("Home");
    await model.slider("Time").press("ArrowRight");
    assert.equal(await model.readout(), "Cycle 1: warp 0 runs, with 0 warps stalled and 0 ready.");
    for (const key of ["Shift+Tab", "Enter", "Space", "ArrowRight"]) await page.keyboard.press(key);
    assert.equal(await model.readout(), "Cycle 3: every warp is stalled, so the SM is idle.");
    for (const key of ["Shift+Tab", "Enter"]) await page.keyboard.press(key);
    assert.match(await model.readout(), /^Cycle 2:/);
    assert(page.url().endsWith(PAGE));
  }));

test("the settings and the picture agree after Back", () =>
  visit(PAGE, {}, async (page) => {
    const model = modelOf(page, "warps");
    await model.set({ Warps: 5 });
    await leaveAndGoBack(page);
    assert.equal(await model.slider("Warps").inputValue(), "5");
    assert.match(await model.summary(), /^With 5 warps/);
  }));

for (const [reducedMotion, glides] of [["reduce", false], ["no-preference", true]]) {
  test(`reduced motion, ${reducedMotion}: blocks ${glides ? "glide" : "jump"}`, () =>
    visit(PAGE, { reducedMotion }, async (page) => {
      const moving = await page.$eval(".player-blocks", (frame) => {
        frame.querySelector(".to-step").click();
        return frame.getAnimations({ subtree: true }).length;
      });
      assert.equal(moving > 0, glides);
    }));
}

for (const theme of THEMES) {
  test(`the ${theme} theme: both models are labelled, legible, and fit a phone at their largest`, () =>
    visit(PAGE, { ...PHONE, ...STILL, theme }, async (page) => {
      for (const [name, settings] of [["blocks", { SMs: 6, Time: 5 }], ["warps", { Warps: 12 }]]) {
        const model = modelOf(page, name);
        await model.set(settings);
        assert.match(await model.frame.locator(".label").innerText(), /^Model/);
        await assertLegible(model.frame);
        assert(await model.frame.evaluate((frame) => frame.scrollWidth <= frame.clientWidth));
      }
      await assertNoSidewaysScroll(page);
    }));
}

test("paper shows the drawings in place of the models", () =>
  visit(PAGE, {}, async (page) => {
    assert.equal(await page.locator("figure.model svg:visible").count(), 0);
    await page.emulateMedia({ media: "print" });
    assert.equal(await page.locator("figure.model svg:visible").count(), 2);
    assert.equal(await page.locator(".player:visible").count(), 0);
  }));

test("so does a browser without scripts", () =>
  visit(PAGE, { javaScriptEnabled: false }, async (page) => {
    assert.equal(await page.locator("figure.model svg:visible").count(), 2);
  }));
