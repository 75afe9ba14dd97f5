// A cell's Debug button, and the debugger while it is open.
import { button, fill, make } from "./dom.js";
import { withLaunches } from "./kernel-file.js";

/** @import { Engine, Judgement, Photos, RunResult } from "../engine.js" */
/** @import { Debugger, Mistake } from "./debugger/debugger.js" */

export class Debugging {
  node = make("div", "");
  button;
  #frame;

  /**
   * @param {HTMLElement} frame
   * @param {() => void} onOpen
   */
  constructor(frame, onOpen) {
    this.#frame = frame;
    this.button = button("Debug", () => (this.node.firstChild ? this.close() : onOpen()));
    this.close();
  }

  /**
   * @param {Engine} engine
   * @param {{ name: string, text: string, photos: Photos }} file
   * @param {RunResult | Judgement} answer What came of running or checking that file.
   * @returns {Promise<Debugger | null>} Null if nothing was launched.
   */
  async open(engine, { name, text, photos }, answer) {
    const hasLaunched = answer.type === "run" ? answer.error === null : answer.failure?.case !== null;
    if (!hasLaunched) return null;
    const { Debugger } = await import("./debugger/debugger.js");
    // An exercise is debugged on a case of the checker's, and on no launch line of the reader's.
    const source = answer.type === "run" ? text : withLaunches(text.replace(/^(\s*\/\/+\s*)(launch|expect)\s*:/gim, "$1"), answer.launch);
    const opened = new Debugger({ source, mistake: mistakeIn(answer), record: (wish) => engine.debug({ file: name, source, wish, photos }) });
    fill(this.node, answer.type === "run" ? null : make("p", "case", "The case: ", make("code", "", answer.launch)), opened.node);
    this.#frame.classList.add("is-debugging");
    this.button.ariaPressed = "true";
    await opened.start();
    return opened;
  }

  close() {
    if (this.node.contains(document.activeElement)) this.button.focus();
    fill(this.node);
    this.#frame.classList.remove("is-debugging");
    this.button.ariaPressed = "false";
  }
}

/** @type {(answer: RunResult | Judgement) => Mistake | null} */
function mistakeIn(answer) {
  if (answer.type === "judgement") {
    const { reason, message = "" } = answer.failure ?? {};
    const wrongValue = reason === "wrong-result" ? message.split("\n")[0].replace("error: ", "") : null;
    return answer.sites.length > 0 ? { launch: 0, isRace: reason === "race", wrongValue, sites: answer.sites } : null;
  }
  const each = (/** @type {"findings" | "warnings"} */ list) =>
    answer.launches.flatMap((one, launch) =>
      one[list].map(({ kind, title, sites }) => ({ launch, isRace: kind === "race", wrongValue: kind === "wrong-value" ? title : null, sites })),
    );
  return [...each("findings"), ...each("warnings")].find(({ sites }) => sites.length > 0) ?? null;
}
