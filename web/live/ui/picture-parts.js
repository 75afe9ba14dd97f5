// The drawings of a picture. As in the book's figures, threads are pills and elements are boxes.
/* global Sideways */
import { make, sentence } from "./dom.js";

/** @import { Grid, Marks, ThreadMap } from "../engine.js" */

/** The class and the meaning of each of the engine's letters. */
const LETTERS = new Map([
  ["R", ["read", "read"]],
  ["W", ["write", "write"]],
  ["B", ["write both", "read and write"]],
  ["X", ["fault", "out of bounds"]],
  ["!", ["fault", "race"]],
  ["?", ["fault", "read, but never written"]],
]);

/** @type {(grid: Grid, marks: Marks) => HTMLElement} */
export function gridTable(grid, marks) {
  const { rows, columns } = grid;
  const title = make("th", "axis", ...sentence(`elements of \`${grid.name}\``));
  title.colSpan = columns.length;
  const corner = make("td", "");
  corner.colSpan = 2;
  const indices = columns.map((column) => header("col", `index ${columnClass(grid, column)}`, String(column)));
  const head = make(
    "thead",
    "",
    make("tr", "", corner, title),
    make("tr", "", header("col", "index", "block"), header("col", "index", "thread"), ...indices),
  );

  const table = make("table", "touches", head);
  let group = make("tbody", "");
  let blockLabel = header("rowgroup", "", "");
  for (const [index, { number, block, thread }] of rows.entries()) {
    const previous = rows[index - 1];
    const row = make("tr", "");
    if (previous && number !== previous.number + 1) row.className = "after-gap";
    if (block === previous?.block) {
      blockLabel.rowSpan += 1;
    } else {
      group = table.appendChild(make("tbody", ""));
      blockLabel = row.appendChild(header("rowgroup", "block-label", block));
    }
    const isIdle = /^\.*$/.test(marks[index]);
    row.append(header("row", "", make("span", isIdle ? "pill is-idle" : "pill", thread)));
    for (const [place, column] of columns.entries()) {
      const cell = make("td", columnClass(grid, column), touch(marks[index][place]));
      const meaning = LETTERS.get(marks[index][place])?.[1];
      if (meaning) cell.title = `thread ${thread} of block ${block}, element ${column}: ${meaning}`;
      row.append(cell);
    }
    group.append(row);
  }
  return Sideways.enclose(table, "Picture");
}

/** @type {(scope: string, className: string, content: Node | string) => HTMLTableCellElement} */
function header(scope, className, content) {
  const cell = make("th", className, content);
  cell.scope = scope;
  return cell;
}

/** @type {(grid: Grid, column: number) => string} */
function columnClass({ len, unwritten, columns }, column) {
  const classes = [];
  if (column < 0 || column >= len) classes.push("is-outside");
  if (column === len - 1) classes.push("is-last");
  if (column === -1 && columns.includes(0)) classes.push("is-last");
  if (unwritten.includes(column)) classes.push("is-missed");
  return classes.join(" ");
}

/** @param {string} letter */
function touch(letter) {
  const className = LETTERS.get(letter)?.[0];
  return className ? make("span", `touch ${className}`, letter) : null;
}

/**
 * The key to those marks that the grid has, in any step.
 * @param {Grid} grid
 */
export function keyTo(grid) {
  const used = [grid.marks, ...grid.steps].flat().join("");
  const key = make("p", "key");
  for (const [letter, [, meaning]] of LETTERS) {
    if (used.includes(letter)) key.append(make("span", "", touch(letter), meaning));
  }
  if (grid.unwritten.length > 0) key.append(make("span", "", make("span", "touch is-missed"), "never written"));
  if (grid.columns.includes(grid.len - 1)) key.append(make("span", "", make("span", "edge"), "end of the buffer"));
  return key;
}

const SEATS = new Map([
  ["#", ["seat", "touched memory"]],
  [".", ["seat is-idle", "did not"]],
  ["X", ["seat fault", "went wrong"]],
]);

/** @param {ThreadMap} map */
export function mapView({ title, left, top, blockWidth, blockHeight, rows }) {
  const table = make("table", "seats");
  table.role = "img";
  table.ariaLabel = title;
  for (const [y, letters] of rows.entries()) {
    const row = make("tr", y > 0 && (top + y) % blockHeight === 0 ? "starts-block" : "");
    for (const [x, letter] of [...letters].entries()) {
      row.append(make("td", x > 0 && (left + x) % blockWidth === 0 ? "starts-block" : "", seat(letter)));
    }
    table.append(row);
  }
  const key = make("p", "key");
  for (const [letter, [, meaning]] of SEATS) {
    if (rows.some((row) => row.includes(letter))) key.append(make("span", "", seat(letter), meaning));
  }
  return make("div", "map", make("p", "remark", ...sentence(title)), Sideways.enclose(table, "Threads"), key);
}

/** @param {string} letter */
function seat(letter) {
  return make("span", SEATS.get(letter)?.[0] ?? "", letter === "X" ? "✗" : "");
}
