// The Copy button, pressed on every box in the book.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openBook, source, withoutPrinting } from "./book.mjs";

const visit = openBook();
const CLIPBOARD = { permissions: ["clipboard-read", "clipboard-write"] };

/** On the simulator, a program that measures quotes its recording, with the command. */
const QUOTING = '<pre><code class="language-console">$ outer\n| $ inner\n</code></pre>';

test("every console box gives its command alone", () =>
  visit("print.html", { ...CLIPBOARD, edit: (html) => withoutPrinting(html).replace("</main>", `${QUOTING}</main>`) }, async (page) => {
    const copied = await page.$$eval("pre:has(.language-console)", async (boxes) => {
      const results = [];
      for (const box of boxes) {
        // Each press lays the page out again, which is slow with the whole book on it.
        document.querySelector("main").replaceChildren(box);
        // The button selects the text that it is about to copy.
        let text;
        const note = () => (text = document.activeElement.value);
        document.execCommand = note;
        box.querySelector(".clip-button").click();
        results.push({ shown: box.querySelector("code").textContent, text });
      }
      return results;
    });
    for (const { shown, text } of copied) assert.equal(`$ ${text}`, shown.split("\n")[0]);
    assert(copied.some(({ shown }) => shown.includes("\n| $ ")), "one output quotes a command");
    assert(copied.some(({ text }) => text.startsWith("compute-sanitizer ")));
  }));

test("the command reaches the clipboard, and a listing is still copied whole", () =>
  visit("add.html", CLIPBOARD, async (page) => {
    const [prompted] = source("book/output/vector_add.txt").split("\n");
    const output = page.locator("pre:has(.language-console)", { hasText: prompted }).first();
    assert.equal(`$ ${await copyFrom(output, "Copy the command")}`, prompted);
    const listing = page.locator("pre:has(.language-cpp)").first();
    assert.equal(await copyFrom(listing, "Copy to clipboard"), await listing.locator("code").innerText());
  }));

async function copyFrom(box, name) {
  await box.hover();
  await box.getByRole("button", { name }).click();
  return box.evaluate(() => navigator.clipboard.readText());
}
