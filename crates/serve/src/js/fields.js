/** @import { Page, Report } from "./host.js" */

import { Choices, EditableText, Fields, Modal } from "./host.js";

// Kept in step with `Watched` in mirrorset-host-dom.
const VALUE = 0, EDITABLE_TEXT = 3;
const TYPED_INTO = ["textarea", "text", "search", "url", "tel", "password", "email", "number"];

/**
 * @typedef {object} Typing What the user has done to a field since it was last written.
 * @property {number} lastEdit The number of its last report.
 * @property {Set<number>} hashes Of each text that it has held.
 */

/** Fields that keep what the user has typed: from a write that crossed it on the way, and through a reconnection. */
export class TypedFields extends Fields {
  /** How many of the page's reports the view had been given when it made the last patch. */
  heard = 0;
  #page;
  #editable;
  /** @type {WeakMap<Element, Typing>} */
  #typing = new WeakMap();

  /** @param {Page} page */
  constructor(page) {
    const editable = new EditableText(page);
    super(page, new Choices(), editable, new Modal(page));
    this.#page = page;
    this.#editable = editable;
  }

  /**
   * The server merges a write that is held back here with the edits that it crossed, and sends the result.
   * @type {Fields["set"]}
   */
  set(field, state, value) {
    if (!isText(state) || !this.#isUnheard(field)) super.set(field, state, value);
  }

  /**
   * Takes in a report on its way out, and says whether it is of typing.
   * @param {Report} report
   * @param {number} position Among all the page's reports, from 1.
   */
  note({ kind, number, texts: [text], data: [state] }, position) {
    const field = this.#page.node(number);
    if (!["changed", "stored"].includes(kind) || !isText(state) || !field) return false;
    if (state === VALUE && !TYPED_INTO.includes(/** @type {HTMLInputElement} */ (field).type)) return false;
    const typing = (kind === "changed" && this.#typing.get(field)) || { lastEdit: 0, hashes: new Set() };
    typing.hashes.add(hash(text));
    this.#typing.set(field, typing);
    if (kind === "changed") typing.lastEdit = position;
    return kind === "changed";
  }

  /** Notes the typed texts, the focus and the caret. The function that it returns puts them into a page built anew. */
  remember() {
    const { own, root, document } = this.#page;
    const edited = [...root.querySelectorAll("*")].filter((field) => this.#typing.get(field)?.lastEdit);
    const texts = edited.map((field) => ({ field, find: finder(this.#page, field), text: this.#read(field) }));
    const focused = /** @type {HTMLInputElement} */ (document.activeElement);
    const findFocused = root.contains(focused) ? finder(this.#page, focused) : () => undefined;
    const { selectionStart, selectionEnd, selectionDirection } = own(focused);
    return () => {
      for (const { field, find, text } of texts) {
        const successor = find();
        if (!successor || this.#read(successor) === text) continue;
        // Otherwise the program had heard all of it, and the world has changed since.
        const isOurs = this.#isUnheard(field) || this.#typing.get(field)?.hashes.has(hash(this.#read(successor)));
        if (isOurs) this.#type(successor, text);
      }
      const successor = own(findFocused());
      successor?.focus({ preventScroll: true });
      if (successor?.isContentEditable) {
        document.getSelection()?.selectAllChildren(successor);
        document.getSelection()?.collapseToEnd();
      } else if (typeof selectionStart === "number" && typeof successor?.selectionStart === "number") {
        successor.setSelectionRange(selectionStart, selectionEnd, selectionDirection ?? undefined);
      }
    };
  }

  /** @param {Element} field */
  #isUnheard(field) {
    return (this.#typing.get(field)?.lastEdit ?? 0) > this.heard;
  }

  /** @param {Element} field */
  #read(field) {
    return isControl(field) ? field.value : this.#editable.read(/** @type {HTMLElement} */ (field))[0];
  }

  /**
   * @param {HTMLElement} field
   * @param {string} text
   */
  #type(field, text) {
    if (isControl(field)) field.value = text;
    else this.#editable.write(field, [text]);
    this.#page.own(field).dispatchEvent(new Event("input", { bubbles: true }));
  }
}

/** @param {number} state */
function isText(state) {
  return state === VALUE || state === EDITABLE_TEXT;
}

/**
 * @param {Element} field
 * @returns {field is HTMLInputElement | HTMLTextAreaElement}
 */
function isControl(field) {
  return field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;
}

/**
 * Finds an element's like in a page built anew: by its id, or else by its place among as many of its sort.
 * @param {Page} page
 * @param {Element} element
 */
function finder({ root, own }, element) {
  const sortOf = (/** @type {Element} */ it) => ["id", "type", "name", "contenteditable"].map((name) => own(it).getAttribute(name)).join();
  const [tag, sort] = [own(element).localName, sortOf(element)];
  const alike = () => [...root.getElementsByTagName(tag)].filter((other) => sortOf(other) === sort);
  const before = alike();
  return () => {
    const now = /** @type {HTMLInputElement[]} */ (alike());
    return now.length === before.length ? now[before.indexOf(element)] : undefined;
  };
}

/** @param {string} text */
function hash(text) {
  let sum = 0;
  for (let at = 0; at < text.length; at++) sum = Math.imul(sum ^ text.charCodeAt(at), 0x01000193) + 1;
  return sum;
}
