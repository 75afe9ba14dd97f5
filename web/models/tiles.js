// One block of `matmul_tiled`, on matrices small enough to check by hand.
/* global ExplorerParts, Player */
"use strict";

(() => {
  const { make, slider, choice, counted } = ExplorerParts;

  const SIDE = 6;
  const A = [
    [2, 1, 3, 0, 1, 2],
    [1, 3, 0, 2, 2, 1],
    [3, 0, 2, 1, 3, 1],
    [1, 2, 3, 2, 0, 3],
    [2, 3, 1, 1, 2, 0],
    [0, 1, 2, 3, 1, 2],
  ];
  const B = [
    [1, 2, 0, 3, 2, 1],
    [3, 1, 2, 1, 1, 3],
    [0, 3, 1, 2, 3, 2],
    [2, 0, 3, 1, 1, 0],
    [1, 2, 2, 0, 2, 3],
    [2, 1, 1, 3, 3, 1],
  ];

  /**
   * The block, just after one action.
   * @typedef {object} TileStep
   * @property {"begin" | "load" | "multiply" | "store"} action
   * @property {number} start The kernel's `start`.
   * @property {number} terms How many products each sum holds.
   */

  /** @type {(tile: number) => TileStep[]} */
  function stepsFor(tile) {
    /** @type {TileStep[]} */
    const steps = [{ action: "begin", start: 0, terms: 0 }];
    for (let start = 0; start < SIDE; start += tile) {
      steps.push({ action: "load", start, terms: start });
      for (let i = 0; i < tile; i++) steps.push({ action: "multiply", start, terms: start + i + 1 });
    }
    steps.push({ action: "store", start: SIDE - tile, terms: SIDE });
    return steps;
  }

  /** @type {(row: number, column: number, terms: number) => number} */
  function partialSum(row, column, terms) {
    let sum = 0;
    for (let i = 0; i < terms; i++) sum += A[row][i] * B[i][column];
    return sum;
  }

  /** A square of numbers under its name, with a gap between its tiles. */
  class Square {
    /** @type {HTMLElement[][]} */
    cells = [];

    /**
     * @param {string} name
     * @param {number} side
     * @param {number} tile
     */
    constructor(name, side, tile) {
      const grid = make("div", "grid");
      grid.style.setProperty("--side", `${side}`);
      for (let row = 0; row < side; row++) {
        const cells = Array.from({ length: side }, () => make("span", ""));
        for (const [column, cell] of cells.entries()) {
          if (row > 0 && row % tile === 0) cell.dataset.gapAbove = "";
          if (column > 0 && column % tile === 0) cell.dataset.gapBefore = "";
        }
        this.cells.push(cells);
        grid.append(...cells);
      }
      this.node = make("div", `square is-${name}`, make("span", "name", name), grid);
    }

    /** @param {(row: number, column: number) => [number | "", Record<string, boolean>]} look A cell's number, and which classes it has. */
    paint(look) {
      for (const [row, cells] of this.cells.entries()) {
        for (const [column, cell] of cells.entries()) {
          const [value, classes] = look(row, column);
          cell.textContent = `${value}`;
          for (const [name, isOn] of Object.entries(classes)) cell.classList.toggle(name, isOn);
        }
      }
    }
  }

  /** The block that computes one element of `c`, and the thread of it that the reader follows. */
  class Block {
    /** @param {Settings} settings */
    constructor(settings) {
      const tile = Number(settings.tile);
      this.tile = tile;
      this.row = Number(settings.row);
      this.column = Number(settings.column);
      this.y = this.row % tile;
      this.x = this.column % tile;
      this.top = this.row - this.y;
      this.left = this.column - this.x;

      this.a = new Square("a", SIDE, tile);
      this.b = new Square("b", SIDE, tile);
      this.c = new Square("c", SIDE, tile);
      this.tileA = new Square("tile_a", tile, tile);
      this.tileB = new Square("tile_b", tile, tile);
      this.sums = new Square("sum", tile, tile);
      this.tally = make("span", "tally");

      /** @param {string} text */
      const sign = (text) => make("span", "sign", text);
      const global = make("div", "squares", this.a.node, sign("×"), this.b.node, sign("="), this.c.node);
      const inside = make("div", "squares", this.tileA.node, sign("×"), this.tileB.node, sign("→"), this.sums.node);
      const homes = make("div", "homes", make("span", "", "shared memory"), make("span", "", "registers"));
      const title = make("b", "", `Block (${this.left / tile}, ${this.top / tile})`);
      this.picture = make(
        "div",
        "",
        make("div", "memory", make("div", "caption", make("b", "", "Global memory")), global),
        make("div", "on-chip", make("div", "caption", title, this.tally), inside, homes),
      );
      Object.assign(this.picture, { role: "img", ariaLabel: "The three matrices, and the block's tiles and sums" });
    }

    /** @type {(index: number, first: number) => boolean} */
    isInTile(index, first) {
      return index >= first && index < first + this.tile;
    }

    /** @param {TileStep} step */
    paintGlobalMemory({ action, start }) {
      const loading = action === "load";
      const hasTiles = loading || action === "multiply";

      this.a.paint((row, column) => {
        const needed = this.isInTile(row, this.top);
        const current = hasTiles && needed && this.isInTile(column, start);
        const mine = loading && row === this.row && column === start + this.x;
        return [A[row][column], { needed, current, mine }];
      });
      this.b.paint((row, column) => {
        const needed = this.isInTile(column, this.left);
        const current = hasTiles && needed && this.isInTile(row, start);
        const mine = loading && row === start + this.y && column === this.column;
        return [B[row][column], { needed, current, mine }];
      });
      this.c.paint((row, column) => {
        const owned = this.isInTile(row, this.top) && this.isInTile(column, this.left);
        const mine = row === this.row && column === this.column;
        return [owned && action === "store" ? partialSum(row, column, SIDE) : "", { owned, mine }];
      });
    }

    /** @param {TileStep} step */
    paintBlock({ action, start, terms }) {
      const empty = action === "begin";
      const loading = action === "load";
      const i = action === "multiply" ? terms - 1 - start : -1;

      this.tileA.paint((y, x) => {
        const mine = y === this.y && x === (loading ? this.x : i);
        return [empty ? "" : A[this.top + y][start + x], { empty, current: loading || x === i, mine }];
      });
      this.tileB.paint((y, x) => {
        const mine = x === this.x && y === (loading ? this.y : i);
        return [empty ? "" : B[start + y][this.left + x], { empty, current: loading || y === i, mine }];
      });
      this.sums.paint((y, x) => {
        return [partialSum(this.top + y, this.left + x, terms), { mine: y === this.y && x === this.x }];
      });
      this.picture.dataset.action = action;

      const loads = empty ? 0 : 2 * this.tile * (start + this.tile);
      this.tally.textContent = `${counted(loads, "global load")}, ${counted(terms * this.tile ** 2, "FMA")}`;
    }

    /** @param {TileStep} step */
    describe({ action, start, terms }) {
      const { row, column, x, y, tile } = this;
      const thread = `Thread (${x}, ${y})`;
      const turn = `Turn ${start / tile + 1} of ${SIDE / tile}`;
      const sum = partialSum(row, column, terms);
      if (action === "begin") {
        return `${thread} will compute row ${row}, column ${column} of c. Every sum starts at 0.`;
      }
      if (action === "load") {
        const inA = `a[${row} × ${SIDE} + ${start + x}]`;
        const inB = `b[${start + y} × ${SIDE} + ${column}]`;
        return `${turn}: fill the tiles. ${thread} loads ${inA} and ${inB}, and waits at the first barrier.`;
      }
      if (action === "multiply") {
        const i = terms - 1 - start;
        const working = `${partialSum(row, column, terms - 1)} + ${A[row][start + i]} × ${B[start + i][column]} = ${sum}`;
        const barrier = i === tile - 1 ? " It then waits at the second barrier." : "";
        return `${turn}: multiply. ${thread} adds tile_a[${y}][${i}] × tile_b[${i}][${x}] to its sum: ${working}.${barrier}`;
      }
      return `Every thread stores its sum. ${thread} writes ${sum} to c[${row} × ${SIDE} + ${column}].`;
    }
  }

  Player.mount("tiles", {
    title: "The tiles of a matrix product",
    controls: () => [
      choice("tile", "Tile", [1, 2, 3].map((side) => [`${side}`, `${side} by ${side}`]), "2"),
      slider("row", "Follow row", { min: 0, max: SIDE - 1, usual: 3 }),
      slider("column", "Follow column", { min: 0, max: SIDE - 1, usual: 4 }),
    ],
    build(settings) {
      const block = new Block(settings);
      const { tile } = block;
      const steps = stepsFor(tile);
      const loads = (2 * SIDE ** 3) / tile;
      return {
        picture: block.picture,
        steps: steps.length - 1,
        opensAt: 1,
        beat: 1400,
        summary: `Each number that a block loads is used by ${counted(tile, "thread")}. The whole product takes ${loads} global loads for its ${SIDE ** 3} FMAs.`,
        key: [
          ["needed", "needed by this block"],
          ["current", "in use now"],
          ["owned", "the block’s results"],
          ["mine", "the thread that you follow"],
        ],
        show(step) {
          block.paintGlobalMemory(steps[step]);
          block.paintBlock(steps[step]);
          return block.describe(steps[step]);
        },
      };
    },
  });
})();
