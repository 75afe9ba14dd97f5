// The break-even calculator, used as a reader uses it, and held to the recorded races.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNoSidewaysScroll, leaveAndGoBack, openBook, PHONE, source, THEMES } from "./book.mjs";

const visit = openBook();

const RECORDINGS = ["resident", "resident_break_even", "resident_pinned", "resident_tracking"];
const RIVALS = ["one core", "all cores"];
/** The chapter promises these: how far out any time may be, and how far nine in ten may be. */
const WORST_FACTOR = 2.5;
const USUAL_FACTOR = 1.5;

/** Round figures, to work out by hand: the copies take 0.11 ms for 10,000 elements, and 1 ms for a million. */
const ROUND = {
  steps: "10 steps",
  size: "1,000,000 elements",
  link: "12 GB/s",
  "gpu-pass": "0.01 ms",
  "gpu-fused-step": "0.0001 ms",
  "one-core-pass": "0.4 ms",
  "one-core-fused-step": "0.01 ms",
  "all-cores-pass": "0.04 ms",
  "all-cores-fused-step": "0.0012 ms",
  "small-size": "10,000 elements",
  "small-copies": "0.11 ms",
  "small-gpu-pass": "0.01 ms",
  "small-gpu-fused-step": "0.00001 ms",
  "small-one-core-pass": "0.002 ms",
  "small-one-core-fused-step": "0.0001 ms",
  "small-all-cores-pass": "0.02 ms",
  "small-all-cores-fused-step": "0.00002 ms",
};
const ROUND_TIMES = ["1.1 ms", "4 ms", "0.4 ms"];
const withRoundFigures = {
  edit(html) {
    for (const [name, value] of Object.entries(ROUND)) {
      html = html.replace(new RegExp(`(data-${name}=")[^"]*`), `$1${value}`);
    }
    return html;
  },
};

