// Takes one job at a time between the simulator and the compiler.
import { Compiler } from "./compiler.js";
import { downloadJson, once } from "./downloads.js";
import { crashed, notAvailable, notBuilt, outOfMemory, problemOf, stopped, tooBig } from "./problems.js";
import { Shipped } from "./shipped.js";
import { Simulator } from "./simulator.js";

/**
 * @typedef {import("../engine.js").Engine} Contract
 * @typedef {import("../engine.js").Watch} Watch
 * @typedef {{ type: string, file?: string, exercise?: string, picture?: object, wish?: object }} Task
 * @typedef {import("../engine.js").Photos} Photos
 */

const MOST_SOURCE_BYTES = 1 << 20;

/** @implements {Contract} */
export class Engine {
  #simulator;
  #compiler;
  #shipped;
  #exercises;
  #job = new AbortController();
  /**
   * What clang made for the last job, so that moving a picture or the debugger compiles nothing.
   * @type {{ name?: string, source?: string, outputs: import("../clang.js").Answer[] }}
   */
  #last = { outputs: [] };

  /** @param {URL} site the folder that holds the engine's files */
  constructor(site) {
    this.#simulator = new Simulator(site);
    this.#compiler = new Compiler(site);
    this.#shipped = new Shipped(site);
    this.#exercises = once(() => downloadJson(new URL("exercises.json.packed", site), "The exercises"));
  }

  /** @type {Contract["run"]} */
  run({ file, source, picture, photos }, watch = () => {}) {
    const job = this.#start({ type: "run", file, picture }, source, watch, photos);
    return job.catch((error) => problemOf(error, `first-kernel run ${asWord(file)}`));
  }

  /** @type {Contract["debug"]} */
  debug({ file, source, wish, photos }, watch = () => {}) {
    const job = this.#start({ type: "debug", file, wish }, source, watch, photos);
    return job.catch((error) => problemOf(error, `first-kernel trace ${asWord(file)}`));
  }

  /** @type {Contract["judge"]} */
  judge({ exercise, source }, watch = () => {}) {
    const job = this.#start({ type: "judge", exercise }, source, watch);
    return job.catch((error) => problemOf(error, `first-kernel check ${asWord(exercise)} --file ${asWord(exercise)}.cu`));
  }

  /** @type {Contract["exercises"]} */
  exercises() {
    return this.#exercises().catch(problemOf);
  }

  /** @type {Contract["source"]} */
  async source(path) {
    try {
      const files = await this.#shipped.files();
      return files.find((file) => file.path === path)?.source ?? problemOf(notBuilt());
    } catch (error) {
      return problemOf(error);
    }
  }

  /** @type {Contract["needsCompiler"]} */
  async needsCompiler(source) {
    // Without the list, the run will fail before it wants a compiler, and say why.
    const file = await this.#shipped.find(source).catch(() => null);
    return file === undefined;
  }

  stop() {
    this.#job.abort(stopped());
  }

  /** @type {Contract["compiler"]} */
  async compiler() {
    try {
      const { bytes } = await this.#compiler.listing();
      return { bytes, isLoaded: this.#compiler.isLoaded };
    } catch (error) {
      return problemOf(error);
    }
  }

  /** @type {Contract["loadCompiler"]} */
  loadCompiler(watch = () => {}) {
    return this.#compiler.load(watch).then(() => null, problemOf);
  }

  /**
   * A stopped job ends at once, even if it is waiting for a download, and says no more.
   *
   * @param {Task} task
   * @param {string} source
   * @param {Watch} watch
   * @param {Photos} [photos]
   */
  #start(task, source, watch, photos) {
    this.stop();
    this.#job = new AbortController();
    const { signal } = this.#job;
    /** @type {Watch} */
    const tell = (progress) => {
      if (!signal.aborted) watch(progress);
    };
    return new Promise((resolve, reject) => {
      signal.addEventListener("abort", () => reject(signal.reason));
      this.#carryOut(task, source, signal, tell, photos).then(resolve, reject);
    });
  }

  /**
   * @param {Task} task
   * @param {string} source
   * @param {AbortSignal} signal
   * @param {Watch} watch
   * @param {Photos} [photos]
   */
  async #carryOut(task, source, signal, watch, photos) {
    if (new Blob([source]).size > MOST_SOURCE_BYTES) throw tooBig();
    watch({ stage: "starting" });
    const [shipped, solution] = await Promise.all([this.#shipped.buildsFor(source), this.#solutionTo(task), this.#simulator.load()]);
    const isSameRun = (task.picture || task.wish) && task.file === this.#last.name && source === this.#last.source;
    const outputs = isSameRun ? [...this.#last.outputs] : [];
    for (;;) {
      if (shipped || outputs.length > 0) watch({ stage: "running" });
      const answer = await this.#simulator.ask({ task: { ...task, solution }, source, shipped, outputs, photos }, signal);
      switch (answer.type) {
        case "job":
          outputs.push(await this.#compiler.compile(answer, signal, watch));
          break;
        case "not-available":
          throw notAvailable(answer.reason, answer.line);
        case "out-of-memory":
          throw outOfMemory();
        case "fault":
          throw crashed(answer.reason);
        default:
          this.#last = { name: task.file, source, outputs };
          return answer;
      }
    }
  }

  /**
   * The PTX of an exercise's reference solution.
   *
   * @param {Task} task
   */
  async #solutionTo({ exercise }) {
    if (exercise === undefined) return undefined;
    const files = await this.#shipped.files();
    const path = files.find((file) => file.exercise === exercise)?.solution;
    return path === undefined ? "" : this.#shipped.download(path);
  }
}

/**
 * A name that any shell takes as one plain word.
 *
 * @param {string} name
 */
function asWord(name) {
  return name.replace(/[^\w.-]|^-/g, "_");
}
