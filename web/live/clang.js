// Runs clang, from the npm package @yowasp/clang, in a worker or in Node.
// crates/clang says what to ask of it, and reads its answer.

/**
 * @typedef {{ arguments: string[], files: [string, string][] }} Job
 * @typedef {{ ir: string, log: string }} Answer  `ir` is empty if the source did not compile.
 * @typedef {import("@yowasp/clang").Tree} Tree
 */

/** The files of the package's `gen` folder that are fetched, besides its script `bundle.js`. */
export const MODULES = ["llvm.core.wasm", "llvm.core2.wasm", "llvm.core3.wasm", "llvm.core4.wasm"];

/**
 * Loads clang. The caller does the fetching, and so can unpack each file and show progress.
 * Node reads the files from beside a `file:` script instead.
 *
 * @param {string | URL} script where the package's `bundle.js` is
 * @param {(name: string) => Promise<BodyInit>} open gives one of `MODULES`, as bytes or as a stream
 * @returns {Promise<(job: Job) => Promise<Answer>>}
 */
export async function loadClang(script, open) {
  const { runLLVM, Exit } = await importWithFetch(script, async (url) => {
    const name = String(url).split("/").pop() ?? "";
    // The only other file is 30 MB of C libraries, which no kernel needs.
    const body = MODULES.includes(name) ? await open(name) : new Uint8Array(0);
    return new Response(body, { headers: { "content-type": "application/wasm" } });
  });
  await runLLVM(undefined, {}, { fetchProgress: () => {} });

  return async (job) => {
    const output = collector();
    const errors = collector();
    try {
      await runLLVM(job.arguments, treeOf(job.files), { stdout: output.write, stderr: errors.write });
    } catch (error) {
      // Anything but an exit is a crash, as when code is nested too deeply for clang's stack.
      const crash = error instanceof Exit ? "" : `error: clang stopped: ${error}\n`;
      return { ir: "", log: errors.text() + crash };
    }
    return { ir: output.text(), log: errors.text() };
  };
}

/**
 * The package has no setting for where its files come from. It keeps the `fetch` that it finds
 * when it is imported, so nothing else may begin a fetch meanwhile.
 *
 * @param {string | URL} script
 * @param {typeof fetch} replacement
 * @returns {Promise<typeof import("@yowasp/clang")>}
 */
async function importWithFetch(script, replacement) {
  const original = globalThis.fetch;
  globalThis.fetch = replacement;
  try {
    return await import(String(script));
  } finally {
    globalThis.fetch = original;
  }
}

function collector() {
  const decoder = new TextDecoder();
  let text = "";
  return {
    /** @param {Uint8Array | null} bytes */
    write(bytes) {
      if (bytes !== null) text += decoder.decode(bytes, { stream: true });
    },
    text: () => text,
  };
}

/**
 * @param {[string, string][]} files
 * @returns {Tree}
 */
function treeOf(files) {
  /** @type {Tree} */
  const root = Object.create(null);
  for (const [path, text] of files) {
    const parts = path.split("/").filter((part) => part !== "");
    const name = parts.pop() ?? "";
    let folder = root;
    for (const part of parts) {
      folder[part] ??= Object.create(null);
      folder = /** @type {Tree} */ (folder[part]);
    }
    folder[name] = text;
  }
  return root;
}
