// A model of a round trip in pieces: each piece is uploaded, added and downloaded on one stream.
// An operation starts when its stream and its part of the hardware are both free.
/* global ExplorerParts, Player */
"use strict";

(() => {
  const { make, slider, choice, counted } = ExplorerParts;

  /**
   * @typedef {object} Operation
   * @property {number} piece
   * @property {number} stream
   * @property {number} stage Its place in `STAGES`.
   * @property {number} start
   * @property {number} end
   */

  const STAGES = [
    { name: "Upload", doing: "uploading", mark: "data" },
    { name: "Kernel", doing: "adding", mark: "thread" },
    { name: "Download", doing: "downloading", mark: "data solid" },
  ];

  // Times for the whole job, in no real unit. The short kernel and the fixed cost are far longer
  // than a real card's, so that they can be seen.
  const UPLOAD = 480;
  const DOWNLOAD = UPLOAD / 2;
  /** @type {Record<string, number>} */
  const KERNEL = { short: 24, long: UPLOAD };
  const FIXED_COST = 4;
  const STEPS_ACROSS = 48;

  /** @type {(pieces: number, streams: number, kernel: number) => Operation[]} */
  function schedule(pieces, streams, kernel) {
    const streamIsFree = Array(streams).fill(0);
    const hardwareIsFree = STAGES.map(() => 0);
    const operations = [];
    for (let piece = 0; piece < pieces; piece++) {
      const stream = piece % streams;
      for (const [stage, whole] of [UPLOAD, kernel, DOWNLOAD].entries()) {
        const start = Math.max(streamIsFree[stream], hardwareIsFree[stage]);
        const end = start + FIXED_COST + whole / pieces;
        streamIsFree[stream] = end;
        hardwareIsFree[stage] = end;
        operations.push({ piece, stream, stage, start, end });
      }
    }
    return operations;
  }

  /** @param {Operation[]} operations */
  const endOf = (operations) => Math.max(...operations.map(({ end }) => end));

  /**
   * @param {Operation[]} operations
   * @param {number} streams
   * @param {number} onePiece When the job would end if it were not cut up.
   * @param {number} span The time at the right edge.
   */
  function draw(operations, streams, onePiece, span) {
    /** @param {number} time */
    const across = (time) => `${(100 * time) / span}%`;

    /** @param {Operation} operation */
    function bar({ piece, stage, start, end }) {
      const node = make("span", `bar ${STAGES[stage].mark}`, make("span", "", piece));
      Object.assign(node.style, { left: across(start), width: across(end - start) });
      return node;
    }

    /**
     * The bars are drawn twice: dashed, and then filled as far as the present time.
     * @type {(name: string, belongs: (operation: Operation) => boolean) => HTMLElement}
     */
    function row(name, belongs) {
      const layers = ["queued", "done"].map((layer) => make("div", layer, ...operations.filter(belongs).map(bar)));
      return make("div", "row", make("span", "name", name), make("div", "track", ...layers));
    }

    /** @type {(name: string, time: number) => HTMLElement} */
    function milestone(name, time) {
      const node = make("div", "milestone", name);
      node.style.width = across(time);
      return node;
    }

    const streamRows = Array.from({ length: streams }, (_, number) =>
      row(`Stream ${number}`, ({ stream }) => stream === number),
    );
    const hardwareRows = STAGES.map(({ name }, number) => row(name, ({ stage }) => stage === number));
    const lines = [milestone("upload alone", UPLOAD), milestone("one piece", onePiece), make("div", "now")];
    const picture = make(
      "div",
      "timeline",
      make("div", "hardware", make("b", "", "Hardware"), ...hardwareRows),
      make("div", "streams", make("b", "", "Streams"), ...streamRows),
      make("div", "lines", ...lines),
      make("div", "axis", "time →"),
    );
    return Object.assign(picture, { role: "img", ariaLabel: "A timeline of each piece's upload, kernel and download" });
  }

  /** @type {(operations: Operation[], now: number) => string} */
  function describe(operations, now) {
    if (now === 0) return "The host has queued every piece. Nothing has started yet.";
    const total = endOf(operations);
    if (now >= total) {
      const uploads = operations.filter(({ stage }) => stage === 0);
      const busy = uploads.reduce((sum, { start, end }) => sum + end - start, 0);
      return `Finished. An upload was in flight for ${Math.round((100 * busy) / total)}% of the time.`;
    }
    const running = operations.filter(({ start, end }) => start <= now && now < end);
    return running
      .toSorted((one, other) => one.stage - other.stage)
      .map(({ piece, stream, stage }) => `Stream ${stream} is ${STAGES[stage].doing} piece ${piece}.`)
      .join(" ");
  }

  /** @type {(settings: Settings) => ModelRun} */
  function build(settings) {
    const pieces = Number(settings.pieces);
    const streams = Number(settings.streams);
    const operations = schedule(pieces, streams, KERNEL[settings.kernel]);
    const total = endOf(operations);
    const onePiece = endOf(schedule(1, 1, KERNEL[settings.kernel]));
    const span = Math.max(total, onePiece);
    const steps = Math.ceil((total / span) * STEPS_ACROSS);
    const picture = draw(operations, streams, onePiece, span);

    /** @param {number} step */
    function show(step) {
      const now = step === steps ? total : (step * span) / STEPS_ACROSS;
      picture.style.setProperty("--now", `${(100 * now) / span}%`);
      return describe(operations, now);
    }

    const setting = `${counted(pieces, "piece")} on ${counted(streams, "stream")}`;
    const summary = `With ${setting}, the job takes ${(total / UPLOAD).toFixed(2)} times as long as the upload alone.`;
    /** @type {[string, string][]} */
    const key = STAGES.map(({ name, mark }) => [mark, name.toLowerCase()]);
    return { picture, steps, show, summary, beat: 160, key: [...key, ["idle", "queued"]] };
  }

  Player.mount("timeline", {
    title: "Copies and kernels on streams",
    controls: () => [
      slider("pieces", "Pieces", { max: 16, usual: 4 }),
      slider("streams", "Streams", { max: 4, usual: 2 }),
      choice("kernel", "Kernel", [["short", "short"], ["long", "long"]]),
    ],
    build,
  });
})();
