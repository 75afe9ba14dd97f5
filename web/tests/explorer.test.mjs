// The launch explorer, used as a reader uses it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNoSidewaysScroll, leaveAndGoBack, openBook, PHONE, THEMES } from "./book.mjs";
import { contrast } from "./colour.mjs";

const visit = openBook();
const VIEWS = ["1-D", "2-D", "access patterns"];

test("1-D: pointing at a thread or an element works out the index", () =>
  explore({}, async (ui) => {
    await ui.says(".summary", "3 blocks of 4: 12 threads for 10 elements, 2 spare.");
    await ui.thread("Thread 1 of block 2").hover();
    await ui.says(".formula", "i 9 = = blockIdx.x 2 * * blockDim.x 4 + + threadIdx.x 1");
    await ui.says(".stage .box.chosen", "9");
    await ui.thread("Thread 2 of block 2").hover();
    await ui.says(".verdict", "Thread 2 of block 2 is spare: the guard sends it home.");
    await ui.find(".stage .box").nth(5).hover();
    await ui.says(".verdict", "Thread 1 of block 1 writes element 5.");
    await ui.control("slider", "Block size").fill("5");
    await ui.says(".verdict", "Thread 0 of block 1 writes element 5.");
  }));

test("1-D: each mistake is drawn, and put into words", () =>
  explore({}, async (ui) => {
    await ui.control("checkbox", "Guard").uncheck();
    await ui.says(".stage .box.overrun", "10", "11");
    await ui.says(".summary strong", "✗ 2 writes past the end.");
    await ui.control("radio", "down").check();
    await ui.says(".stage .box.missed", "8", "9");
    await ui.says(".summary strong", "✗ 2 elements never written.");
    await ui.control("slider", "Elements").fill("3");
    await ui.says(".readout", "No thread runs.");
  }));

test("1-D: the keyboard reaches everything, and does not turn the page", () =>
  explore({}, async (ui, page) => {
    await ui.control("radio", "1-D").focus();
    await ui.press("Tab", "ArrowLeft", "Tab", "ArrowRight", "Tab", "Tab", "ArrowLeft");
    await ui.press("Tab", "Space", "Tab", "Tab", "End");
    await ui.says(".summary", "4 blocks of 3: 12 threads for 11 elements. ✗ 1 write past the end.");
    await ui.says(".verdict", "Thread 2 of block 3 writes element 11, past the end of the buffer.");
    await ui.press("Home", "ArrowLeft", "ArrowRight", "ArrowRight", "ArrowRight");
    await ui.says(".verdict", "Thread 0 of block 1 writes element 3.");
    assert.equal(await ui.find(":focus").getAttribute("aria-label"), "Thread 0 of block 1");
    await ui.press("Tab");
    assert.equal(await ui.find(":focus").count(), 0, "one Tab leaves the threads");
    assert.match(page.url(), /indexing\.html$/);
  }));

test("1-D: the book's own launch is folded around the edge of the buffer", () =>
  explore({}, async (ui) => {
    await ui.type({ Elements: "1003", "Block size": "256" });
    await ui.says(".summary", "4 blocks of 256: 1,024 threads for 1,003 elements, 21 spare.");
    await ui.says(".group > .label", "block 0", "block 3");
    await ui.says(".fold.blocks", "2 more blocks write elements 256 to 767");
    await ui.says(".seat .fold", "253 more", "233 more", "19 spare");
    await ui.says(".stage .pill.spare", "235", "255");
    await ui.says(".last-element .box", "1002");

    await ui.thread("Thread 255 of block 0").click();
    await ui.press("ArrowRight", "ArrowRight");
    await ui.says(".verdict", "Thread 234 of block 3 writes element 1002.");
    await ui.control("checkbox", "Guard").uncheck();
    await ui.says(".stage .box.overrun", "1003", "1023");
    await ui.says(".seat .fold.overrun", "19 overrun");
    await ui.control("radio", "down").check();
    await ui.says(".summary strong", "✗ 235 elements never written.");
    await ui.says(".unowned .column", "768", "233 missed", "1002");
  }));

