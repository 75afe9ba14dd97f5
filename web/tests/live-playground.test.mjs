// playground.html: examples, links and downloads.
import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { assertNoSidewaysScroll, downloadedBy, openBook, PHONE, source } from "./book.mjs";
import { cellOf, editorOf, pictureOf, press, replaceAll, run, textOf, verdictOf } from "./cells.mjs";

const visit = openBook();
const MARKUP = "<img src=x onerror=alert(1)><b>é</b>";
const OWN = `// launch: hello<<<1, 2>>>(output(2))
// ${MARKUP}
__global__ void hello(int* out) {
    printf("${MARKUP} %d\\n", threadIdx.x);
    out[threadIdx.x] = 7;
}`;

function linkTo(text) {
  return `playground.html#source=${gzipSync(text).toString("base64url")}`;
}

test("a kernel of one's own runs, and what it prints stays text", () =>
  visit("playground.html", {}, async (page) => {
    const cell = await cellOf(page);
    await page.getByRole("textbox", { name: "Kernel source" }).fill(OWN);
    await page.getByRole("button", { name: "Run" }).click();
    await verdictOf(cell);
    const result = await page.getByRole("region", { name: "Result" }).innerText();
    assert(result.includes(`${MARKUP} 0\n${MARKUP} 1`), result);

    await replaceAll(cell, `#error ${MARKUP}\n${OWN}`);
    assert((await run(cell)).text.includes(MARKUP));
    await replaceAll(cell, OWN.replace(/.*\n/, ""));
    assert.match((await run(cell)).text, /\/\/ launch: hello<<</);
    assert.equal(await cell.locator("img:not(.cm-widgetBuffer), b").count(), 0);
  }));

test("every example runs on a phone, and keeps its own edits", () =>
  visit("playground.html", PHONE, async (page) => {
    const cell = await cellOf(page);
    await replaceAll(cell, OWN);
    const menu = page.getByRole("combobox", { name: "Start from" });
    const titles = await menu.locator("option").allTextContents();
    assert.equal(titles.length, source("book/playground.md").split("<li ").length - 1);
    for (const label of titles.slice(1)) {
      await menu.selectOption({ label });
      const { tone, text } = await run(cell);
      assert.equal(tone, label.includes("to fix") ? "wrong" : "right", text);
      await assertNoSidewaysScroll(page);
      if (label.includes("Mandelbrot")) assert((await cell.locator("canvas").evaluate(countColours)) > 10);
    }
    await menu.selectOption({ index: 0 });
    assert.equal(await textOf(cell), OWN);
  }));

test("a link carries the source, does not run it, and leaves the reader's own kernel alone", () =>
  visit("playground.html", {}, async (page) => {
    const cell = await cellOf(page);
    await replaceAll(cell, OWN);
    await press(cell, "Share");
    const link = await cell.getByRole("textbox", { name: "Link" }).inputValue();
    await replaceAll(cell, "// mine");

    const other = await page.context().newPage();
    const requests = [];
    other.on("request", (request) => requests.push(request.url()));
    await other.goto(link);
    const shared = await cellOf(other);
    assert.equal(await textOf(shared), OWN);
    assert.match((await verdictOf(shared)).text, /only when you press Run/);
    await other.waitForLoadState("networkidle");
    assert.deepEqual(requests.filter((url) => /wasm|worker/.test(url)), []);

    await replaceAll(shared, "// an edit of theirs");
    assert.equal(await textOf(cell), "// mine");
    await page.reload();
    assert.equal(await textOf(cell), "// an edit of theirs");
    await press(cell, "Reset");
    assert.equal(await textOf(cell), OWN);
  }));

for (const [name, address] of [
  ["cut short", linkTo(OWN).slice(0, -6)],
  ["not a kernel at all", "playground.html#source=%%%"],
  ["over 1 MiB", linkTo(" ".repeat(2 << 20))],
]) {
  test(`a link that is ${name} gives a message, and an editor`, () =>
    visit(address, {}, async (page) => {
      const cell = await cellOf(page);
      assert.match((await verdictOf(cell)).text, /link is damaged/);
      assert.equal(await textOf(cell), source("examples/add.cu").trimEnd());
    }));
}

test("Download gives the file as it stands, with its launch line", () =>
  visit(linkTo(`\ufeff${OWN.replaceAll("\n", "\r\n")}`), {}, async (page) => {
    const cell = await cellOf(page);
    await editorOf(cell).waitFor();
    const file = await downloadedBy(page, () => press(cell, "Download"));
    assert.deepEqual(file, { name: "kernel.cu", text: `${OWN}\n` });
  }));

/** Runs in the page. */
function countColours(canvas) {
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return new Set(new Uint32Array(data.buffer)).size;
}

test("a shared kernel outlasts an anchor and a reload", () =>
  visit(linkTo("// From a friend."), {}, async (page) => {
    await page.getByText("// From a friend.").waitFor();
    await page.locator("main h1 a").click();
    await page.waitForFunction(() => history.state !== null);
    await page.reload();
    assert.equal(await textOf(await cellOf(page)), "// From a friend.");
  }));

test("a picture can be moved, and no mark or summary shows a backtick", () =>
  visit("playground.html", {}, async (page) => {
    const cell = await cellOf(page);
    const launch = "// launch: vector_add<<<4, 256>>>(counting(1003), counting(1003), output(1003), 1003)";
    await replaceAll(cell, `${launch}\n${source("kernels/no_guard.cu")}`);
    await run(cell);
    assert.match((await pictureOf(cell)).join(), /X/);
    assert.doesNotMatch(await cell.locator(".marked").first().getAttribute("data-remark"), /`/);
    const prose = await cell.locator(".result :is(p, summary, caption, .buffer-heading)").allInnerTexts();
    assert.doesNotMatch(prose.join(), /`/);

    await cell.getByLabel("From thread").fill("500");
    await cell.getByLabel("and element").fill("500");
    await press(cell, "Show");
    await cell.locator(".touches thead").getByText("510", { exact: true }).waitFor();
    assert.match((await pictureOf(cell))[0], /^[RW]\.+$/);
  }));
