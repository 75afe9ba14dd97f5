// Brings each <figure class="launch-explorer"> to life. Its attributes are all optional:
//
//   data-mode        1d, 2d or access; the access view uses none of the others
//   data-elements    the array's length, or the image's width: up to 1,000,000
//   data-height      the image's height: up to 1,000,000
//   data-block-size  threads in a block, or along each side of one: up to 1,024
//   data-guard       true or false
//   data-rounding    up or down
//
// These files are classic scripts, since a page opened from file:// cannot load modules.
// Each defines one global, and book.toml lists them in the order that they need.
/* global ExplorerAccessView, ExplorerArrayView, ExplorerImageView, ExplorerParts */
"use strict";

(() => {
  const { make, controlsForm, remember, choice } = ExplorerParts;
  /** @type {Record<string, ExplorerView>} */
  const VIEWS = { "1d": ExplorerArrayView, "2d": ExplorerImageView, access: ExplorerAccessView };
  /** @type {Record<string, Pair>} */
  const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

  /** One view with its controls, and the thread that the reader is looking at. */
  class Panel {
    form = controlsForm();
    summary = Object.assign(make("p", "summary"), { role: "status" });
    stage = Object.assign(make("div", "stage"), {
      role: "group",
      ariaLabel: "Threads. The arrow keys move between them.",
    });
    key = make("div", "key");
    readout = Object.assign(make("div", "readout"), { role: "status" });
    node = make("div", "", this.form, this.summary, this.stage, this.key, this.readout);
    /** @type {SceneThread[]} */
    threads = [];
    /** @type {SceneThread | undefined} */
    chosen;

    /**
     * @param {ExplorerView} view
     * @param {DOMStringMap} start
     * @param {string} name Its values are kept under this.
     */
    constructor(view, start, name) {
      this.view = view;
      this.form.append(...view.controls(start));
      this.form.addEventListener("input", () => this.draw());
      this.form.addEventListener("submit", (event) => event.preventDefault());
      this.stage.addEventListener("keydown", (event) => this.move(event));
      for (const type of ["pointermove", "click", "focusin"]) {
        this.stage.addEventListener(type, ({ target }) => this.point(target));
      }
      this.draw();
      remember(this.form, name);
    }

    draw() {
      const settings = /** @type {Settings} */ (Object.fromEntries(new FormData(this.form)));
      const { summary, problems, picture, threads, key } = this.view.draw(settings);
      const warnings = problems.map((problem) => make("strong", "", ` ✗\u00a0${problem}`));
      this.summary.replaceChildren(summary, ...warnings);
      this.stage.replaceChildren(picture);
      this.key.replaceChildren(
        ...key.map(([mark, meaning]) => make("span", "", make("span", mark), meaning)),
      );
      this.threads = threads;
      // Staying at one place shows an element pass from one thread to another.
      this.choose(nearest(threads, this.chosen?.place ?? [6, 0]));
    }

    /** @param {EventTarget | null} target A thread, or the element that it touches. */
    point(target) {
      const thread = this.threads.find(({ pill, box }) => target === pill || target === box);
      if (thread && thread !== this.chosen) this.choose(thread);
    }

    /** @param {KeyboardEvent} event */
    move(event) {
      if (!this.chosen || event.altKey || event.ctrlKey || event.metaKey) return;
      // A picture that has the focus itself is being scrolled.
      if (!(event.target instanceof HTMLButtonElement)) return;
      const step = STEPS[event.key];
      const end = { Home: this.threads[0], End: this.threads.at(-1) }[event.key];
      if (!step && !end) return;
      event.preventDefault();
      const next = end ?? this.beside(this.chosen.place, step) ?? this.chosen;
      this.choose(next);
      next.pill.focus();
    }

    /**
     * The next thread that is drawn in a direction, which may lie across a fold.
     * @param {Pair} from
     * @param {Pair} step
     */
    beside(from, step) {
      const ahead = this.threads.filter(({ place }) => {
        const across = Math.sign(place[0] - from[0]);
        const down = Math.sign(place[1] - from[1]);
        return across === step[0] && down === step[1];
      });
      return nearest(ahead, from);
    }

    /** @param {SceneThread | undefined} thread */
    choose(thread) {
      for (const node of this.stage.querySelectorAll(".chosen")) node.classList.remove("chosen");
      for (const other of this.threads) other.pill.tabIndex = other === thread ? 0 : -1;
      thread?.pill.classList.add("chosen");
      thread?.box?.classList.add("chosen");
      this.readout.replaceChildren(...(thread?.explain() ?? ["No thread runs."]));
      this.chosen = thread;
    }
  }

  /** @type {(threads: SceneThread[], to: Pair) => SceneThread | undefined} */
  function nearest(threads, [x, y]) {
    /** @param {SceneThread} thread */
    const distance = ({ place }) => Math.abs(place[0] - x) + Math.abs(place[1] - y);
    const closestFirst = [...threads].sort((one, other) => distance(one) - distance(other));
    return closestFirst[0];
  }

  /** @type {(figure: HTMLElement, name: string) => void} */
  function mount(figure, name) {
    const options = Object.entries(VIEWS).map(([mode, { label }]) => [mode, label]);
    const modes = controlsForm();
    modes.append(choice("mode", "Launch explorer", options, figure.dataset.mode));
    const currentMode = () => String(new FormData(modes).get("mode"));
    /** @param {DOMStringMap} start */
    const newPanel = (start) => new Panel(VIEWS[currentMode()], start, `${name} ${currentMode()}`);
    const panels = { [currentMode()]: newPanel(figure.dataset) };
    const explorer = make("div", "explorer", modes, panels[currentMode()].node);

    modes.addEventListener("input", () => {
      const panel = (panels[currentMode()] ??= newPanel({}));
      explorer.lastChild?.replaceWith(panel.node);
    });
    modes.addEventListener("submit", (event) => event.preventDefault());
    // mdBook would turn the page.
    explorer.addEventListener("keydown", (event) => {
      if (event.key in STEPS) event.stopPropagation();
    });
    remember(modes, name);
    figure.prepend(explorer);
  }

  for (const [place, figure] of document.querySelectorAll(".launch-explorer").entries()) {
    if (figure instanceof HTMLElement) mount(figure, `explorer ${place}`);
  }
})();
