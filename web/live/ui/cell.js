// A kernel that can be edited and run: the part that chapters, exercises and the playground share.
import { CompilerNote } from "./compiler-note.js";
import { Debugging } from "./debugging.js";
import { button, download, keepKeys, make, setIdle } from "./dom.js";
import { withLaunches } from "./kernel-file.js";
import { LaunchField } from "./launch-field.js";
import { describeProblem, Outcome, SCRIPT_MISSING } from "./outcome.js";
import { PhotoDrop } from "./photos.js";
import * as store from "./store.js";
import { isEdit } from "./versions.js";
import { WorkNotes } from "./work-notes.js";

/** @import { Engine, Judgement, Photos, PictureFrame, Problem, RunResult, Watch } from "../engine.js" */
/** @import { Editor } from "./editor.js" */
/** @import { Mark } from "./outcome.js" */
/** @import { Version, Work } from "./versions.js" */

/**
 * The kernel as the book has it.
 * @typedef {object} Original
 * @property {string} source
 * @property {string} [launch] For the launch field.
 * @property {{ above: string, below: string }} [folded] What the editor hides at first.
 */

/**
 * @typedef {object} CellPlan
 * @property {Engine} engine
 * @property {HTMLElement} frame What it holds stands in for the editor. If empty, that opens at once.
 * @property {string} key Where the reader's work on it is stored.
 * @property {string} fileName What Download calls it.
 * @property {{ action: string, source: string, result: string }} labels
 * @property {() => Promise<Original | Problem>} load
 * @property {(file: string, watch: Watch, picture?: PictureFrame, photos?: Photos) => Promise<RunResult | Judgement | Problem>} perform
 * @property {{ text?: string }} [launch] Gives it a launch field, with this text until it is loaded.
 * @property {{ sample?: string }} [photos] Lets the reader drop photos on it.
 * @property {string[]} [open] The parts of a result that are unfolded at first.
 * @property {HTMLElement[]} [buttons] Further ones.
 * @property {HTMLElement} [aside] It stands between the buttons and the result.
 * @property {() => void} [onSave]
 */

export class Cell {
  #plan;
  #listings;
  #code = make("div", "code");
  #launchField;
  #compilerNote;
  #openParts;
  #action;
  outcome;
  #stop = button("Stop", () => this.#plan.engine.stop(), "stop");
  #reset = button("Reset", () => this.#resetOrUndo());
  #notes;
  #debugging;
  #photos;
  /** @type {{ file: string, answer: RunResult | Judgement } | null} */
  #latest = null;
  #lifetime = new AbortController();
  /** @type {Original | null} */
  #original = null;
  /** @type {Editor | null} */
  #editor = null;
  /** @type {Version | null} */
  #beforeReset = null;
  /** Counts the runs, so that the answer to an earlier one is dropped. */
  #runs = 0;

