// Fetches the engine's files. Whatever goes wrong becomes a `Trouble`.
import { Trouble, downloadFailed, notBuilt } from "./problems.js";

/** A download that brings nothing for this long has failed. */
const PATIENCE_MS = 30_000;

/**
 * @param {URL} url
 * @param {string} what its name, to begin a sentence
 * @param {(bytes: number) => void} onPiece
 * @returns {Promise<Blob>}
 */
export async function download(url, what, onPiece = () => {}) {
  const silence = new AbortController();
  let timer = setTimeout(() => silence.abort(), PATIENCE_MS);
  try {
    const response = await fetch(url, { signal: silence.signal });
    if (response.status === 404) throw notBuilt();
    if (!response.ok || !response.body) throw downloadFailed(what);
    const reader = response.body.getReader();
    const pieces = [];
    for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
      clearTimeout(timer);
      timer = setTimeout(() => silence.abort(), PATIENCE_MS);
      pieces.push(piece.value);
      onPiece(piece.value.length);
    }
    return new Blob(pieces);
  } catch (error) {
    throw error instanceof Trouble ? error : downloadFailed(what);
  } finally {
    clearTimeout(timer);
  }
}

/**
 * @param {URL} url
 * @param {string} what
 * @returns {Promise<any>}
 */
export async function downloadJson(url, what) {
  const file = await download(url, what);
  try {
    return await new Response(url.pathname.endsWith(".packed") ? unpack(file) : file).json();
  } catch {
    // Such as a hotel's page for logging in.
    throw downloadFailed(what);
  }
}

/** @param {Blob} file gzipped */
export function unpack(file) {
  return file.stream().pipeThrough(new DecompressionStream("gzip"));
}

/**
 * Calls `make` when first asked, and again only if that failed.
 *
 * @template T
 * @param {() => Promise<T>} make
 * @returns {() => Promise<T>}
 */
export function once(make) {
  /** @type {Promise<T> | null} */
  let made = null;
  return () => {
    made ??= make().catch((error) => {
      made = null;
      throw error;
    });
    return made;
  };
}