test("it starts from the recording, and predicts what the example did", () =>
  calculate({}, async (ui) => {
    assert.equal(number(await ui.field("Elements").inputValue()), recorded("The parts", "size"));
    assert.match(await ui.find(".title").innerText(), /A model, built from one recording \(NVIDIA/);
    for (const way of ["Chained", "Fused"]) {
      await ui.control("radio", way.toLowerCase()).check();
      for (const [index, rival] of RIVALS.entries()) {
        const verdict = await ui.find(".verdicts p").nth(index).innerText();
        const shown = number(verdict.split("break-even is ")[1]);
        const predicted = recorded(way, `predicted against ${rival}`);
        assert.equal(shown, predicted, verdict);
      }
    }
  }));

// The model is built from "The parts" and "Fixed costs" of one recording, and sees no race.
test("it agrees with every recorded race, on the times and on the winner", (context) =>
  calculate({}, async (ui) => {
    const factors = [];
    for (const race of RECORDINGS.flatMap(racesIn)) {
      await ui.type("Elements", race.size);
      await ui.type("Steps per upload", race.steps);
      await ui.type("PCIe speed, GB/s", race.link);
      await ui.control("radio", race.way).check();
      const times = await ui.find(".bars b").allTextContents();
      const verdicts = await ui.find(".verdicts b").allTextContents();

      for (const [who, row] of Object.entries(race.rows)) {
        const shown = times[["GPU", ...RIVALS].indexOf(who)];
        const factor = factorBetween(number(shown), row.value);
        assert(factor <= WORST_FACTOR, `${race.name}: ${who} took ${row.value} ms, not ${shown}`);
        factors.push(factor);
      }
      for (const [index, rival] of RIVALS.entries()) {
        if (!race.rows[rival]) continue;
        const allowed = fairVerdicts(race.rows.GPU, race.rows[rival]);
        assert(allowed.includes(verdicts[index][0]), `${race.name}: ${verdicts[index]}`);
      }
    }
    const close = factors.filter((factor) => factor <= USUAL_FACTOR);
    const summary = `${close.length} of ${factors.length} times are within ${USUAL_FACTOR}`;
    assert(close.length >= 0.9 * factors.length, summary);
    context.diagnostic(`${summary}; the worst factor is ${Math.max(...factors).toFixed(2)}`);
  }));

test("each control changes the answer as the formula says, and Reset undoes them", () =>
  calculate(withRoundFigures, async (ui) => {
    await ui.says(
      ".verdicts p",
      "✓ The GPU beats one core. The break-even is 3 steps.",
      "✗ The GPU loses to all cores. The break-even is 34 steps.",
    );
    await ui.says(".bars b", ...ROUND_TIMES);
    const [copies, , oneCore] = await ui.widths();
    assert(Math.abs(oneCore / copies - 4) < 0.05, "the bars are to scale");

    await ui.type("Steps per upload", "37");
    await ui.says(".bars b", "1.37 ms", "14.8 ms", "1.48 ms");
    await ui.says(".verdicts b", "✓ The GPU beats one core.", "≈ The GPU and all cores are too close to call.");
    await ui.type("PCIe speed, GB/s", "1.5");
    await ui.says(".bars b", "8.37 ms", "14.8 ms", "1.48 ms");
    await ui.control("radio", "fused").check();
    await ui.says(
      ".verdicts p",
      "✗ The GPU loses to one core. The break-even is 809 steps.",
      "✗ The GPU loses to all cores. The break-even is 7,273 steps.",
    );

    await ui.control("button", "Reset").click();
    await ui.says(".bars b", ...ROUND_TIMES);
    assert.equal(await ui.field("PCIe speed, GB/s").inputValue(), "");
  }));

test("fixed costs stay as a job shrinks, and a large job grows in proportion", () =>
  calculate(withRoundFigures, async (ui) => {
    await ui.type("Elements", "3e6");
    await ui.says(".bars b", "3.3 ms", "12 ms", "1.2 ms");
    await ui.type("Elements", "505,000");
    // One core's time grows 200 times as the size grows 100 times: 0.02 ms × 50.5^1.1505.
    await ui.says(".bars b", "0.655 ms", "1.82 ms", "0.3 ms");
    await ui.type("Elements", "1000");
    await ui.says(".bars b", "0.201 ms", "0.002 ms", "0.198 ms");
    assert.match(await ui.find(".verdicts p").first().innerText(), /There is no break-even/);
  }));

test("it takes the reader's own steps and bytes", () =>
  calculate(withRoundFigures, async (ui) => {
    await ui.type("CPU step, ms", "2.5");
    await ui.type("GPU step, ms", "0.5");
    await ui.type("Bytes in", "480,000,000");
    await ui.type("Bytes out", "2.4e8");
    await ui.says(".bars b", "65 ms", "25 ms");
    await ui.says(".verdicts p", "✗ The GPU loses to your CPU. The break-even is 30 steps.");

    await ui.type("Bytes in", "0");
    await ui.type("Bytes out", "0");
    await ui.says(".verdicts p", "✓ The GPU beats your CPU. The break-even is 1 step.");
    await ui.type("CPU step, ms", "");
    await ui.says(".bars b", "5 ms", "4 ms", "0.4 ms");
  }));

test("bad input is explained, and leaves the results alone", () =>
  calculate(withRoundFigures, async (ui) => {
    for (const [name, text, advice] of [
      ["Elements", "2e9", "The most is 1,000,000,000. Still showing 1,000,000."],
      ["Steps per upload", "0", "The least is 1. Still showing 10."],
      ["CPU step, ms", "3 ms", "Type a number with no unit"],
      ["CPU step, ms", "0,250", "Type a number with no unit"],
      ["GPU step, ms", "0", "The least is 0.000000001."],
      ["PCIe speed, GB/s", "1e999", "The most is 1,000."],
      ["Bytes in", "-1", "The least is 0."],
      ["Bytes out", "4.000", "Type a whole number"],
    ]) {
      await ui.type(name, text);
      const complaint = await ui.find(".complaint:not(:empty)").innerText();
      assert(complaint.includes(advice), `${name}, ${text}: ${complaint}`);
      await ui.redraw();
      await ui.says(".bars b", ...ROUND_TIMES);
      await ui.control("button", "Reset").click();
    }
  }));

test("the keyboard works the controls, and does not turn the page", () =>
  calculate(withRoundFigures, async (ui, page) => {
    await ui.control("slider", "Elements").focus();
    await ui.press("ArrowRight", "Tab", "ArrowLeft", "Tab", "ArrowRight", "Tab", "ArrowRight");
    assert.equal(await ui.field("Elements").inputValue(), "2,000,000");
    assert.equal(await ui.field("Steps per upload").inputValue(), "20");
    assert(await ui.control("radio", "fused").isChecked());
    await ui.field("Bytes out").focus();
    await ui.press("Tab", "ArrowRight", "Enter");
    await ui.says(".bars b", ...ROUND_TIMES);
    assert.match(page.url(), /resident\.html$/);
  }));

test("after Back, the controls and the results are as they were left", () =>
  calculate(withRoundFigures, async (ui, page) => {
    await ui.type("Steps per upload", "77");
    await ui.type("CPU step, ms", ".5");
    await ui.control("radio", "fused").check();
    await leaveAndGoBack(page);
    await ui.says(".bars b", "1.01 ms", "38.5 ms");
    assert.equal(await ui.field("Steps per upload").inputValue(), "77");
    assert.equal(await ui.field("CPU step, ms").inputValue(), "0.5");
    assert(await ui.control("radio", "fused").isChecked());
  }));

test("it fits a phone, and makes sense, at both limits of every field", () =>
  calculate(PHONE, async (ui, page) => {
    const limits = {
      Elements: ["1", "1e9"],
      "Steps per upload": ["1", "1e6"],
      "PCIe speed, GB/s": ["1000", "0.01"],
      "Bytes in": ["0", "1e12"],
      "Bytes out": ["0", "1e12"],
      "GPU step, ms": ["1e6", "1e-9"],
      "CPU step, ms": ["1e-9", "1e6"],
    };
    for (const way of ["chained", "fused"]) {
      for (const end of [0, 1]) {
        await ui.control("button", "Reset").tap();
        await ui.control("radio", way).tap();
        for (const [name, ends] of Object.entries(limits)) {
          await ui.type(name, ends[end]);
          await assertNoSidewaysScroll(page);
          assert.doesNotMatch(await ui.find(".calculator").innerText(), /NaN|∞|undefined|Still|-\d/);
        }
      }
    }
  }));

for (const theme of THEMES) {
  test(`${theme}: copies are striped, and work is in the colour of the text`, () =>
    calculate({ theme }, async (ui) => {
      const style = (selector, name) =>
        ui.find(selector).first().evaluate((node, key) => getComputedStyle(node)[key], name);
      assert.match(await style(".copies", "backgroundImage"), /repeating-linear-gradient/);
      assert.equal(await style(".work", "backgroundColor"), await style(".verdicts", "color"));
    }));
}

test("print shows the plot in place of the calculator", () =>
  calculate({}, async (ui, page) => {
    assert.deepEqual(await ui.showing(), [".calculator"]);
    await page.emulateMedia({ media: "print" });
    assert.deepEqual(await ui.showing(), ["svg", ".still"]);
  }));

test("with scripts off, the plot stays", () =>
  calculate({ javaScriptEnabled: false }, async (ui) =>
    assert.deepEqual(await ui.showing(), ["svg", ".still"]),
  ));

test("it works from file://", () =>
  calculate({ fromDisk: true }, async (ui) => assert.equal((await ui.widths()).length, 4)));

/** Runs `check` on chapter 15's calculator. */
function calculate(options, check) {
  return visit("resident.html", options, (page) => {
    const figure = page.locator(".break-even");
    const ui = {
      find: (selector) => figure.locator(selector),
      control: (role, name) => figure.getByRole(role, { name, exact: true }),
      field: (name) => ui.control("textbox", name),
      redraw: () => ui.find("form").dispatchEvent("input"),
      widths: () => ui.find(".track span").evaluateAll((bars) => bars.map((bar) => bar.offsetWidth)),
      async press(...keys) {
        for (const key of keys) await page.keyboard.press(key);
      },
      async type(name, text) {
        await ui.field(name).fill(`${text}`);
        await ui.press("Enter");
      },
      async says(selector, ...expected) {
        assert.deepEqual(await ui.find(selector).allTextContents(), expected);
      },
      async showing() {
        const parts = [".calculator", "svg", ".still"];
        const visible = await Promise.all(parts.map((part) => ui.find(part).isVisible()));
        return parts.filter((_, index) => visible[index]);
      },
    };
    return check(ui, page);
  });
}

function rowsOf(recording) {
  return JSON.parse(source(`book/recorded/${recording}.json`)).rows;
}

function recorded(section, label, recording = "resident_break_even") {
  return rowsOf(recording).find((row) => row.section === section && row.label === label).value;
}

/** Every timed row of a whole job, gathered into races. A row of an unknown kind is an error. */
function racesIn(recording) {
  const isPinned = recording === "resident_pinned";
  const link = isPinned ? recorded("The parts", "speed of the copies", recording) : "";
  const races = new Map();
  for (const row of rowsOf(recording)) {
    const isPart = ["The parts", "Fixed costs"].includes(row.section);
    const isNotOffered = /graph|copying every step/.test(row.label);
    if (row.unit !== "ms" || isPart || isNotOffered) continue;
    const { who, way, size, steps } = jobOf(row, recording);
    const name = `${recording}, ${size} elements, ${steps} steps, ${way}`;
    if (!races.has(name)) races.set(name, { name, way, size, steps, link, rows: {} });
    races.get(name).rows[who] = row;
  }
  assert(races.size > 0, `${recording} has no races`);
  return [...races.values()];
}

function jobOf({ section, label }, recording) {
  const [, who, detail] = label.match(/^(GPU|one core|all cores), (chained|fused|[\d,]+ steps?)$/);
  if (section.endsWith("elements")) {
    const steps = recorded(section, "length of the job", recording);
    return { who, way: detail, size: number(section), steps };
  }
  const size = recorded("The parts", "size", recording);
  return { who, way: section.toLowerCase(), size, steps: number(detail) };
}

/** The marks with which a verdict on these two recorded rows may begin. */
function fairVerdicts(gpu, cpu) {
  const [gpuLow, gpuHigh] = gpu.middle_half;
  const [cpuLow, cpuHigh] = cpu.middle_half;
  // Where the middle halves of their runs overlap, the recording itself names no winner.
  if (gpuLow <= cpuHigh && cpuLow <= gpuHigh) return ["✓", "✗", "≈"];
  const winner = gpu.value < cpu.value ? "✓" : "✗";
  const wasClose = factorBetween(gpu.value, cpu.value) <= USUAL_FACTOR;
  return wasClose ? [winner, "≈"] : [winner];
}

function factorBetween(one, other) {
  return Math.max(one / other, other / one);
}

function number(text) {
  return parseFloat(text.replaceAll(",", ""));
}
