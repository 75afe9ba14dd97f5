// A link that carries a kernel. The source is in the fragment, which a browser sends to no server.

const START = "#source=";
/** The engine's own limit. */
export const MOST_BYTES = 1 << 20;

/** @type {(source: string) => Promise<string>} */
export async function fragmentFor(source) {
  // gzip has a checksum, so a link that was cut short is noticed.
  const packed = new Blob([source]).stream().pipeThrough(new CompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return START + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** @type {(fragment: string) => boolean} */
export function carriesSource(fragment) {
  return fragment.startsWith(START);
}

/**
 * Null if the link is damaged, or holds more than a kernel may.
 * @type {(fragment: string) => Promise<string | null>}
 */
export async function sourceIn(fragment) {
  try {
    const base64 = fragment.slice(START.length).replaceAll("-", "+").replaceAll("_", "/");
    const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
    const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    const reader = unpacked.getReader();
    const pieces = [];
    let size = 0;
    for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
      size += piece.value.length;
      if (size > MOST_BYTES) return null;
      pieces.push(piece.value);
    }
    const text = await new Blob(pieces).text();
    return text.replace(/\r\n?/g, "\n").replace(/\n$/, "");
  } catch {
    return null;
  }
}
