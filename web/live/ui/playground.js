// playground.html. Each example keeps its own edits, so choosing another loses nothing.
import fnv1a from "@sindresorhus/fnv1a";
import { Cell } from "./cell.js";
import { button, fill, keepKeys, make, statusLine } from "./dom.js";
import { withoutAnchors } from "./kernel-file.js";
import { carriesSource, fragmentFor, MOST_BYTES, sourceIn } from "./link.js";
import * as store from "./store.js";
import { workControls } from "./work.js";

/** @import { Engine, Problem } from "../engine.js" */

/**
 * Something to start from.
 * @typedef {object} Start
 * @property {string} key
 * @property {string} title
 * @property {() => Promise<string | Problem>} text
 * @property {string[]} [open]
 * @property {string} [photo] What `file` reads until the reader adds one.
 * @property {string} [linked] The source, if it came in a link.
 */

const KEY = "playground";
const LINK_KEY = "playground link ";
const FILE = "kernel.cu";
const READY = "Press Run, or Ctrl+Enter in the editor.";
const FROM_LINK = "This kernel came in a link. It runs only when you press Run.";
const EDITED_LINK = "This kernel came in a link, and has your edits. Reset brings back the link's.";
const BAD_LINK = "The link is damaged or cut short, so its kernel could not be opened. This is the one that you had before.";

/** @type {(engine: Engine, host: HTMLElement) => Promise<void>} */
export async function startPlayground(engine, host) {
  const examples = [...host.querySelectorAll("li")].map((item) => exampleStart(engine, item));
  const starts = new Map([...examples, ...editedLinks()].map((start) => [start.key, start]));
  const menu = make("select", "");
  /** @type {Cell | null} */
  let cell = null;
  /**
   * The part of a link that holds the kernel on show.
   * @type {string | null}
   */
  let fragment = null;

  /** @type {(start: Start, headline: string) => void} */
  function open(start, headline) {
    starts.set(start.key, start);
    if (menu.length !== starts.size) fill(menu, ...[...starts.values()].map(({ title, key }) => new Option(title, key)));
    menu.value = start.key;
    cell?.remove();
    const frame = make("div", "");
    host.append(frame);
    cell = startCell(engine, frame, start);
    cell.outcome.show({ tone: headline === BAD_LINK ? "warning" : "plain", headline });
  }

  async function openAddress() {
    const last = starts.get(store.read(KEY).chosen ?? "") ?? examples[0];
    const isAnchor = !carriesSource(location.hash);
    if (isAnchor && cell) {
      // The address has lost the link, which a reload will need.
      history.replaceState({ fragment }, "");
      return;
    }
    fragment = isAnchor ? (history.state?.fragment ?? null) : location.hash;
    if (fragment === null) {
      open(last, READY);
      return;
    }
    const source = await sourceIn(fragment);
    if (source === null) {
      open(last, BAD_LINK);
      return;
    }
    // This tells one link's edits from another's. `crypto.subtle` is missing from a page served over plain HTTP.
    const key = LINK_KEY + fnv1a(source, { size: 32 }).toString(16);
    open(linkStart(key, source), store.read(key).source === undefined ? FROM_LINK : EDITED_LINK);
  }

  menu.addEventListener("change", () => {
    fragment = null;
    history.replaceState(null, "", location.pathname);
    store.update(KEY, { chosen: menu.value });
    open(starts.get(menu.value) ?? examples[0], READY);
  });
  keepKeys(menu);
  fill(host, make("label", "starts", "Start from ", menu));
  host.classList.add("is-live");
  document.querySelector(".live-work")?.append(workControls());
  document.querySelector("main")?.append(licencesLink());
  addEventListener("hashchange", openAddress);
  await openAddress();
}

/** @type {(engine: Engine, frame: HTMLElement, start: Start) => Cell} */
function startCell(engine, frame, start) {
  const sharing = statusLine("sharing");

  async function share() {
    const file = await cell.file();
    if (file !== null) await showLink(sharing, file);
  }

  const cell = new Cell({
    engine,
    frame,
    key: start.key,
    fileName: FILE,
    labels: { action: "Run", source: "Kernel source", result: "Result" },
    async load() {
      const source = await start.text();
      return typeof source === "string" ? { source } : source;
    },
    perform: (source, watch, picture, photos) => engine.run({ file: FILE, source, picture, photos }, watch),
    photos: { sample: start.photo },
    open: start.open,
    buttons: [button("Share", share)],
    aside: sharing,
    onSave() {
      // The link on show is to the text as it was.
      fill(sharing);
      store.update(KEY, { chosen: start.key });
      if (start.linked !== undefined) store.update(start.key, { original: start.linked });
    },
  });
  return cell;
}

/** @type {(place: HTMLElement, file: string) => Promise<void>} */
async function showLink(place, file) {
  if (new Blob([file]).size > MOST_BYTES) {
    fill(place, "A link holds at most 1 MiB of source. Download this kernel instead.");
    return;
  }
  const field = make("input", "");
  field.readOnly = true;
  field.ariaLabel = "Link";
  field.value = new URL(await fragmentFor(file), location.href).href;
  const advice = make("span", "", "Copy this link. The whole kernel is in it.");
  fill(place, advice, field);
  field.select();
  try {
    await navigator.clipboard.writeText(field.value);
    advice.textContent = "Link copied. The whole kernel is in it.";
  } catch {
    // The reader can copy it from the field.
  }
}

/** @type {(engine: Engine, item: HTMLElement) => Start} */
function exampleStart(engine, item) {
  const { file = "", launch, open, photo } = item.dataset;
  return {
    key: `playground ${file}`,
    title: item.textContent ?? file,
    open: open?.split(" "),
    photo,
    async text() {
      const text = await engine.source(file);
      if (typeof text !== "string") return text;
      return (launch ? `// launch: ${launch}\n` : "") + withoutAnchors(text);
    },
  };
}

/** @type {(key: string, source: string) => Start} */
function linkStart(key, source) {
  const kernel = source.match(/\bvoid (\w{1,40})\(/)?.[1] ?? "a kernel";
  return { key, title: `From a link: ${kernel}`, text: async () => source, linked: source };
}

/** The static book has no such file, so the page's Markdown cannot link to it. */
function licencesLink() {
  const link = make("a", "", "their own licences");
  link.href = new URL("licences.txt", import.meta.url).href;
  return make("p", "", "The editor, CodeMirror, and the compiler come under ", link, ".");
}

function editedLinks() {
  const keys = store.keys().filter((key) => key.startsWith(LINK_KEY) && hasCode(store.read(key)));
  return keys.map((key) => linkStart(key, store.read(key).original ?? ""));
}

/** @param {import("./versions.js").Work} work */
function hasCode({ source, others }) {
  return source !== undefined || others !== undefined;
}