test("a million may be written in any of the usual ways", () =>
  explore({}, async (ui) => {
    for (const million of ["1000000", "1,000,000", "1_000_000", "1e6", " 1 000 000 ", "0.1E7"]) {
      await ui.type({ Elements: "7" });
      await ui.type({ Elements: million });
      await ui.says(".summary", "250,000 blocks of 4: 1,000,000 threads for 1,000,000 elements.");
    }
    await ui.control("slider", "Elements").press("ArrowLeft");
    assert.equal(await ui.control("textbox", "Elements").inputValue(), "100,000");
  }));

test("a bad number is explained, and loses neither the picture nor what was typed", () =>
  explore({}, async (ui) => {
    const notWhole = "✗ Type a whole number, such as 256, 1,000 or 1e3. Still showing 1,003.";
    const cases = [
      ["Elements", "1000001", "✗ The most is 1,000,000. Still showing 1,003."],
      ["Elements", "1e999", "✗ The most is 1,000,000. Still showing 1,003."],
      ["Elements", "0", "✗ The least is 1. Still showing 1,003."],
      ["Elements", "-4", "✗ The least is 1. Still showing 1,003."],
      ...["", "ten", "2.5", "1.000", "1,5", "0x10", "<b>7</b>"].map((text) => ["Elements", text, notWhole]),
      ["Block size", "1025", "✗ The most is 1,024. Still showing 256."],
    ];
    for (const [name, text, complaint] of cases) {
      await ui.type({ Elements: "1003", "Block size": "256" });
      await ui.says(".complaint:not(:empty)");
      await ui.control("textbox", name).clear();
      await ui.control("textbox", name).pressSequentially(text);
      await ui.press("Enter");
      await ui.says(".complaint:not(:empty)", complaint);
      await ui.says(".summary", "4 blocks of 256: 1,024 threads for 1,003 elements, 21 spare.");
      assert.equal(await ui.find("[aria-invalid=true]").inputValue(), text);
    }
  }));

test("2-D: a large image is folded along both sides", () =>
  explore({}, async (ui) => {
    await ui.control("radio", "2-D").check();
    await ui.type({ Width: "1003", Height: "997", "Block width": "16", "Block height": "16" });
    await ui.says(".summary", "63 × 63 blocks of 16 × 16: 1,016,064 threads for 999,991 elements, 16,073 spare.");
    await ui.says(".tiles > .fold:has-text('+')", "+61", "+61");
    await ui.thread("Thread (10, 4) of block (62, 62)").click();
    await ui.says(".stage .box.chosen", "999990");
    await ui.press("ArrowUp", "ArrowUp");
    await ui.says(".verdict", "Thread (10, 15) of block (62, 0) writes element 16047.");
    await ui.control("checkbox", "Guard").uncheck();
    await ui.thread("Thread (11, 0) of block (62, 0)").hover();
    await ui.says(".stage .box.raced.chosen", "1003");
  }));

test("2-D: a shape that CUDA refuses runs no thread", () =>
  explore({}, async (ui) => {
    await ui.control("radio", "2-D").check();
    await ui.type({ "Block width": "64", "Block height": "32" });
    await ui.says(".summary strong:first-of-type", "✗ CUDA refuses a block of more than 1,024 threads.");
    await ui.says(".readout", "No thread runs.");
    await ui.type({ Height: "1e6", "Block height": "1" });
    await ui.says(".summary strong:first-of-type", "✗ CUDA refuses a grid more than 65,535 blocks high.");
  }));

for (const [view, sizes] of [
  ["1-D", { Elements: "1e6", "Block size": "1" }],
  ["1-D", { Elements: "1e6", "Block size": "1024" }],
  ["2-D", { Width: "1000", Height: "1000", "Block width": "1", "Block height": "1" }],
  ["2-D", { Width: "1e6", Height: "1e6", "Block width": "31", "Block height": "33" }],
  ["2-D", { Width: "1", Height: "60000", "Block width": "1024", "Block height": "1" }],
]) {
  test(`${view} stays small, quick and legible on a phone: ${Object.values(sizes).join(", ")}`, () =>
    explore(PHONE, async (ui, page) => {
      await ui.control("radio", view).check();
      await ui.type(sizes);
      const milliseconds = await ui.control("checkbox", "Guard").evaluate((guard) => {
        const start = performance.now();
        guard.click();
        guard.getBoundingClientRect();
        return performance.now() - start;
      });
      assert(milliseconds < 500, `a redraw took ${milliseconds} ms`);
      assert((await ui.find(".stage .fold").count()) > 0);
      assert((await ui.find(".stage *").count()) < 500);
      assert.deepEqual(await ui.find(".explorer *").evaluateAll(illegible), []);
      await assertNoSidewaysScroll(page);
    }));
}

