/** @import { Page } from "./types" */

// Kept in step with the key `DomProperty` in batch/properties.rs.
const CLEARED = 0, BOOL = 1, NUMBER = 2;

/** JavaScript properties, whose names and values guard.rs has checked. */
export class Properties {
  #page;
  /**
   * What each property held before its first write.
   * @type {WeakMap<Element, Map<string, unknown>>}
   */
  #initial = new WeakMap();

  /** @param {Page} page */
  constructor(page) {
    this.#page = page;
  }

  /**
   * @param {Element & Record<string, unknown>} element
   * @param {Uint32Array} numbers The sort of value, and its bits.
   * @param {string[]} texts The name, and the value if that is text.
   */
  write(element, [sort, high, low], [name, text]) {
    const isMethod = name in this.#page.window.HTMLElement.prototype && typeof element[name] === "function";
    if (isMethod) throw new TypeError(`${name} is a method of every element, and cannot be bound`);
    const initial = this.#initial.get(element) ?? new Map();
    if (!initial.has(name)) this.#initial.set(element, initial.set(name, element[name]));

    if (sort === CLEARED) element[name] = initial.get(name);
    else if (sort === BOOL) element[name] = low === 1;
    else element[name] = sort === NUMBER ? floatOf(high, low) : text;
    // Loading another source returns to the default rate.
    if (name === "playbackRate" && "defaultPlaybackRate" in element) element.defaultPlaybackRate = element[name];
  }
}

/**
 * @param {number} high
 * @param {number} low
 */
function floatOf(high, low) {
  const bits = new DataView(new ArrayBuffer(8));
  bits.setUint32(0, high);
  bits.setUint32(4, low);
  return bits.getFloat64(0);
}
