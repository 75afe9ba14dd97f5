// Serves the built book on loopback, and opens its pages in headless Chromium.
// BOOK_DIR names the build (default target/book). CHROMIUM names the browser (default: on PATH).
// FIREFOX, the path of an ordinary Firefox, runs a test in that instead. Firefox ESR 153 needs
// playwright-core 1.60: the pinned one sends it a command that it lacks.
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { mkdir, readdir, readFile, rm } from "node:fs/promises";
import { createServer } from "node:http";
import path from "node:path";
import { after, before, test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";
import { parse } from "smol-toml";

export const THEMES = ["light", "rust", "coal", "navy", "ayu"];
export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true };

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const BOOK_DIR = path.resolve(ROOT, process.env.BOOK_DIR || "target/book");
const FIREFOX_DOWNLOADS = path.join(ROOT, "target/firefox-downloads");
// The shell opens a page in two thirds of the time.
const BROWSERS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome.exe"];
// Blocking with `page.route` would send every request through this process twice.
const LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1";
const EMPTY_PAGE = "empty.html";
const TYPES = {
  ".html": "text/html",
  ".css": "text/css",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
};

/**
 * Starts a server and a browser for this test file, and returns `visit(file, options, check)`.
 *
 * `visit` opens a page and runs `check(page)`. It fails on any console error, and on any request
 * for something outside the book, which Chromium blocks. The options are those of Playwright's
 * `newContext`, and: `theme`; `fromDisk`, to use file://; `edit`, which rewrites the page's HTML;
 * `before(page)`, which runs before the page is opened; `expected`, a pattern for errors that it causes.
 *
 * A used tab opens a page in half the time, so tests take turns in one. `alone` gives a test a new
 * one, with an empty cache. It needs that for what `reset` cannot undo: a clock, or an init script.
 */
export function openBook() {
  const server = createServer(serve);
  const idleTabs = new Map();
  let browser;
  before(async () => {
    assert(existsSync(path.join(BOOK_DIR, "index.html")), `no book in ${BOOK_DIR}: build it first`);
    browser = await launchBrowser();
    await once(server.listen(0, "127.0.0.1"), "listening");
  });
  after(async () => {
    await browser?.close();
    server.close();
  });

  return async function visit(file, { theme, fromDisk, alone = fromDisk, edit, before, expected, ...options }, check) {
    const base = fromDisk
      ? `${pathToFileURL(BOOK_DIR)}/`
      : `http://127.0.0.1:${server.address().port}/`;
    const kind = alone ? null : JSON.stringify(options);
    const page = idleTabs.get(kind) ?? (await (await browser.newContext(options)).newPage());
    idleTabs.delete(kind);
    const viewport = page.viewportSize();
    try {
      if (theme) {
        await page.goto(base + EMPTY_PAGE);
        await page.evaluate((name) => localStorage.setItem("mdbook-theme", name), theme);
      }
      const complaints = watch(page, base);
      if (edit) {
        const body = edit(await readFile(path.join(BOOK_DIR, file), "utf8"));
        await page.route(base + file, (route) => route.fulfill({ body, contentType: "text/html" }));
      }
      await before?.(page);
      await page.goto(base + file);
      await check(page);
      assert.deepEqual(complaints.filter((complaint) => !expected?.test(complaint)), []);
      if (alone) return;
      await reset(page, base, viewport);
      idleTabs.set(kind, page);
    } finally {
      if (idleTabs.get(kind) !== page) await page.context().close();
    }
  };
}

/** Undoes what a test did to its tab. */
async function reset(page, base, viewport) {
  const context = page.context();
  for (const other of context.pages()) if (other !== page) await other.close();
  for (const owner of [page, context]) {
    owner.removeAllListeners();
    await owner.unrouteAll();
  }
  // A page may save something as it is left.
  await page.goto(base + EMPTY_PAGE);
  await page.evaluate(() => [localStorage, sessionStorage].forEach((storage) => storage.clear()));
  await page.emulateMedia({ media: null });
  await page.setViewportSize(viewport);
  await page.mouse.move(0, 0);
}

/**
 * One test that opens print.html, with a subtest for each of `checks`, in order. That page takes
 * seconds to load.
 */
export function testWholeBook(visit, name, options, checks) {
  test(name, (t) =>
    visit("print.html", { ...options, edit: withoutPrinting }, async (page) => {
      for (const [title, check] of Object.entries(checks)) await t.test(title, () => check(page));
    }),
  );
}

