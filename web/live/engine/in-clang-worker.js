// Unpacks clang, and runs it.
import { loadClang } from "../clang.js";

/** @type {Awaited<ReturnType<typeof loadClang>>} */
let runClang;

/** @param {{ script: string, modules: Record<string, Blob> }} message Each module is gzipped. */
export async function startClang({ script, modules }) {
  const unpack = async (/** @type {string} */ name) =>
    modules[name].stream().pipeThrough(new DecompressionStream("gzip"));
  runClang = await loadClang(script, unpack);
}

/** @param {import("../clang.js").Job} job */
export function compile(job) {
  return runClang(job);
}
