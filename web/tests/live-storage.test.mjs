// A reader's work is not lost. The edits here are to comments, so no test waits for the compiler.
import assert from "node:assert/strict";
import { test } from "node:test";
import { combined } from "../live/ui/versions.js";
import { downloadedBy, openBook } from "./book.mjs";
import { cellOf, press, retype, run, textOf } from "./cells.mjs";

const visit = openBook();
const KEY = "first-kernel:add kernels/vector_add.cu vector_add";
const OWN = "playground examples/add.cu";

async function annotate(cell, words) {
  await press(cell, "Edit");
  await retype(cell, "one thread for each element", words);
}

function stored(page, key) {
  return page.evaluate((name) => localStorage.getItem(name), key);
}

async function exportFrom(within, page) {
  const { text } = await downloadedBy(page, () => press(within, "Export my work"));
  return text;
}

async function importInto(page, text) {
  const outcome = page.locator(".live-work .note");
  await outcome.evaluate((node) => node.replaceChildren());
  const file = { name: "work.json", mimeType: "application/json", buffer: Buffer.from(text) };
  await page.locator(".live-work input").setInputFiles(file);
  await outcome.getByText(/./).waitFor();
  return outcome.innerText();
}

test("an edit and a launch survive a reload, and Reset can be undone", () =>
  visit("add.html", {}, async (page) => {
    const cell = await cellOf(page);
    await annotate(cell, "my own words");
    await cell.getByRole("textbox", { name: "Launch" }).fill("vector_add<<<1, 1>>>([1], [2], output(1), 1)");
    assert.equal(JSON.parse(await stored(page, KEY)).format, 1);

    await page.reload();
    assert.match(await textOf(cell), /my own words/);
    assert.match((await run(cell)).text, /sum 3\.0/);
    await press(cell, "Reset");
    assert.doesNotMatch(await textOf(cell), /my own words/);
    assert.equal(await stored(page, KEY), null);
    await press(cell, "Undo reset");
    await page.reload();
    assert.match(await textOf(cell), /my own words/);
  }));

test("two tabs show each other's edits, and neither undoes the other's", () =>
  visit("add.html", {}, async (page) => {
    const other = await page.context().newPage();
    await other.goto(page.url());
    await annotate(await cellOf(other, 1), "from the second tab");
    await page.bringToFront();
    await annotate(await cellOf(page, 0), "from the first tab");
    for (const tab of [page, other]) {
      await tab.bringToFront();
      await (await cellOf(tab, 0)).getByText("from the first tab").waitFor();
      await (await cellOf(tab, 1)).getByText("from the second tab").waitFor();
    }
    await retype(await cellOf(other, 0), "first tab", "first tab, and the second");
    await page.bringToFront();
    await (await cellOf(page, 0)).getByText("first tab, and the second").waitFor();
  }));

test("when storage is full, the cell says so, still runs, and can export the edit", () =>
  visit("add.html", {}, async (page) => {
    await page.evaluate(() => {
      for (let size = 1 << 22; size >= 1; size /= 2) {
        try {
          localStorage.setItem(`filler ${size}`, "x".repeat(size));
        } catch {
          // A smaller piece may still fit.
        }
      }
    });
    const cell = await cellOf(page);
    await annotate(cell, "my own words");
    assert.match(await cell.getByRole("alert").innerText(), /refuses to store/);
    assert.equal((await run(cell)).tone, "right");
    assert.match(await exportFrom(cell, page), /my own words/);
  }));

test("with storage switched off, the playground works and says so", () => {
  const refuse = () =>
    Object.defineProperty(window, "localStorage", {
      get() {
        throw new DOMException("Access is denied.", "SecurityError");
      },
    });
  return visit("playground.html", { alone: true, before: (page) => page.addInitScript(refuse) }, async (page) => {
    const cell = await cellOf(page);
    await retype(cell, "[100; 10]", "[7; 10]");
    assert.match(await cell.getByRole("alert").innerText(), /refuses to store/);
    assert.match((await run(cell)).text, /sum 115\.0/);
  });
});

for (const entry of ['{"format":2,"files":["from the future"]}', '{"format":1,"sour', '{"format":1,"source":5}']) {
  test(`the stored entry ${entry} is reported and kept`, () =>
    visit("add.html", {}, async (page) => {
      await page.evaluate(([key, text]) => localStorage.setItem(key, text), [KEY, entry]);
      await page.reload();
      const cell = await cellOf(page);
      assert.match(await cell.getByRole("alert").innerText(), /damaged, or is from a newer version/);
      await annotate(cell, "my own words");
      await page.goto(new URL("playground.html", page.url()).href);
      const { unreadable } = JSON.parse(await exportFrom(page, page));
      assert.deepEqual(Object.values(unreadable), [entry]);
    }));
}

