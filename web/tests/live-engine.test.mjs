// The engine of the live book, held to `first-kernel run` and to engine.d.ts.
import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { openBook, source } from "./book.mjs";
import { command, kernelsIn, openEngine, PLAIN_PAGE } from "./engine.mjs";

const visit = openBook();
const ADD = source("kernels/vector_add.cu");
const SMALL = "vector_add<<<3, 4>>>(counting(10), [0.1; 10], output(10), 10)";
const LONG = "vector_add<<<200000, 256>>>(zeros(1), zeros(1), zeros(1), 0)";

function launching(text, ...launches) {
  return { file: "k.cu", source: text + launches.map((launch) => `\n// launch: ${launch}`).join("") };
}

function withEngine(check, options = {}) {
  return visit(PLAIN_PAGE, options, async (page) => check(await openEngine(page), page));
}

/** The page's result has all that the command's has, to the letter and the bit. */
async function assertAsTheCommand(call, request) {
  const [inPage, byCommand] = await Promise.all([
    call("run", request),
    command(["run", "--json", "--profile"], request.file, request.source),
  ]);
  assert.equal(inPage.compilation?.by, "shipped", `${request.file}: ${inPage.message}`);
  assert.deepEqual([inPage.verdict, inPage.error], [byCommand.verdict, byCommand.error]);
  assert.deepEqual(inPage.launches.map(wordsOf), byCommand.launches.map(wordsOf));
  for (const [place, buffer] of byCommand.buffers.entries()) {
    assert.deepEqual({ ...inPage.buffers[place], ...buffer }, inPage.buffers[place]);
  }
  for (const [place, { kernel, lines, advice, ...counts }] of (byCommand.profile?.kernels ?? []).entries()) {
    const profile = inPage.profiles[place];
    assert.deepEqual([profile.kernel, profile.counts], [kernel, counts]);
    assert.deepEqual(profile.advice, advice.map(({ kind, line, help }) => ({ kind, line, help })));
    assert(profile.rows.length > 0 && lines.length > 0);
  }
  return inPage;
}

function wordsOf({ line, text, printed, findings, warnings }) {
  return { line, text, printed, remarks: [...findings, ...warnings].map(({ kind, message }) => [kind, message]) };
}

test("each of the book's files with launch lines gives the command's results", () =>
  withEngine(async (call) => {
    const files = (await kernelsIn("kernels")).filter((file) => source(file).includes("// launch:"));
    assert(files.length >= 5);
    for (const file of files) await assertAsTheCommand(call, { file: path.basename(file), source: source(file) });
  }),
);

test("mistakes are told in the command's words, on the lines where the code now is", () =>
  withEngine(async (call) => {
    const moved = `\ufeff// One.\n\n// Two.\n${source("kernels/no_guard.cu")}`.replaceAll("\n", "\r\n");
    const { launches } = await assertAsTheCommand(call, launching(moved, SMALL));
    assert.deepEqual(launches[0].findings[0].sites.map((site) => site.line), [8]);
    assert.equal(launches[0].picture.grids.at(-1).marks.at(-1), "...........X");
    for (const launch of [
      SMALL,
      SMALL.replace("3, 4", "2, 4"),
      SMALL.replace("counting", "output"),
      SMALL.replace("3, 4", "1, 2000"),
      SMALL.replace("3, 4", "1000000, 1024"),
      SMALL.replace("counting(10)", "zeros(1e8)"),
      // Too large for WebAssembly's `usize`.
      SMALL.replace("counting(10)", "zeros((1 << 32) + 10)"),
      SMALL.replace("counting(10)", "zeros(1 << 16, 1 << 16)"),
      SMALL.replace("3, 4", "3, 4, 4_000_000_000"),
      SMALL.replace("counting(10)", "nullptr"),
      "vector_add<<<1, 1>>>()",
    ]) {
      await assertAsTheCommand(call, launching(ADD, launch));
    }
  }),
);

test("only blank lines and plain comments may change before the compiler is needed", () =>
  withEngine(async (call) => {
    assert.equal(await call("needsCompiler", `// Mine.\n\n${ADD}`), false);
    for (const edit of [ADD.replace("+ b[i]", "- b[i]"), ADD.replace("    if", "    // Joined: \\\n    if"), ""]) {
      assert.equal(await call("needsCompiler", edit), true, edit);
    }
  }));

test("a buffer may be passed twice, and one with rows has an image", () =>
  withEngine(async (call) => {
    const { buffers } = await call("run", launching(ADD, "vector_add<<<1, 4>>>(a = counting(2, 2), a, output(2, 2), 3)"));
    assert.deepEqual(buffers.map((buffer) => buffer.isChanged), [false, true]);
    assert.deepEqual(buffers[1].values, [0, 2, 4, null]);
    assert.deepEqual([...buffers[1].image.rgba], [0, 0, 0, 255, 128, 128, 128, 255, 255, 255, 255, 255, 0, 0, 0, 0]);
  }));

test("Stop, a newer job and a source that is too big each leave an engine that works", () =>
  withEngine(async (call, page) => {
    const kinds = await page.evaluate(
      async ([long, small]) => {
        const stopSoon = ({ stage }) => stage === "running" && setTimeout(() => window.engine.stop(), 100);
        const stopped = await window.engine.run(long, stopSoon);
        const replaced = window.engine.run(long);
        const newer = await window.engine.run(small);
        return [stopped.kind, (await replaced).kind, newer.verdict];
      },
      [launching(ADD, LONG), launching(ADD, SMALL)],
    );
    assert.deepEqual(kinds, ["stopped", "stopped", "clean"]);
    assert.equal((await call("run", launching("é".repeat(1 << 19), SMALL))).kind, "too-big");
    assert.equal((await call("run", launching(`// Half a pair: \ud83d\n${ADD}`, SMALL))).verdict, "clean");
  }));

