// What a cell says about the compiler's download: its size beforehand, and then its progress.
import { fill, make, statusLine } from "./dom.js";

/** @import { Engine, Progress } from "../engine.js" */

export class CompilerNote {
  node = statusLine("note");
  #bar = make("progress", "");
  #engine;
  #hasAsked = false;

  /** @param {Engine} engine */
  constructor(engine) {
    this.#engine = engine;
    this.#bar.ariaLabel = "The compiler's download";
  }

  async tellSize() {
    const compiler = await this.#engine.compiler();
    if ("type" in compiler || compiler.isLoaded || this.#hasAsked) return;
    fill(this.node, `Changing the code fetches a compiler: ${megabytes(compiler.bytes)}, once.`);
  }

  /**
   * Starts the download while the reader is still typing.
   * @param {string} source
   */
  async fetchEarly(source) {
    if (!this.#hasAsked) await this.fetchFor(source);
  }

  /** @param {string} source */
  async fetchFor(source) {
    if (!(await this.#engine.needsCompiler(source))) return;
    this.#hasAsked = true;
    const problem = await this.#engine.loadCompiler((progress) => this.#follow(progress));
    fill(this.node, problem ? "The compiler did not arrive. The next run will ask again." : null);
  }

  /** @param {Progress} progress */
  #follow(progress) {
    if (progress.stage !== "downloading") return;
    this.#bar.max = progress.total;
    this.#bar.value = progress.loaded;
    if (this.node.contains(this.#bar)) return;
    fill(this.node, `Fetching the compiler, ${megabytes(progress.total)} `, this.#bar);
  }
}

/** @param {number} bytes */
function megabytes(bytes) {
  return `${Math.ceil(bytes / 1e6)} MB`;
}
