// The files whose PTX was made when the book was built, and which so need no compiler.
import { downloadJson, once } from "./downloads.js";

/**
 * @typedef {{ path: string, source: string, ptx: string | null, exercise?: string, solution?: string }} File an entry of sources.json
 * @typedef {{ optimised: string, judged: string | null, checking: { Ok?: string, Err?: string } }} Builds
 * @typedef {{ number: number, text: string }} Line
 */

const NAME = "The book's kernels";

export class Shipped {
  #site;
  /** @type {Map<string, any>} */
  #downloads = new Map();

  /** @type {() => Promise<File[]>} */
  files = once(() => downloadJson(new URL("sources.json.packed", this.#site), NAME));

  /** @param {URL} site */
  constructor(site) {
    this.#site = site;
  }

  /** @param {string} path of a JSON file in the site */
  async download(path) {
    const contents = this.#downloads.get(path) ?? (await downloadJson(new URL(path, this.#site), NAME));
    this.#downloads.set(path, contents);
    return contents;
  }

  /**
   * A file with the same code, of which an exercise's comes first, because it has every build.
   *
   * @param {string} source
   */
  async find(source) {
    const code = textOf(codeLines(source));
    const files = await this.files();
    return files.find((file) => file.ptx !== null && textOf(codeLines(file.source)) === code);
  }

  /**
   * PTX with the line numbers of `source`.
   *
   * @param {string} source
   * @returns {Promise<Builds | null>}
   */
  async buildsFor(source) {
    const file = await this.find(source);
    if (!file?.ptx) return null;
    /** @type {Builds} */
    const builds = await this.download(file.ptx);
    const now = codeLines(source);
    const moves = new Map(codeLines(file.source).map((line, place) => [line.number, now[place].number]));
    return {
      optimised: renumber(builds.optimised, moves),
      judged: builds.judged && renumber(builds.judged, moves),
      checking: builds.checking.Ok ? { Ok: renumber(builds.checking.Ok, moves) } : builds.checking,
    };
  }
}

/**
 * The lines that are neither blank nor a plain comment.
 *
 * @param {string} source
 * @returns {Line[]}
 */
function codeLines(source) {
  const texts = source.replace(/^\ufeff/, "").split(/\r\n|\r|\n/);
  const lines = [];
  for (const [place, text] of texts.entries()) {
    const isRemark = /^[ \t]*(\/\/.*)?$/.test(text);
    // A backslash joins two lines, and a comment inside a block comment may end it.
    const isJoined = [text, texts[place - 1] ?? ""].some((line) => line.trimEnd().endsWith("\\"));
    if (!isRemark || isJoined || text.includes("*/")) lines.push({ number: place + 1, text });
  }
  return lines;
}

/** @param {Line[]} lines */
function textOf(lines) {
  return lines.map((line) => line.text).join("\n");
}

/**
 * @param {string} ptx
 * @param {Map<number, number>} moves for each line of the kernel's own file, where it is now
 */
function renumber(ptx, moves) {
  const own = ptx.match(/^\s*\.file\s+(\d+) "\/(?:kernels|source)\/[^"/]+\.cu"/m)?.[1];
  return ptx.replace(/(\.loc|inlined_at)\s+(\d+) (\d+)/g, (whole, word, file, line) =>
    file === own ? `${word} ${file} ${moves.get(Number(line)) ?? 0}` : whole,
  );
}
