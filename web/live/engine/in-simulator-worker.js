// Calls crates/web-engine, whose src/exports.rs is the other side of this.

/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(len: number) => void} buffer_resize
 * @property {() => number} buffer_start
 * @property {() => number} buffer_len
 * @property {() => void} answer
 */

/**
 * Each request has an instance of its own, because an instance never gives memory back.
 *
 * @param {{ module: WebAssembly.Module, request: object }} message
 */
export async function ask({ module, request }) {
  const instance = await WebAssembly.instantiate(module);
  const engine = /** @type {Exports} */ (/** @type {unknown} */ (instance.exports));
  const bytes = new TextEncoder().encode(JSON.stringify(request, wellFormed));
  engine.buffer_resize(bytes.length);
  bufferOf(engine).set(bytes);
  try {
    engine.answer();
  } catch (error) {
    const panic = new TextDecoder().decode(bufferOf(engine));
    if (panic === "" && error instanceof WebAssembly.RuntimeError && /unreachable/i.test(error.message)) {
      return { type: "out-of-memory" };
    }
    return { type: "fault", reason: panic || String(error) };
  }
  const answer = JSON.parse(new TextDecoder().decode(bufferOf(engine)));
  for (const { image } of answer.buffers ?? []) {
    if (image) image.rgba = new Uint8ClampedArray(image.rgba);
  }
  return answer;
}

/** @param {Exports} engine */
function bufferOf(engine) {
  return new Uint8Array(engine.memory.buffer, engine.buffer_start() >>> 0, engine.buffer_len());
}

/**
 * Half of a surrogate pair is no text to Rust.
 *
 * @param {string} _key
 * @param {unknown} value
 */
function wellFormed(_key, value) {
  return typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\ufffd") : value;
}