  /** @param {CellPlan} plan */
  constructor(plan) {
    const { frame, labels } = plan;
    const hasListing = frame.childElementCount > 0;
    this.#plan = plan;
    this.#listings = [...frame.children];
    this.#compilerNote = new CompilerNote(plan.engine);
    this.#openParts = new Set(plan.open ?? ["buffers", "picture"]);
    this.outcome = new Outcome(labels.result);
    this.#launchField = new LaunchField({
      onChange: (text) => this.#save({ launch: text === this.#bookLaunch() ? undefined : text }),
      onRun: () => this.run(),
    });
    this.#action = button(labels.action, () => this.run(), "action");
    this.#action.title = "Ctrl+Enter, in the editor";
    this.#stop.hidden = true;
    this.#notes = new WorkNotes(plan.key);

    this.#debugging = new Debugging(frame, () => this.#debug());
    this.#photos = plan.photos && new PhotoDrop(frame, { ...plan.photos, file: () => this.file(), onAdd: () => this.run() });

    const edit = hasListing ? button("Edit", () => this.#edit()) : null;
    const save = button("Download", () => this.#download());
    const buttons = [this.#action, this.#debugging.button, edit, this.#reset, save, this.#photos?.button ?? null, ...(plan.buttons ?? []), this.#stop];
    const bar = make("div", "controls", ...buttons, this.#compilerNote.node);
    const launch = plan.launch ? this.#launchField.node : null;
    const parts = [this.#code, launch, bar, this.#notes.node, this.#photos?.note ?? null, plan.aside ?? null, this.#debugging.node, this.outcome.node];
    // The listings stay where they are, and so keep the focus and their scrolling.
    frame.append(...parts.filter((part) => part !== null));
    frame.classList.add("cell");
    keepKeys(frame);

    store.watch(() => this.#showWork(), this.#lifetime.signal);
    this.#showWork();
    if (!hasListing) this.#openEditor().then(() => this.#compilerNote.tellSize());
  }

  /** The whole file as it stands, or null if it could not be fetched. */
  async file() {
    const original = await this.#load();
    if (!original) return null;
    const work = store.read(this.#plan.key);
    return withLaunches(work.source ?? original.source, work.launch ?? original.launch ?? "");
  }

  async run() {
    const run = ++this.#runs;
    this.#debugging.close();
    this.#latest = null;
    const views = import("./result.js").catch(() => null);
    this.outcome.showStage("starting");
    const file = await this.file();
    const photos = await this.#photos?.usedBy(file ?? "");
    if (file === null || run !== this.#runs) return;

    this.#setBusy(true);
    this.#compilerNote.fetchFor(file);
    const answer = await this.#plan.perform(file, (progress) => {
      if (run === this.#runs) this.outcome.showStage(progress.stage);
    }, undefined, photos);
    const describe = (await views)?.describe;
    if (run !== this.#runs) return;
    this.#setBusy(false);

    let shown = describeProblem(answer.type === "problem" ? answer : SCRIPT_MISSING);
    /** @param {PictureFrame} picture */
    const runAgain = (picture) => this.#plan.perform(file, () => {}, picture, photos);
    /** @type {(buffer: string, element: number) => Promise<void>} */
    const showWrite = async (buffer, element) => (await this.#debug())?.goToWrite(buffer, element, null);
    if (answer.type !== "problem") this.#latest = { file, answer };
    if (answer.type !== "problem" && describe) shown = describe(answer, { file, runAgain, showWrite }, this.#openParts);
    this.outcome.show(shown);
    this.#notes.show();
    if (file === (await this.file())) await this.#mark(shown.marks ?? []);
    else this.outcome.markStale();
    this.outcome.reveal();
  }

  remove() {
    this.#abandonRun();
    this.#lifetime.abort();
    this.#editor?.destroy();
    this.#plan.frame.remove();
  }

  /** The debugger needs a run's findings. If nothing can be launched, that run says why. */
  async #debug() {
    if (this.#latest?.file !== (await this.file())) await this.run();
    if (!this.#latest) return null;
    const { engine, fileName } = this.#plan;
    const { file, answer } = this.#latest;
    const photos = (await this.#photos?.usedBy(file)) ?? {};
    try {
      return await this.#debugging.open(engine, { name: fileName, text: file, photos }, answer);
    } catch {
      this.outcome.show(describeProblem(SCRIPT_MISSING));
      return null;
    }
  }

  async #download() {
    const file = await this.file();
    if (file !== null) download(this.#plan.fileName, file);
  }

  #abandonRun() {
    this.#runs += 1;
    if (!this.#stop.hidden) this.#plan.engine.stop();
    this.#setBusy(false);
  }

  /** @param {boolean} isBusy */
  #setBusy(isBusy) {
    if (document.activeElement === this.#stop) this.#action.focus();
    this.#stop.hidden = !isBusy;
  }

  async #load() {
    if (this.#original) return this.#original;
    const loaded = await this.#plan.load();
    if ("type" in loaded) {
      this.outcome.show(describeProblem(loaded));
      return null;
    }
    this.#original = loaded;
    this.#launchField.show(store.read(this.#plan.key).launch ?? loaded.launch);
    return loaded;
  }

  #bookLaunch() {
    return this.#original?.launch ?? this.#plan.launch?.text;
  }

  async #edit() {
    this.#debugging.close();
    const editor = await this.#openEditor();
    editor?.focus();
    await this.#compilerNote.tellSize();
  }

  async #openEditor() {
    const [original, module] = await Promise.all([this.#load(), import("./editor.js").catch(() => null)]);
    if (!module) this.outcome.show(describeProblem(SCRIPT_MISSING));
    if (this.#editor || !original || !module) return this.#editor;
    for (const listing of this.#listings) listing.remove();
    this.#editor = new module.Editor(this.#code, {
      text: store.read(this.#plan.key).source ?? original.source,
      label: this.#plan.labels.source,
      folded: original.folded,
      onRun: () => this.run(),
      onChange: (text) => {
        this.#save({ source: text === original.source ? undefined : text });
        this.#compilerNote.fetchEarly(text);
      },
    });
    return this.#editor;
  }

  /** @param {Mark[]} marks */
  async #mark(marks) {
    const editor = marks.length > 0 ? await this.#openEditor() : this.#editor;
    editor?.mark(marks);
    // The launch field's lines follow the editor's.
    this.#launchField.setWrong(marks.some((mark) => mark.line > (editor?.lines() ?? Infinity)));
  }

  /** @param {Work} fields */
  #save(fields) {
    store.update(this.#plan.key, fields);
    this.#plan.onSave?.();
    this.#debugging.close();
    this.#beforeReset = null;
    this.outcome.markStale();
    this.#launchField.setWrong(false);
    this.#showReset();
    this.#notes.show();
  }

  #resetOrUndo() {
    const { source, launch } = store.read(this.#plan.key);
    const isEdited = isEdit({ source, launch });
    if (!isEdited && !this.#beforeReset) return;
    this.#save(isEdited ? { source: undefined, launch: undefined } : { ...this.#beforeReset });
    this.#beforeReset = isEdited ? { source, launch } : null;
    this.#abandonRun();
    this.outcome.clear();
    this.#editor?.mark([]);
    this.#showWork();
  }

  /** Makes the cell agree with what is stored. */
  #showWork() {
    const { source, launch } = store.read(this.#plan.key);
    this.#launchField.show(launch ?? this.#bookLaunch());
    if (this.#editor && this.#original) {
      const hasChanged = this.#editor.setText(source ?? this.#original.source);
      if (hasChanged) this.outcome.markStale();
    } else if (source !== undefined) {
      this.#openEditor();
    }
    this.#showReset();
    this.#notes.show();
  }

  #showReset() {
    const isEdited = isEdit(store.read(this.#plan.key));
    const canUndo = !isEdited && this.#beforeReset !== null;
    this.#reset.textContent = canUndo ? "Undo reset" : "Reset";
    setIdle(this.#reset, !isEdited && !canUndo);
  }
}
