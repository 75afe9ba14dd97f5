// Unpacks clang, and runs it.
import { loadClang } from "../clang.js";
import { unpack } from "./downloads.js";

/** @type {Awaited<ReturnType<typeof loadClang>>} */
let runClang;

/** @param {{ script: string, modules: Record<string, Blob> }} message Each module is gzipped. */
export async function startClang({ script, modules }) {
  runClang = await loadClang(script, async (name) => unpack(modules[name]));
}

/** @param {import("../clang.js").Job} job */
export function compile(job) {
  return runClang(job);
}
