// The table of variables, with a column for each lane.
import { fill, make } from "../dom.js";
import { axesOf, hasLane, indexOf, lanesOf, shortened } from "./numbers.js";

/** @import { Recording, Row } from "../../engine.js" */

/** @type {(place: HTMLElement, recording: Recording, index: number, options: { faults: number, showsAllDigits: boolean }) => void} */
export function lanesView(place, recording, index, { faults, showsAllDigits }) {
  const step = recording.steps[index];
  const lanes = lanesOf(recording);
  const rows = step.rows.map((row) => recording.rows[row]);
  const earlier = recording.steps[index - 1]?.rows.map((row) => recording.rows[row]);
  /** @param {number} lane */
  const stateOf = (lane) => (hasLane(faults, lane) ? "is-wrong" : hasLane(step.lanes, lane) ? "is-active" : "is-inactive");

  /** @type {(row: Row, before?: string[]) => HTMLElement} */
  function rowView({ name, values }, before) {
    const cells = lanes.map((lane) => {
      const cell = make("td", stateOf(lane), shortened(values[lane], showsAllDigits));
      cell.title = { "": "out of scope", "?": "not set" }[values[lane]] ?? values[lane];
      cell.classList.toggle("is-new", before !== undefined && before[lane] !== values[lane] && !["", "?"].includes(values[lane]));
      return cell;
    });
    return make("tr", "", heading("row", name), ...cells);
  }

  const pills = lanes.map((lane) => {
    const cell = heading("col", make("span", "lane", String(lane)));
    cell.className = stateOf(lane);
    cell.ariaLabel = `lane ${lane}, ${hasLane(step.lanes, lane) ? "active" : "inactive"}`;
    return cell;
  });
  const shape = recording.launches[recording.launch].block;
  const indices = axesOf(shape).map((axis, which) => {
    const values = lanes.map((lane) => String(indexOf(32 * recording.warp + lane, shape)[which]));
    return rowView({ name: `threadIdx.${axis}`, isGiven: true, values });
  });
  const own = rows.filter((row) => commonValue(row) === null);
  const variables = own.map((row) => rowView(row, earlier && (earlier.find(({ name }) => name === row.name)?.values ?? [])));
  const table = make("table", "", make("tr", "", heading("row", "lane"), ...pills), ...indices, ...variables);

  const common = rows.filter((row) => commonValue(row) !== null);
  const given = common.map((row) => make("code", "", `${row.name} = ${shortened(commonValue(row) ?? "", showsAllDigits)}`));
  // The box stays, so that it keeps its scrolling and the keyboard's focus.
  if (!place.firstChild) fill(place, make("p", "given"), Object.assign(make("div", "scroller"), { tabIndex: 0, role: "group", ariaLabel: "Variables" }));
  const [line, scroller] = place.children;
  fill(line, ...given);
  fill(scroller, table);
  const culprit = table.querySelector("th.is-wrong");
  if (culprit instanceof HTMLElement) scroller.scrollLeft = culprit.offsetLeft - scroller.clientWidth / 2;
  // What lies below does not jump up when a variable goes out of scope.
  place.style.minHeight = `${place.offsetHeight}px`;
}

/**
 * That of a parameter which is the same in every lane that has it.
 * @param {Row} row
 */
function commonValue({ isGiven, values }) {
  const distinct = [...new Set(values)].filter((value) => value !== "");
  return isGiven && distinct.length === 1 ? distinct[0] : null;
}

/** @type {(scope: string, content: Node | string) => HTMLElement} */
function heading(scope, content) {
  return Object.assign(make("th", "", content), { scope });
}
