// Where the live book cannot start, a page keeps its listings and says how to get the live one.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openBook, source } from "./book.mjs";
import { cellOf, lineOn, run } from "./cells.mjs";

const visit = openBook();
const PLACEHOLDER = { body: source("book/live/page.js"), contentType: "text/javascript" };
const PLAIN_BUILD = { before: (page) => page.route("**/live/page.js", (route) => route.fulfill(PLACEHOLDER)) };
const OFFLINE = { before: (page) => page.route("**/live/**", (route) => route.abort()), expected: /console:/ };

for (const [name, file, options] of [
  ["a plain build", "add.html", PLAIN_BUILD],
  ["a plain build", "exercises.html", PLAIN_BUILD],
  ["a plain build", "playground.html", PLAIN_BUILD],
  ["file://", "add.html", { fromDisk: true }],
  ["scripts off", "add.html", { javaScriptEnabled: false }],
]) {
  test(`${name}: ${file} is static, and says how to get the live book`, () =>
    visit(file, options, async (page) => {
      assert.match(await lineOn(page), /cargo xtask book/);
      assert.equal(await page.locator(".cell").count(), 0);
      if (file === "add.html") assert.match(await page.locator(".live").first().innerText(), /__global__ void vector_add/);
    }));
}

test("if the live book's script does not arrive, the page says so", () =>
  visit("add.html", OFFLINE, async (page) => assert.match(await lineOn(page), /could not be downloaded/)));

test("a live page prints its listing and its launch, and no buttons", () =>
  visit("add.html", {}, async (page) => {
    const cell = await cellOf(page);
    await run(cell);
    await page.emulateMedia({ media: "print" });
    assert.equal(await page.locator("main button:visible").count(), 0);
    assert.match(await cell.innerText(), /__global__ void vector_add/);
    assert(await cell.getByRole("textbox", { name: "Launch" }).isVisible());
  }));

for (const [file, mostBytes] of [["cooperation.html", 50_000], ["exercises.html", 50_000], ["glossary.html", 5000]]) {
  test(`${file} loads no more than ${mostBytes} bytes for the live book, uncompressed, until a cell is used`, () =>
    visit(file, {}, async (page) => {
      await page.waitForLoadState("networkidle");
      const loaded = await page.evaluate(() => performance.getEntriesByType("resource").map((entry) => entry.toJSON()));
      const own = loaded.filter(({ name }) => /\/live[-./]/.test(name));
      const bytes = own.reduce((sum, { decodedBodySize }) => sum + decodedBodySize, 0);
      assert(bytes > 0 && bytes <= mostBytes, `${bytes} bytes`);
    }));
}