/** The text of a file, named from the repository's root. */
export function source(file) {
  return readFileSync(path.join(ROOT, file), "utf8");
}

/** Each page in SUMMARY.md: its built file, and its Markdown. */
export function chapters() {
  const links = [...source("book/SUMMARY.md").matchAll(/\]\((.+)\.md\)/g)];
  return links.map(([, name]) => ({ file: `${name}.html`, markdown: source(`book/${name}.md`) }));
}

export async function assertNoSidewaysScroll(page) {
  // mdBook clips the page and scrolls its content, so both need a look.
  const excess = await page.$$eval("html, .content", (nodes) =>
    Math.max(...nodes.map((node) => node.scrollWidth - node.clientWidth)),
  );
  assert.equal(excess, 0, `the page is ${excess} pixels too wide`);
}

/** An `edit` for print.html, which would otherwise open the print dialogue. */
export function withoutPrinting(html) {
  return html.replaceAll("window.print", "Object");
}

/** Chooses each theme in turn from mdBook's menu, which is quicker than loading the page again. */
export async function inEveryTheme(page, check) {
  for (const theme of THEMES) {
    await page.locator(`#mdbook-theme-${theme}`).dispatchEvent("click");
    await page.locator(`html.${theme}`).waitFor();
    await check(theme);
  }
}

export function unfoldAll(page) {
  return page.$$eval("main details", (folds) => folds.forEach((fold) => (fold.open = true)));
}

/** Goes to another page, and comes back to this one loaded afresh. */
export async function leaveAndGoBack(page) {
  await page.goto(new URL("glossary.html", page.url()).href);
  await page.goBack();
  // A browser restores a form's controls just after the page has loaded.
  await page.evaluate(() => new Promise((done) => setTimeout(done, 200)));
}

/** The name and text of the file that `act` makes the page save. */
export async function downloadedBy(page, act) {
  if (!process.env.FIREFOX) {
    const [download] = await Promise.all([page.waitForEvent("download"), act()]);
    return { name: download.suggestedFilename(), text: await readFile(await download.path(), "utf8") };
  }
  // Firefox saves a blob without telling Playwright.
  await rm(FIREFOX_DOWNLOADS, { recursive: true, force: true });
  await mkdir(FIREFOX_DOWNLOADS, { recursive: true });
  await act();
  await pause(3000);
  const [name] = await readdir(FIREFOX_DOWNLOADS);
  return { name, text: await readFile(path.join(FIREFOX_DOWNLOADS, name), "utf8") };
}

function watch(page, base) {
  const complaints = [];
  page.on("pageerror", (error) => complaints.push(`uncaught: ${error.message}`));
  page.on("console", (message) => {
    if (message.type() !== "error") return;
    complaints.push(`console: ${message.text()} (${message.location().url})`);
  });
  page.on("request", (request) => {
    const url = request.url();
    if (!url.startsWith(base) && !url.startsWith("blob:")) complaints.push(`outside the book: ${url}`);
  });
  return complaints;
}

export async function serve(request, response) {
  try {
    // Parsing the URL resolves any "..", so the path stays inside the book.
    const file = path.join(BOOK_DIR, new URL(request.url, "http://127.0.0.1").pathname);
    const body = request.url === `/${EMPTY_PAGE}` ? "" : await readFile(file);
    response.writeHead(200, { "content-type": TYPES[path.extname(file)] ?? "", "cache-control": "max-age=3600" }).end(body);
  } catch {
    response.writeHead(404).end();
  }
}

function launchBrowser() {
  const executablePath = process.env.FIREFOX;
  if (executablePath) return firefox.launch({ channel: "moz-firefox", executablePath, downloadsPath: FIREFOX_DOWNLOADS });
  return chromium.launch({ executablePath: findChromium(), args: [LOOPBACK_ONLY] });
}

function findChromium() {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const candidates = BROWSERS.flatMap((name) => folders.map((folder) => path.join(folder, name)));
  const found = process.env.CHROMIUM || [...candidates, chromium.executablePath()].find(existsSync);
  assert(found, "no Chromium on PATH: install it, or set CHROMIUM to its path");
  return found;
}

export function kernelExercises() {
  const all = parse(source("exercises/exercises.toml")).exercise;
  return all.map((one) => ({ file: `${one.name}.cu`, ...one })).filter(({ file }) => file.endsWith(".cu"));
}
