// The fields that choose a launch, a block and a warp.
import { fill, make } from "../dom.js";
import { axesOf, indexOf, numberOf, threadsOf } from "./numbers.js";

/** @import { Recording, Triple } from "../../engine.js" */

export class Choosers {
  node = make("span", "choosers");
  #launch = make("select", "");
  #block = ["x", "y", "z"].map(() => make("input", ""));
  #warp = make("select", "");
  #launchLabel = make("label", "", "Launch ", this.#launch);
  /** @type {Triple} */
  #grid = [1, 1, 1];

  /** @param {(wish: { launch?: number, block?: number, warp?: number }) => void} choose */
  constructor(choose) {
    this.#launch.addEventListener("change", () => choose({ launch: this.#launch.selectedIndex, block: 0, warp: 0 }));
    this.#warp.addEventListener("change", () => choose({ warp: this.#warp.selectedIndex }));
    for (const [axis, field] of this.#block.entries()) {
      Object.assign(field, { type: "number", min: "0", ariaLabel: `blockIdx.${"xyz"[axis]}`, hidden: axis > 0 });
      field.addEventListener("change", () => choose({ block: numberOf(this.#typedBlock(), this.#grid) }));
    }
    this.#launchLabel.hidden = true;
    fill(this.node, this.#launchLabel, make("label", "", "Block ", ...this.#block), make("label", "", "Warp ", this.#warp));
  }

  /** @param {Recording} recording */
  show({ launches, launch, block, warp }) {
    const shape = launches[launch];
    this.#grid = shape.grid;
    this.#launchLabel.hidden = launches.length === 1;
    fill(this.#launch, ...launches.map(({ text }, index) => new Option(`${index + 1}: ${text.split("<<<")[0]}`)));
    this.#launch.selectedIndex = launch;
    fill(this.#warp, ...[...Array(Math.ceil(threadsOf(shape.block) / 32)).keys()].map((index) => new Option(String(index))));
    this.#warp.selectedIndex = warp;
    for (const [axis, field] of this.#block.entries()) {
      field.hidden = axis >= axesOf(shape.grid).length;
      field.max = String(shape.grid[axis] - 1);
      field.value = String(indexOf(block, shape.grid)[axis]);
      field.style.width = `${field.max.length + 4}ch`;
    }
  }

  /** @returns {Triple} The nearest block that exists. */
  #typedBlock() {
    const [x, y, z] = this.#block.map((field, axis) => Math.min(Math.max(Math.floor(field.valueAsNumber) || 0, 0), this.#grid[axis] - 1));
    return [x, y, z];
  }
}
