// Calls the page's engine with no interface round it, and the command that it must agree with.
// FIRST_KERNEL names the command (default target/debug/first-kernel).
import { execFile } from "node:child_process";
import { mkdtemp, readdir, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const COMMAND = path.resolve(ROOT, process.env.FIRST_KERNEL || "target/debug/first-kernel");

/** A page with no live cell. */
export const PLAIN_PAGE = "glossary.html";

/** Gives the page a global `engine`, and returns `call(method, argument)`. */
export async function openEngine(page) {
  await page.evaluate(async () => {
    const { createEngine } = await import(new URL("live/engine.js", location.href).href);
    window.engine = createEngine();
  });
  return (method, argument) => page.evaluate(([name, value]) => window.engine[name](value), [method, argument]);
}

/** What the command prints as JSON, on the simulator. The file's name is its last argument. */
export async function command(words, file, text) {
  const cwd = await mkdtemp(path.join(tmpdir(), "first-kernel-"));
  try {
    await writeFile(path.join(cwd, file), text);
    const options = { cwd, maxBuffer: 1 << 28, env: { ...process.env, FIRST_KERNEL_DEVICE: "sim" } };
    return await new Promise((resolve, reject) => {
      execFile(COMMAND, [...words, file], options, (error, stdout) =>
        stdout.startsWith("{") ? resolve(JSON.parse(stdout)) : reject(error ?? new Error(stdout)),
      );
    });
  } finally {
    await rm(cwd, { recursive: true });
  }
}

export async function kernelsIn(folder) {
  const names = await readdir(path.join(ROOT, folder), { recursive: true });
  return names.filter((name) => name.endsWith(".cu")).map((name) => `${folder}/${name}`);
}
