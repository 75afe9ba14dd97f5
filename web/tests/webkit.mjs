// The live book in WebKitGTK, which has Safari's engine. Playwright cannot drive Debian's build, so
// this speaks WebDriver.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { after, before, test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { serve, source } from "./book.mjs";

const PATIENCE_MS = 180_000;
const book = createServer(serve);
let driver, address;

before(async () => {
  await once(book.listen(0, "127.0.0.1"), "listening");
  const port = await freePort();
  driver = spawn("WebKitWebDriver", [`--port=${port}`, "--host=127.0.0.1"], { stdio: "ignore" });
  address = `http://127.0.0.1:${port}`;
  await until(() => send("GET", "/status").catch(() => null));
  const { sessionId } = await send("POST", "/session", { capabilities: {} });
  address += `/session/${sessionId}`;
});

after(async () => {
  await send("DELETE", "").finally(() => driver.kill());
  book.closeAllConnections();
  book.close();
});

test("a chapter's cell runs with no compiler, and draws its launch", async () => {
  await open("bounds-guards.html");
  const { text } = await run(".cell");
  assert.match(text, /No mistake found|out-of-bounds/);
  assert(await inPage(() => document.querySelectorAll(".touches td").length > 10));
  if (process.env.SCREENSHOT) await writeFile(process.env.SCREENSHOT, await send("GET", "/screenshot"), "base64");
});

test("the playground compiles a kernel of one's own, and names its mistake", async () => {
  await open("playground.html");
  const kernel = '// launch: mine<<<1, 2>>>(output(2))\n__global__ void mine(int* out) { out[threadIdx.x] = 7; printf("é %d\\n", threadIdx.x); }';
  await type(".cell", kernel);
  assert.match((await run(".cell")).text, /é 0\né 1/);
  await type(".cell", kernel.replace("1, 2", "1, 3"));
  assert.match((await run(".cell")).text, /writes element 2 of .?out/);
});

test("an exercise is judged, and stays solved", async () => {
  await open("exercises.html");
  assert.equal((await run("#solve-guard")).tone, "wrong");
  await type("#solve-guard", source("exercises/solutions/guard.cu"));
  assert.match((await run("#solve-guard")).text, /Solved/);
  await open("exercises.html");
  await until(() => inPage(() => document.body.innerText.includes("solved 1 of")));
});

test("the explorer draws its threads", async () => {
  await open("indexing.html");
  await until(() => inPage(() => document.querySelectorAll(".explorer button").length > 3));
});

function open(file) {
  return send("POST", "/url", { url: `http://127.0.0.1:${book.address().port}/${file}` });
}

async function run(cell) {
  await until(() => inPage(pressAction, cell));
  return until(() => inPage(verdictOf, cell));
}

async function type(cell, text) {
  await until(() => inPage(replaceText, cell, text));
}

function pressAction(cell) {
  const button = document.querySelector(`${cell} .action`);
  button?.scrollIntoView();
  button?.click();
  return Boolean(button);
}

function verdictOf(cell) {
  const result = document.querySelector(`${cell} .result[data-tone]:not([data-tone="busy"])`);
  return result && { tone: result.dataset.tone, text: result.innerText };
}

function replaceText(cell, text) {
  const editor = document.querySelector(`${cell} .cm-content`);
  if (!editor) return false;
  editor.focus();
  editor.dispatchEvent(new KeyboardEvent("keydown", { key: "a", ctrlKey: true, bubbles: true }));
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  return true;
}

function inPage(action, ...args) {
  return send("POST", "/execute/sync", { script: `return (${action})(...arguments)`, args });
}

async function until(look) {
  for (const start = Date.now(); Date.now() - start < PATIENCE_MS; await pause(100)) {
    const found = await look();
    if (found) return found;
  }
  assert.fail(`nothing came of ${look}`);
}

async function send(method, path, body) {
  const response = await fetch(address + path, { method, body: body && JSON.stringify(body) });
  const { value } = await response.json();
  assert(response.ok, JSON.stringify(value));
  return value;
}

async function freePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}
