// What crosses the socket. Kept in step with message.rs.

/**
 * @typedef {object} Item A report, or word that a patch has been applied.
 * @property {string} kind
 * @property {number} [number]
 * @property {string[]} [texts]
 * @property {number[]} [data]
 * @property {Uint8Array<ArrayBuffer>} [bytes]
 */

// A bound text may itself begin with a byte order mark.
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const encoder = new TextEncoder();

/**
 * A patch is in postcard's format, in which each integer and length is LEB128.
 * @param {ArrayBuffer} message
 */
export function decode(message) {
  const bytes = new Uint8Array(message);
  let at = 0;
  const integer = () => {
    for (let value = 0, scale = 1; ; scale *= 128) {
      value += (bytes[at] & 127) * scale;
      if (bytes[at++] < 128) return value;
    }
  };
  const [heard, hasMoves, words] = [integer(), integer() === 1, new Uint32Array(integer())];
  for (let index = 0; index < words.length; index++) words[index] = integer();
  const length = integer();
  return { heard, hasMoves, words, text: decoder.decode(bytes.subarray(at, at + length)) };
}

/**
 * As few messages as hold the items. One that is past the limit by itself goes alone, for the server to refuse.
 * @param {Item[]} items
 * @param {number} limit In bytes.
 * @returns {Uint8Array<ArrayBuffer>[]}
 */
export function encode(items, limit) {
  const entries = items.map(({ kind, number, texts, data, bytes }) => ({
    kind,
    node: number,
    // JSON for Rust can hold neither half of a surrogate pair nor NaN.
    texts: texts?.map((text) => text.toWellFormed()),
    numbers: data?.map((value) => (Number.isFinite(value) ? value : 0)),
    bytes: bytes?.length || undefined,
  }));
  const parts = [encoder.encode(JSON.stringify(entries)), ...items.flatMap(({ bytes }) => (bytes ? [bytes] : []))];
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  if (length > limit && items.length > 1) {
    const half = items.length >> 1;
    return [items.slice(0, half), items.slice(half)].flatMap((some) => encode(some, limit));
  }
  const message = new Uint8Array(length);
  parts.reduce((at, part) => (message.set(part, at), at + part.length), 0);
  return [message];
}
