/** @import { Page } from "./types" */

const IMPORTANT = /!\s*important\s*$/i;

/** Inline styles. Where two of an element's overlap, the narrower stands, whichever was written last. */
export class Styles {
  #page;
  /**
   * What each element has been given, since a shorthand overwrites its parts in the element's own `style`.
   * @type {WeakMap<Node, Map<string, string>>}
   */
  #given = new WeakMap();
  /** @type {Map<string, string[]>} */
  #longhands = new Map();

  /** @param {Page} page */
  constructor(page) {
    this.#page = page;
  }

  /**
   * @param {HTMLElement} element
   * @param {string} name
   * @param {string} value Empty to clear it.
   */
  write(element, name, value) {
    const { style } = this.#page.own(element);
    const given = this.#given.get(element) ?? new Map();
    this.#given.set(element, given.set(name, value));
    // A value that does not parse is ignored, and must not leave the old one standing.
    style.removeProperty(name);
    const names = [...given.keys()];
    const isAlone = names.every((other) => other === name || !this.#overlap(name, other));
    for (const due of isAlone ? [name] : names.sort((a, b) => this.#widestFirst(a, b))) {
      const text = given.get(due);
      if (text) style.setProperty(due, text.replace(IMPORTANT, ""), IMPORTANT.test(text) ? "important" : "");
    }
  }

  /**
   * A copy of what a node has been given, for its clones to inherit.
   * @param {Node} node
   */
  of(node) {
    const given = this.#given.get(node);
    return given && new Map(given);
  }

  /**
   * @param {Node} clone
   * @param {Map<string, string>} given
   */
  inherit(clone, given) {
    this.#given.set(clone, new Map(given));
  }

  /**
   * @param {string} a
   * @param {string} b
   */
  #overlap(a, b) {
    return this.#longhandsOf(a).some((longhand) => this.#longhandsOf(b).includes(longhand));
  }

  /**
   * @param {string} a
   * @param {string} b
   */
  #widestFirst(a, b) {
    return this.#longhandsOf(b).length - this.#longhandsOf(a).length || (a < b ? -1 : 1);
  }

  /** @param {string} name */
  #longhandsOf(name) {
    let longhands = this.#longhands.get(name);
    if (!longhands) {
      const { style } = this.#page.document.createElement("div");
      style.setProperty(name, "initial");
      this.#longhands.set(name, (longhands = [...style]));
    }
    return longhands;
  }
}
