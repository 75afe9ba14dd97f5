// A model of latency hiding: one SM issues an instruction in each cycle, to any warp that is ready.
/* global ExplorerParts, Player */
"use strict";

(() => {
  const { make, slider, counted } = ExplorerParts;
  const CYCLES = 48;
  /** The cycles for which a warp stalls after a load. */
  const LATENCY = 10;

  /** @typedef {"running" | "stalled" | "ready"} WarpState */

  /**
   * The state of each warp in each cycle. A warp runs `work` instructions, of which the last is a
   * load. The SM then turns to the warp that has been ready for longest.
   * @type {(warps: number, work: number) => WarpState[][]}
   */
  function schedule(warps, work) {
    /** @type {WarpState[][]} */
    const states = Array.from({ length: warps }, () => Array(CYCLES).fill("ready"));
    const readyAt = Array(warps).fill(0);
    let cycle = 0;
    while (cycle < CYCLES) {
      const earliest = Math.min(...readyAt);
      const warp = readyAt.indexOf(earliest);
      const start = Math.max(cycle, earliest);
      cycle = start + work;
      readyAt[warp] = cycle + LATENCY;
      states[warp].fill("running", start, cycle).fill("stalled", cycle, readyAt[warp]);
    }
    return states;
  }

  /**
   * One line of the chart. A cycle of work has a box of its own, and a wait is one long mark.
   * @type {(name: string, states: string[]) => {node: HTMLElement, show: (step: number) => void}}
   */
  function row(name, states) {
    const track = make("div", "track");
    for (const [cycle, state] of states.entries()) {
      const goesOn = state === states[cycle - 1] && state !== "running" && state !== "busy";
      if (!goesOn) track.append(make("span", state));
      const mark = /** @type {HTMLElement} */ (track.lastChild);
      mark.style.gridColumnStart ||= `${cycle + 1}`;
      mark.style.gridColumnEnd = `${cycle + 2}`;
    }
    const now = make("span", "now");
    const node = make("div", "row", make("span", "name", name), make("div", "lane", track), now);

    /** @param {number} step */
    function show(step) {
      now.textContent = node.dataset.state = states[step - 1] ?? "";
    }
    return { node, show };
  }

  /** @type {(settings: Settings) => ModelRun} */
  function build(settings) {
    const warps = Number(settings.warps);
    const states = schedule(warps, Number(settings.work));
    const runners = Array.from({ length: CYCLES }, (_, cycle) => states.findIndex((warp) => warp[cycle] === "running"));
    const busy = runners.filter((warp) => warp >= 0).length;

    const sm = row("the SM", runners.map((warp) => (warp >= 0 ? "busy" : "idle")));
    sm.node.classList.add("total");
    const rows = [sm, ...states.map((cycles, warp) => row(`warp ${warp}`, cycles))];
    const picture = make("div", "chart", ...rows.map(({ node }) => node), make("div", "axis", "clock cycles →"));
    Object.assign(picture, { role: "img", ariaLabel: "A row for the SM and one for each warp, with time running to the right." });
    picture.style.setProperty("--cycles", `${CYCLES}`);

    /** @param {number} step */
    function show(step) {
      picture.style.setProperty("--shown", `${step / CYCLES}`);
      for (const line of rows) line.show(step);
      if (step === 0) return "Before the first cycle, every warp is ready.";
      const runner = runners[step - 1];
      if (runner < 0) return `Cycle ${step}: every warp is stalled, so the SM is idle.`;
      const stalled = states.filter((warp) => warp[step - 1] === "stalled").length;
      return `Cycle ${step}: warp ${runner} runs, with ${counted(stalled, "warp")} stalled and ${warps - stalled - 1} ready.`;
    }

    const share = Math.round((100 * busy) / CYCLES);
    return {
      picture,
      steps: CYCLES,
      show,
      beat: 250,
      summary: `With ${counted(warps, "warp")}, the SM is busy for ${busy} of ${CYCLES} cycles (${share}%).`,
      key: [
        ["running", "runs an instruction"],
        ["stalled", "stalled: its load is in flight"],
        ["ready", "ready"],
        ["idle", "the SM is idle"],
      ],
    };
  }

  Player.mount("warps", {
    title: "Warps take turns on one SM",
    controls: () => [
      slider("warps", "Warps", { max: 12, usual: 2 }),
      slider("work", "Instructions per load", { max: 5, usual: 2 }),
    ],
    build,
  });
})();
