// The simulator's worker, from the page's side.
import { download, once } from "./downloads.js";
import { Helper } from "./helper.js";
import { downloadFailed } from "./problems.js";

const NAME = "The simulator";
const SECONDS = 60;

export class Simulator {
  #site;
  /** @type {Helper | null} */
  #helper = null;

  #module = once(async () => {
    const file = await download(new URL("engine.wasm", this.#site), NAME);
    try {
      return await WebAssembly.compile(await file.arrayBuffer());
    } catch (error) {
      throw error instanceof WebAssembly.CompileError ? downloadFailed(NAME) : error;
    }
  });

  /** @param {URL} site */
  constructor(site) {
    this.#site = site;
  }

  /** Starts the worker too, so that both are fetched side by side. */
  load() {
    this.#liveHelper();
    return this.#module();
  }

  /**
   * @param {object} request as in crates/web-engine/src/lib.rs
   * @param {AbortSignal} signal
   */
  async ask(request, signal) {
    const module = await this.#module();
    return this.#liveHelper().ask("ask", { module, request }, { name: NAME, seconds: SECONDS, signal });
  }

  #liveHelper() {
    if (!this.#helper || this.#helper.isEnded) this.#helper = new Helper(new URL("worker.js", this.#site));
    return this.#helper;
  }
}