for (const view of VIEWS) {
  test(`${view}: after Back, the controls and the picture are as they were left`, () =>
    explore({}, async (ui, page) => {
      const held = () => ui.find("input").evaluateAll((inputs) => inputs.map((i) => [i.value, i.checked]));
            await ui.control("slider", "Elements").fill("30");
      await ui.control("checkbox", "Guard").uncheck();
      await ui.control("radio", view).check();
      const left = [await held(), await ui.find(".summary").innerText()];
      await leaveAndGoBack(page);
      assert.deepEqual([await held(), await ui.find(".summary").innerText()], left);
      await ui.control("radio", "1-D").check();
      assert.match(await ui.find(".summary").innerText(), /for 30 elements/);
}));
}

test("2-D: by mouse and by keyboard", () =>
  explore({}, async (ui) => {
    await ui.control("radio", "1-D").press("ArrowRight");
    await ui.says(".summary", "3 × 2 blocks of 4 × 4: 96 threads for 60 elements, 36 spare.");
    await ui.thread("Thread (1, 3) of block (2, 0)").click();
    await ui.says(".stage .box.chosen", "39");
    await ui.press("ArrowDown", "ArrowLeft");
    await ui.says(".verdict", "Thread (0, 0) of block (2, 1) writes element 48.");
    await ui.says(".formula .term:first-child", "x 8", "y 4", "i 48");
    await ui.control("checkbox", "Guard").uncheck();
    await ui.thread("Thread (2, 0) of block (2, 0)").hover();
    await ui.says(".stage .box.raced.chosen", "10");
  }));

test("access patterns: sectors are counted, by mouse and by keyboard", () =>
  explore({}, async (ui) => {
    await ui.control("radio", "access patterns").check();
    await ui.says(".summary", "4 sectors: 128 bytes moved, 128 used (100%).");
    await ui.control("radio", "strided").check();
    await ui.says(".summary", "8 sectors: 256 bytes moved, 128 used (50%).");
    await ui.press("Tab", "End");
    await ui.says(".summary", "32 sectors: 1024 bytes moved, 128 used (13%).");
    assert.equal(await ui.find(".sector.moved").count(), 32);
    await ui.thread("Thread 3").hover();
    await ui.says(".verdict", "Thread 3 reads element 48, in sector 6.");
    await ui.control("radio", "grid-stride").check();
    await ui.press("Tab", "ArrowRight", "Tab", "ArrowRight");
    await ui.says(".verdict", "Thread 4 reads element 68, in sector 8.");
  }));

for (const [attributes, summary] of [
  ["", "3 blocks of 4: 12 threads for 10 elements, 2 spare."],
  ['data-elements="100" data-block-size="50"', "2 blocks of 50: 100 threads for 100 elements."],
  [
    'data-elements="1,003" data-block-size="256"',
    "4 blocks of 256: 1,024 threads for 1,003 elements, 21 spare.",
  ],
  ['data-guard="false"', "3 blocks of 4: 12 threads for 10 elements. ✗ 2 writes past the end."],
  ['data-rounding="down"', "2 blocks of 4: 8 threads for 10 elements. ✗ 2 elements never written."],
  [
    'data-mode="2d" data-elements="6" data-height="3" data-block-size="3"',
    "2 × 1 blocks of 3 × 3: 18 threads for 18 elements.",
  ],
  ['data-mode="access"', "4 sectors: 128 bytes moved, 128 used (100%)."],
  [
    'data-mode="4d" data-elements="many" data-block-size="0" data-rounding="off"',
    "3 blocks of 4: 12 threads for 10 elements, 2 spare.",
  ],
]) {
  const edit = (html) => html.replace(/(?<=<figure class="launch-explorer")[^>]*/, ` ${attributes}`);
  test(`a figure starts from its attributes: ${attributes || "none"}`, () =>
    explore({ edit }, (ui) => ui.says(".summary", summary)));
}

