// One script for both workers: the page starts one for the simulator, and one for clang.
import { compile, startClang } from "./engine/in-clang-worker.js";
import { ask } from "./engine/in-simulator-worker.js";

/** @type {Record<string, (message: any) => Promise<unknown>>} */
const TASKS = { ask, startClang, compile };

self.addEventListener("message", async ({ data }) => {
  try {
    self.postMessage({ value: await TASKS[data.task](data.message) });
  } catch (error) {
    self.postMessage({ error: String(error) });
  }
});