test("a launch that takes too long is ended, with the command that has no such limit", () =>
  withEngine(async (call, page) => {
    await page.clock.install();
    await call("run", launching(ADD, SMALL));
    await page.evaluate((long) => void (window.result = window.engine.run(long)), launching(ADD, LONG));
    await page.clock.fastForward(61_000);
    const { kind, command } = await page.evaluate(() => window.result);
    assert.deepEqual([kind, command], ["too-slow", "first-kernel run k.cu"]);
  }, { alone: true }));

test("a run says that a file did not arrive, and the next one fetches it", () =>
  visit(PLAIN_PAGE, { expected: /Failed to load|MIME type|Unexpected token|data is corrupted/ }, async (page) => {
    for (const file of ["sources.json.packed", "engine.wasm", "worker.js", "ptx/*"]) {
      const call = await openEngine(page);
      for (const fail of [(route) => route.abort(), (route) => route.fulfill({ body: "<p>Log in first" })]) {
        await page.context().route(`**/live/${file}`, fail);
        assert.equal((await call("run", launching(ADD, SMALL))).kind, "download-failed", file);
        await page.context().unroute(`**/live/${file}`);
      }
      assert.equal((await call("run", launching(ADD, SMALL))).verdict, "clean", file);
    }
  }));

test("the compiler: a cut download, progress, Stop, and kernels that only an edit can make", (t) =>
  withEngine(
    async (call, page) => {
      const edited = launching(ADD.replace("+ b[i]", "* 2"), SMALL);
      const run = async (text, ...launches) => call("run", launching(text, ...launches));

      await t.test("a cut download is tried again, and its progress rises to the size that was told", async () => {
        await page.route("**/llvm.core.wasm.packed", (route) => route.fulfill({ body: "cut" }), { times: 1 });
        assert.equal((await call("run", edited)).kind, "download-failed");
        const [steps, { buffers }] = await page.evaluate(async (request) => {
          const steps = [];
          return [steps, await window.engine.run(request, (step) => steps.push(step))];
        }, edited);
        const loaded = steps.filter((step) => step.stage === "downloading").map((step) => step.loaded);
        assert.deepEqual(loaded, loaded.toSorted((a, b) => a - b));
        assert.deepEqual(await call("compiler"), { bytes: loaded.at(-1), isLoaded: true });
        assert.deepEqual(buffers.at(-1).values.slice(0, 3), [0, 2, 4]);
      });

      await t.test("Stop while it compiles costs no second download", async () => {
        await page.route("**/*.packed", (route) => route.abort());
        const { kind } = await page.evaluate((request) => {
          const stopSoon = ({ stage }) => stage === "compiling" && queueMicrotask(() => window.engine.stop());
          return window.engine.run(request, stopSoon);
        }, edited);
        assert.equal(kind, "stopped");
        assert.equal((await call("run", edited)).verdict, "clean");
      });

      await t.test("an error has its line, and what the page lacks has the command", async () => {
        const wrong = await run("__global__ void k() {\n  int i = j;\n}", "k<<<1, 1>>>()");
        assert.deepEqual([wrong.verdict, wrong.compilation.diagnostics[0].line], ["mistake", 2]);
        const lacking = await run("#include <cub/cub.cuh>\n__global__ void k() {}", "k<<<1, 1>>>()");
        assert.deepEqual([lacking.kind, lacking.command], ["not-available", "first-kernel run k.cu"]);
      });

      await t.test("a template's instances share a variable from launch to launch", async () => {
        const text = "__device__ int total;\ntemplate <int N> __global__ void k(int* out) { *out = total += N; }";
        const { buffers } = await run(text, "k<3><<<1, 1>>>(output(1))", "k<4><<<1, 1>>>(output(1))");
        assert.deepEqual(buffers.map((buffer) => buffer.values), [[3], [7]]);
      });

      await t.test("code that is too deep for clang is refused, and the next source compiles", async () => {
        const deep = await run(`__global__ void k(int* out) { *out = ${"- ".repeat(100_000)}1; }`, "k<<<1, 1>>>(zeros(1))");
        assert.notEqual(deep.verdict, "clean");
        assert.equal((await call("run", edited)).verdict, "clean");
      });

      await t.test("the checking build gives the command's findings", async () => {
        const files = await kernelsIn("tests/run/kernels/checking");
        assert(files.length >= 5);
        const found = ({ verdict, launches }) => [verdict, launches.flatMap(({ findings }) => findings.map(({ kind }) => kind))];
        for (const file of files.filter((name) => !/#include <c(ub|uda\/)|test env/.test(source(name)))) {
          const request = { file: "k.cu", source: source(file) };
          const [inPage, byCommand] = await Promise.all([call("run", request), command(["run", "--json"], "k.cu", request.source)]);
          assert.deepEqual(found(inPage), found(byCommand), file);
        }
      });

      await t.test("running out of memory is told as that", async () => {
        const text = "__device__ int s[511 << 20];\n__global__ void k(int* out) { s[out[0]] = 1; }";
        assert.equal((await run(text, "k<<<1, 1>>>(zeros(1))")).kind, "out-of-memory");
      });

      await t.test("an offset of 4 GiB does not wrap round into its buffer", async () => {
        const text = "__global__ void k(int* out, long long i) { out[i] = 1; }";
        const { launches, buffers } = await run(text, "k<<<1, 1>>>(zeros(4), 1 << 30)");
        assert.match(launches[0].findings[0].message, /1073741824/);
        assert.deepEqual(buffers[0].values, [0, 0, 0, 0]);
      });
    },
    { expected: /Failed to load/ },
  ));
