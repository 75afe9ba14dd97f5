// clang's worker, from the page's side. The download is kept here, so that it outlives a Stop.
import { download, downloadJson, once } from "./downloads.js";
import { Helper } from "./helper.js";
import { downloadFailed } from "./problems.js";

/**
 * @typedef {import("../engine.js").Watch} Watch
 * @typedef {{ script: string, modules: Record<string, string>, bytes: number }} Listing
 *   compiler.json: where the files are, and the size of the modules
 */

const NAME = "The compiler";
const SECONDS_TO_START = 120;
const SECONDS_TO_COMPILE = 30;

export class Compiler {
  isLoaded = false;
  #site;
  /** @type {Set<{ watch: Watch }>} */
  #watchers = new Set();
  /** @type {import("../engine.js").Progress | null} */
  #progress = null;
  /** @type {Record<string, Blob> | null} */
  #modules = null;
  /** @type {Helper | null} */
  #helper = null;
  #started = once(() => this.#start());

  /** @type {() => Promise<Listing>} */
  listing = once(() => downloadJson(new URL("compiler.json", this.#site), NAME));

  /** @param {URL} site */
  constructor(site) {
    this.#site = site;
  }

  /** @param {Watch} watch */
  async load(watch) {
    if (this.#helper?.isEnded) {
      this.#helper = null;
      this.#started = once(() => this.#start());
    }
    const watcher = { watch };
    this.#watchers.add(watcher);
    if (this.#progress) watch(this.#progress);
    try {
      return await this.#started();
    } finally {
      this.#watchers.delete(watcher);
    }
  }

  /**
   * @param {import("../clang.js").Job} job
   * @param {AbortSignal} signal
   * @param {Watch} watch
   * @returns {Promise<import("../clang.js").Answer>}
   */
  async compile(job, signal, watch) {
    const helper = await this.load(watch);
    watch({ stage: "compiling" });
    return helper.ask("compile", job, { name: NAME, seconds: SECONDS_TO_COMPILE, signal });
  }

  async #start() {
    try {
      const listing = await this.listing();
      this.#modules ??= await this.#download(listing);
      this.#tell({ stage: "starting" });
      this.#helper = await this.#startHelper(listing);
      this.isLoaded = true;
      return this.#helper;
    } finally {
      this.#progress = null;
    }
  }

  /** @param {Listing} listing */
  async #download({ modules, bytes: total }) {
    let loaded = 0;
    const count = (/** @type {number} */ bytes) => {
      loaded += bytes;
      this.#tell({ stage: "downloading", loaded, total });
    };
    count(0);
    /** @type {Record<string, Blob>} */
    const files = {};
    for (const [name, path] of Object.entries(modules)) {
      files[name] = await download(new URL(path, this.#site), NAME, count);
    }
    if (loaded !== total) throw downloadFailed(NAME);
    return files;
  }

  /** @param {Listing} listing */
  async #startHelper(listing) {
    const script = new URL(listing.script, this.#site);
    // The worker imports it, and could not tell a failed download from any other fault.
    await download(script, NAME);
    const helper = new Helper(new URL("worker.js", this.#site));
    const message = { script: script.href, modules: this.#modules };
    await helper.ask("startClang", message, { name: NAME, seconds: SECONDS_TO_START });
    return helper;
  }

  /** @param {import("../engine.js").Progress} progress */
  #tell(progress) {
    this.#progress = progress;
    for (const { watch } of this.#watchers) watch(progress);
  }
}
