// A worker that does one task at a time, and is ended if that is stopped or takes too long.
import { crashed, downloadFailed, tooSlow } from "./problems.js";

/** @typedef {{ name: string, seconds: number, signal?: AbortSignal }} Limits */

export class Helper {
  isEnded = false;
  #worker;

  /** @param {URL} script */
  constructor(script) {
    this.#worker = new Worker(script, { type: "module" });
    // It may fail to load before it has a task.
    this.#worker.addEventListener("error", () => this.end());
  }

  /**
   * @param {string} task one of those in worker.js
   * @param {object} message
   * @param {Limits} limits
   * @returns {Promise<any>}
   */
  async ask(task, message, { name, seconds, signal }) {
    signal?.throwIfAborted();
    const settled = new AbortController();
    const untilSettled = { signal: settled.signal };
    let timer;
    try {
      return await new Promise((resolve, reject) => {
        const onReply = (/** @type {MessageEvent} */ { data }) =>
          "error" in data ? reject(crashed(data.error)) : resolve(data.value);
        this.#worker.addEventListener("message", onReply, untilSettled);
        this.#worker.addEventListener("error", () => reject(downloadFailed(name)), untilSettled);
        const onStop = () => {
          // At once, so that the job that takes over does not find this worker.
          this.end();
          reject(signal?.reason);
        };
        signal?.addEventListener("abort", onStop, untilSettled);
        timer = setTimeout(() => reject(tooSlow(name, seconds)), seconds * 1000);
        this.#worker.postMessage({ task, message });
      });
    } catch (error) {
      this.end();
      throw error;
    } finally {
      clearTimeout(timer);
      settled.abort();
    }
  }

  end() {
    this.isEnded = true;
    this.#worker.terminate();
  }
}
