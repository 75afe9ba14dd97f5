// What the engine answered, as a verdict, marks for the editor, and parts that unfold.
/* global Reports */
import { buffersView } from "./buffers.js";
import { make, sentence } from "./dom.js";
import { picturesView } from "./picture.js";
import { plainText, report, terminal } from "./report.js";
import { loadStyles } from "./styles.js";

/** @import { Compilation, Finding, Judgement, RunResult } from "../engine.js" */
/** @import { Mark, Shown } from "./outcome.js" */
/** @import { Origin } from "./picture.js" */

await loadStyles("result.css");

/** An answer that fails for one of these has the right values. */
const COSTS = ["access-pattern", "waste"];

/**
 * @param {RunResult | Judgement} answer
 * @param {Origin} origin
 * @param {Set<string>} openParts It follows the reader's folding, from one run to the next.
 * @returns {Shown}
 */
export function describe(answer, origin, openParts) {
  return answer.type === "run" ? describeRun(answer, origin, openParts) : describeJudgement(answer);
}

/** @type {(run: RunResult, origin: Origin, openParts: Set<string>) => Shown} */
function describeRun(run, origin, openParts) {
  const findings = run.launches.flatMap((launch) => launch.findings);
  const warnings = run.launches.flatMap((launch) => launch.warnings);
  const printed = run.launches.map((launch) => launch.printed).join("");
  const drawn = run.launches.filter((launch) => launch.picture?.grids.length || launch.picture?.map);
  const faultTone = run.verdict === "mistake" ? "wrong" : "warning";

  const marks = [
    ...compilerMarks(run.compilation),
    ...findings.flatMap((finding) => findingMarks(finding, faultTone)),
    ...warnings.flatMap((warning) => findingMarks(warning, "warning")),
  ];
  if (run.error && run.errorLine) marks.push({ line: run.errorLine, text: titleOf(run.error), tone: faultTone });

  const details = [
    run.error ? report(run.error, faultTone) : compilerWarnings(run.compilation),
    ...findings.map((finding) => report(finding.message, faultTone)),
    ...warnings.map((warning) => report(warning.message, "warning")),
    titledText("Printed", printed),
  ];
  /** @type {(name: string, title: string, summary: string, view: HTMLElement) => void} */
  function addPart(name, title, summary, view) {
    details.push(foldingPart(name, make("summary", "part-title", title, make("span", "", summary)), view, openParts));
  }
  if (run.buffers.length > 0) addPart("buffers", "Buffers", "what they hold afterwards", buffersView(run.buffers, origin.showWrite));
  if (drawn.length > 0) addPart("picture", "Picture", "which thread touched which element", picturesView(drawn, origin));
  if (run.profiles.length > 0) addPart("profile", "Profile", "what each line costs", profilesView(run));

  if (run.verdict !== "clean") return { tone: faultTone, headline: faultHeadline(run, findings), details, marks };
  const [headline, ...notes] = (run.conclusion ?? "").split("\n");
  details.unshift(...notes.map((note) => make("p", "remark", ...sentence(note))));
  return { tone: warnings.length > 0 ? "warning" : "right", headline, details, marks };
}

/** @type {(run: RunResult, findings: Finding[]) => string} */
function faultHeadline(run, findings) {
  if (run.compilation.diagnostics.some(({ severity }) => severity === "error")) return "It does not compile.";
  if (findings.length === 0) return "Nothing was launched.";
  const lead = run.verdict === "mistake" ? "A mistake" : "The simulator cannot tell";
  return `${lead}: ${findings[0].title}.`;
}

/** @type {(judgement: Judgement) => Shown} */
function describeJudgement({ failure, warnings, compilation }) {
  const marks = compilerMarks(compilation);
  const warned = warnings.map((warning) => report(warning, "warning"));
  if (!failure) return { tone: "right", headline: "Solved. It passed every case.", details: warned, marks };

  const compiles = failure.reason !== "does-not-compile";
  if (compiles && failure.line) marks.push({ line: failure.line, text: titleOf(failure.message), tone: "wrong" });
  let headline = compiles ? "Not yet." : "It does not compile.";
  if (failure.case) headline = `Not yet. It fails with ${failure.case}.`;
  if (COSTS.includes(failure.reason)) headline = "Not yet. The values are right, but it costs too much.";
  const details = [
    report(failure.message, "wrong"),
    titledText("Values", failure.values),
    titledText("Printed", failure.printed),
    failure.picture ? plainText("Which thread touched which element", failure.picture) : null,
    ...warned,
  ];
  return { tone: "wrong", headline, details, marks };
}

/** @type {(title: string, text?: string) => HTMLElement | null} */
function titledText(title, text) {
  return text ? make("div", "part", make("p", "part-title", title), plainText(title, text)) : null;
}

/** @type {(compilation: Compilation) => Mark[]} */
function compilerMarks({ diagnostics }) {
  return diagnostics.flatMap(({ severity, line, message }) => {
    if (line === null || severity === "note") return [];
    return [{ line, text: message, tone: severity === "error" ? "wrong" : "warning" }];
  });
}

/** @param {Compilation} compilation */
function compilerWarnings({ log }) {
  return log.trim() ? report(log, "warning") : null;
}

/** @type {(finding: Finding, tone: Mark["tone"]) => Mark[]} */
function findingMarks({ sites, title }, tone) {
  return sites.map(({ line, text }) => ({ line, text: text || title, tone }));
}

/** @param {string} message */
function titleOf(message) {
  return message.split("\n")[0].replace(/^error: /, "");
}

/** @type {(name: string, summary: HTMLElement, view: HTMLElement, openParts: Set<string>) => HTMLElement} */
function foldingPart(name, summary, view, openParts) {
  const part = make("details", `part ${name}`, summary, view);
  part.open = openParts.has(name);
  // Not the toggle event, which printing causes too.
  summary.addEventListener("click", () => {
    if (part.open) openParts.delete(name);
    else openParts.add(name);
  });
  return part;
}

/** @param {RunResult} run */
function profilesView({ profiles, comparison, compilation }) {
  const views = profiles.map(({ kernel, rows }) => {
    const plain = new Set(rows.filter((row) => !row.isCostly).map((row) => row.text));
    const texts = Reports.unwrappedLines(rows.map((row) => row.text).join("\n"));
    const lines = texts.map((text) => make("span", plain.has(text) ? "" : "costly", Reports.line(text)));
    return terminal("profile", `Profile of ${kernel}`, ...lines);
  });
  if (comparison) views.unshift(terminal("profile", "The kernels side by side", ...comparison.split("\n").map((line) => make("span", "", line || " "))));
  if (compilation.by === "shipped") return make("div", "", ...views);
  const caution = "The page compiled this with clang. NVIDIA's compiler may arrange it differently, and so give other counts.";
  return make("div", "", ...views, make("p", "remark", caution));
}