test("a phone: a tap picks a thread, and the largest launches fit", () =>
  explore(PHONE, async (ui, page) => {
    await ui.thread("Thread 3 of block 0").tap();
    await ui.says(".verdict", "Thread 3 of block 0 writes element 3.");
    for (const view of VIEWS) {
      await ui.control("radio", view).tap();
      if (view === "access patterns") await ui.control("radio", "strided").tap();
      for (const slider of await ui.find("[type=range]:visible").all()) await slider.press("End");
      await assertNoSidewaysScroll(page);
      assert.deepEqual(await ui.find(".explorer *").evaluateAll(illegible), []);
      assert(await ui.find(".explorer").evaluate((node) => node.scrollWidth <= node.clientWidth));
    }
  }));

for (const theme of THEMES) {
  test(`the ${theme} theme: marks are legible, and differ by more than colour`, () =>
    explore({ theme }, async (ui, page) => {
      assert.equal(await page.locator(`html.${theme}`).count(), 1);
      await ui.control("radio", "2-D").check();
      const marks = await ui.find(".key .pill, .key .box").evaluateAll(looks);
      await ui.control("checkbox", "Guard").uncheck();
      marks.push(...(await ui.find(".key :is(.overrun, .raced)").evaluateAll(looks)));
      await ui.control("radio", "down").check();
      marks.push(...(await ui.find(".key .missed").evaluateAll(looks)));

      assert.equal(new Set(marks.map(({ shape }) => shape)).size, 6);
      for (const { text, border, paper } of marks) {
        assert(contrast(text, paper) >= 4.5, `text of ${text} on ${paper}`);
        assert(contrast(border, paper) >= 3, `a border of ${border} on ${paper}`);
      }
    }));
}

test("print shows the drawing in place of the explorer", () =>
  explore({}, async (ui, page) => {
    assert.deepEqual(await ui.showing(), [".explorer", "figcaption"]);
    await page.emulateMedia({ media: "print" });
    assert.deepEqual(await ui.showing(), ["svg", "figcaption"]);
  }));

test("with scripts off, the drawing stays", () =>
  explore({ javaScriptEnabled: false }, async (ui) =>
    assert.deepEqual(await ui.showing(), ["svg", "figcaption"]),
  ));

test("it works from file://", () =>
  explore({ fromDisk: true }, async (ui) => {
    await ui.thread("Thread 0 of block 2").hover();
    await ui.says(".verdict", "Thread 0 of block 2 writes element 8.");
  }));

/** Runs `check` on chapter 2's explorer: ten elements, in blocks of four. */
function explore(options, check) {
  return visit("indexing.html", options, (page) => {
    const figure = page.locator(".launch-explorer");
    const ui = {
      find: (selector) => figure.locator(selector),
      control: (role, name) => figure.getByRole(role, { name, exact: true }),
      async type(sizes) {
        for (const [name, text] of Object.entries(sizes)) {
          await ui.control("textbox", name).fill(text);
          await page.keyboard.press("Enter");
        }
      },
      thread: (name) => ui.control("button", name),
      async press(...keys) {
        for (const key of keys) await page.keyboard.press(key);
      },
      async says(selector, ...expected) {
        const texts = await ui.find(selector).allTextContents();
        const tidied = texts.map((text) => text.replace(/\s+/g, " ").trim());
        assert.deepEqual(tidied, expected);
      },
      async showing() {
        const parts = [".explorer", "svg", "figcaption"];
        const visible = await Promise.all(parts.map((part) => ui.find(part).isVisible()));
        return parts.filter((_, index) => visible[index]);
      },
    };
    return check(ui, page);
  });
}

/** Runs in the page: the labels that are too small, or that spill from their shapes. */
function illegible(nodes) {
  const labels = nodes.filter((node) => node.checkVisibility() && node.textContent.trim());
  const isSmall = (node) => parseFloat(getComputedStyle(node).fontSize) < 11;
  const spills = (node) => node.matches(".pill, .box, .fold") && node.scrollWidth > node.clientWidth;
  return labels.filter((node) => isSmall(node) || spills(node)).map((node) => node.outerHTML);
}

/** Runs in the page. */
function looks(nodes) {
  const paper = getComputedStyle(document.documentElement).backgroundColor;
  return nodes.map((node) => {
    const style = getComputedStyle(node);
    const shape = [style.borderRadius, style.borderStyle, style.backgroundImage !== "none"].join();
    return { shape, text: style.color, border: style.borderColor, paper };
  });
}
