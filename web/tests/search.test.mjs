// The search box, given what a stuck reader types.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openBook, source } from "./book.mjs";

const visit = openBook();

/** A query, a result that it must find, and among how many of the first. */
const QUERIES = [
  ["NaN", "glossary.html#nan", 1],
  ["NaN", "wrong-value.html#hunt-a-nan", 4],
  ["NaN", "error-index.html#nan-in-the-results", 4],
  ["occupancy", "glossary.html#occupancy", 1],
  ["warps", "glossary.html#warp", 1],
  ["FMA", "glossary.html#fused-multiply-add-fma", 1],
  ["cudaErrorIllegalAddress", "error-index.html", 1],
  ["cudaErrorMisalignedAddress", "error-index.html#sticky-codes", 1],
  ["cudaErrorMemoryAllocation", "error-index.html#codes-that-are-not-sticky", 1],
  ["Error: DriverError(CUDA_ERROR_ILLEGAL_ADDRESS, an illegal memory access was encountered)", "error-index.html#sticky-codes", 1],
  ["GPUassert: invalid configuration argument main.cu 41", "error-index.html#codes-that-are-not-sticky", 1],
  ["ILLEGAL_ADDRESS", "error-index.html#sticky-codes", 1],
  ["illegal address", "error-index.html#sticky-codes", 10],
  ["out of memory", "error-index.html#codes-that-are-not-sticky", 1],
  ["not found", "error-index.html#codes-that-are-not-sticky", 5],
  ["syncthreads", "error-index.html#threads-wait-at-different-barriers", 10],
  ["syncthr", "error-index.html#threads-wait-at-different-barriers", 10],
  ["syncthreads branch", "error-index.html#threads-wait-at-different-barriers", 3],
  ["NVGPUCTRPERM", "error-index.html#err_nvgpuctrperm", 1],
  ["wrong at 1003", "error-index.html#right-at-1024-elements-wrong-at-1003", 1],
  ["who goes first", "indexing.html#who-goes-first", 1],
  ["warp", "how-a-gpu-works.html#threads-run-in-warps", 3],
  // Only mdBook's stemmer knows this one.
  ["misspellings", "error-index.html", 10],
];

test("each query leads to its answer", (t) =>
  visit("setup.html", {}, async (page) => {
    for (const [query, wanted, within] of QUERIES) {
      await t.test(`"${query}" leads to ${wanted}`, async () => {
        const found = await search(page, query);
        assert(found.slice(0, within).some((address) => address.startsWith(wanted)), found.join("\n"));
      });
    }
  }));

test("each driver code in the error index is found by its last part", () =>
  visit("setup.html", {}, async (page) => {
    const codes = source("book/error-index.md").match(/(?<=<samp>CUDA_ERROR_)\w+/g);
    assert(codes.length > 10);
    for (const code of codes) {
      const found = await search(page, code);
      assert(found.some((address) => /^error-index.*codes/.test(address)), code);
    }
  }));

test("a result shows the match, from file:// too", () =>
  visit("setup.html", { fromDisk: true }, async (page) => {
    for (const query of ["syncthreads", "ILLEGAL_ADDRESS", "Memcpy"]) {
      await search(page, query);
      const first = page.locator("#mdbook-searchresults .teaser").first();
      const emphasised = await first.locator("em").allTextContents();
      assert.match(emphasised.join(), new RegExp(query, "i"));
    }
  }));

test("a query is only text, and nonsense finds nothing", () =>
  visit("setup.html", {}, async (page) => {
    for (const query of ["zzqx", "(zzqx[*\\", "<zzqx/zzqx>", "(("]) {
      assert.deepEqual(await search(page, query), [], query);
    }
  }));

test("a query in the address is answered, even if the index arrives before the book's scripts", () =>
  visit("setup.html", {}, async (page) => {
    await page.route("**/web/search/main*", async (route) => {
      await page.locator("#mdbook-searchresults-header", { hasText: "No search results" }).waitFor();
      await route.continue();
    });
    await page.goto(`${page.url()}?search=NVGPUCTRPERM`);
    assert((await page.locator("#mdbook-searchresults li").count()) > 0);
    assert.match(page.url(), /search=NVGPUCTRPERM$/);
  }));

/** The pages and anchors that a query finds, best first. */
async function search(page, query) {
  const bar = page.locator("#mdbook-searchbar");
  if (!(await bar.isVisible())) await page.locator("#mdbook-search-toggle").click();
  await bar.fill(query);
  await bar.press("End");
  await page.locator("#mdbook-searchresults-header", { hasText: `'${query}'` }).waitFor();
  return page.$$eval("#mdbook-searchresults a", (links) =>
    links.map((link) => link.pathname.split("/").at(-1) + link.hash),
  );
}