test("exported work can be imported elsewhere, with a BOM and CRLF too", async () => {
  let exported;
  await visit("playground.html", {}, async (page) => {
    await retype(await cellOf(page), "[100; 10]", "[7; 10]");
    exported = await exportFrom(page, page);
  });
  await visit("playground.html", {}, async (page) => {
    const cell = await cellOf(page);
    assert.equal(await importInto(page, `\ufeff${exported.replaceAll("\n", "\r\n")}`), "Imported.");
    assert.match(await textOf(cell), /\[7; 10\]/);
  });
});

test("an import keeps both edits, and a bad file changes nothing", () =>
  visit("playground.html", {}, async (page) => {
    const cell = await cellOf(page);
    await retype(cell, "[100; 10]", "[7; 10]");
    const work = { [OWN]: { source: "// theirs" }, "exercise guard": { solved: true } };
    for (const [file, message] of [
      ["not JSON", /not a file of exported work/],
      [JSON.stringify({ format: 2, work }), /newer version/],
      [JSON.stringify({ format: 1, work: { ...work, last: { source: 5 } } }), /damaged/],
    ]) {
      assert.match(await importInto(page, file), message);
      assert.equal(await stored(page, "first-kernel:exercise guard"), null);
    }

        const unreadable = { "some cell": "{damaged" };
    assert.match(await importInto(page, JSON.stringify({ format: 1, work, unreadable })), /offers both/);
    assert.match(await textOf(cell), /\[7; 10\]/);
    assert.equal(JSON.parse(await stored(page, "first-kernel:exercise guard")).solved, true);
    assert.deepEqual(Object.values(JSON.parse(await exportFrom(page, page)).unreadable), ["{damaged"]);

    await press(cell, "Open it");
    assert.equal(await textOf(cell), "// theirs");
    await page.reload();
    await press(cell, "Open it");
    assert.match(await textOf(cell), /\[7; 10\]/);
    page.once("dialog", (dialog) => dialog.accept());
    await press(cell, "Discard it");
    assert.doesNotMatch(await exportFrom(page, page), /theirs/);
  }));

test("combining work loses no code, and a mark stays with its answer", () => {
  const states = [{}, { source: "a" }, { source: "b", launch: "l" }, { solved: true, passed: "c", source: "d" }, { solved: true, passed: "e", others: [{ source: "f" }] }];
  const codeOf = (work) => [work.source, work.passed, ...(work.others ?? []).map(({ source }) => source)].filter(Boolean);
  for (const own of states) {
    for (const theirs of states) {
      const work = combined(own, theirs);
      assert.deepEqual(new Set(codeOf(work)), new Set([...codeOf(own), ...codeOf(theirs)]));
      assert.equal(work.passed, own.passed ?? theirs.passed);
      assert.deepEqual(combined(work, theirs), work);
    }
  }
});

test("a refused save is tried again, and undoes nothing that another tab has saved", () =>
  visit("exercises.html", {}, async (page) => {
    const key = "first-kernel:exercise guard";
    await page.evaluate(() => {
      window.setItem = Storage.prototype.setItem;
      Storage.prototype.setItem = () => {
        throw new DOMException("Full.", "QuotaExceededError");
      };
    });
    await press(page.locator("#solve-guard"), "Hint");
    const other = await page.context().newPage();
    await other.goto(page.url());
    await other.evaluate((name) => localStorage.setItem(name, '{"format":1,"source":"// other tab"}'), key);
    await page.bringToFront();
    await page.evaluate(() => void (Storage.prototype.setItem = window.setItem));
    await page.waitForFunction((name) => localStorage.getItem(name).includes("hints"), key);
    assert.deepEqual(JSON.parse(await stored(page, key)), { format: 1, source: "// other tab", hints: 1 });
  }));

test("on Safari an edited cell warns of the seven days, and every cell downloads its edit", () => {
  const userAgent = "Mozilla/5.0 (Macintosh) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.0 Safari/605.1.15";
  return visit("add.html", { userAgent }, async (page) => {
    const cell = await cellOf(page);
    await annotate(cell, "my own words");
    assert.match(await cell.getByRole("alert").innerText(), /seven days.*Export my work/s);
    const { name, text } = await downloadedBy(page, () => press(cell, "Download"));
    assert.equal(name, "vector_add.cu");
    assert.match(text, /my own words.*\/\/ launch: vector_add/s);
  });
});
