// A model of a launch: its blocks wait, run on an SM that has room, and finish.
/* global ExplorerParts, Player */
"use strict";

(() => {
  const { make, slider, counted } = ExplorerParts;
  const PLACES_ON_AN_SM = 2;
  /** How many steps each block runs for. They differ, as waits for memory do. */
  const DURATIONS = [5, 3, 4, 4, 3, 5, 4];
  /** The picture is this many blocks wide. An SM is as wide as two. */
  const COLUMNS = 12;

  /**
   * @typedef {object} Stay
   * @property {number} sm
   * @property {number} place
   * @property {number} start The step at which the block arrives.
   * @property {number} end The step at which it has gone.
   */

  /**
   * Gives each block the first place to become free. At the start, every SM gets one before any gets two.
   * @type {(blocks: number, sms: number) => Stay[]}
   */
  function schedule(blocks, sms) {
    const freeAt = Array(sms * PLACES_ON_AN_SM).fill(1);
    return Array.from({ length: blocks }, (_, block) => {
      const start = Math.min(...freeAt);
      const free = freeAt.indexOf(start);
      freeAt[free] = start + DURATIONS[block % DURATIONS.length];
      return { sm: free % sms, place: Math.floor(free / sms), start, end: freeAt[free] };
    });
  }

  /** @type {(node: HTMLElement, area: string, column: number, row: number) => HTMLElement} */
  function put(node, area, column, row) {
    node.dataset.area = area;
    node.style.setProperty("--column", `${column}`);
    node.style.setProperty("--row", `${row}`);
    return node;
  }

  /** @type {(node: HTMLElement, area: string, position: number) => HTMLElement} */
  function putInLine(node, area, position) {
    return put(node, area, position % COLUMNS, Math.floor(position / COLUMNS));
  }

  /** @type {(settings: Settings) => ModelRun} */
  function build(settings) {
    const blocks = Number(settings.blocks);
    const sms = Number(settings.sms);
    const stays = schedule(blocks, sms);
    const byFinish = stays.toSorted((one, other) => one.end - other.end);
    const steps = byFinish[blocks - 1].end;
    /** @param {number} sm */
    const columnOf = (sm) => COLUMNS / 2 - sms + 2 * sm;

    const picture = Object.assign(make("div", "card"), {
      role: "img",
      ariaLabel: "Blocks wait above the SMs, run inside them, and collect below them.",
    });
    picture.append(make("span", "title above", "Waiting"), make("span", "title below", "Finished, in this order"));
    const smNodes = Array.from({ length: sms }, (_, sm) => put(make("div", "sm", `SM ${sm}`), "sm", columnOf(sm), 0));
    picture.append(...smNodes);
    for (let sm = 0; sm < sms; sm++) {
      for (let place = 0; place < PLACES_ON_AN_SM; place++) {
        picture.append(put(make("div", "place"), "running", columnOf(sm), place));
      }
    }
    for (let block = 0; block < blocks; block++) {
      picture.append(putInLine(make("div", "place"), "waiting", block), putInLine(make("div", "place"), "finished", block));
    }
    const tokens = stays.map((_, block) => make("div", "token", block));
    picture.append(...tokens);

    /** @param {number} step */
    function show(step) {
      for (const [block, stay] of stays.entries()) {
        const { sm, place, start, end } = stay;
        const token = tokens[block];
        if (step < start) putInLine(token, "waiting", block);
        else if (step < end) put(token, "running", columnOf(sm), place);
        else putInLine(token, "finished", byFinish.indexOf(stay));
        token.style.setProperty("--done", `${Math.max(0, Math.min((step - start) / (end - start), 1))}`);
      }
      const running = stays.filter(({ start, end }) => start <= step && step < end);
      const busy = new Set(running.map(({ sm }) => sm));
      for (const [sm, node] of smNodes.entries()) node.classList.toggle("busy", busy.has(sm));

      if (step === 0) return `Step 0: the launch has made ${counted(blocks, "block")}. None has started.`;
      if (step === steps) return `Step ${step}: every block has finished, so the kernel has too.`;
      const waiting = stays.filter(({ start }) => step < start).length;
      const counts = `${waiting} waiting, ${running.length} running, ${blocks - waiting - running.length} finished`;
      const idle = sms - busy.size;
      const remark = idle > 0 ? ` No block is left for ${counted(idle, "SM")}.` : "";
      return `Step ${step}: ${counts}.${remark}`;
    }

    const summary = `A launch of ${counted(blocks, "block")} on ${counted(sms, "SM")} takes ${steps} steps.`;
    return { picture, steps, show, summary, opensAt: 0, beat: 700 };
  }

  Player.mount("blocks", {
    title: "Blocks are handed to SMs",
    controls: () => [
      slider("blocks", "Blocks", { max: 2 * COLUMNS, usual: 2 * COLUMNS }),
      slider("sms", "SMs", { max: COLUMNS / 2, usual: 3 }),
    ],
    build,
  });
})();
