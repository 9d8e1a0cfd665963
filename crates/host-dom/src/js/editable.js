/** @import { Page, State } from "./types" */

/**
 * The text of an element that has `contenteditable`. A line break at the very end shows no new line, so browsers keep
 * a spare one there, which is no part of the text.
 * @implements {State<HTMLElement>}
 */
export class EditableText {
  #page;

  /** @param {Page} page */
  constructor(page) {
    this.#page = page;
  }

  /** @param {HTMLElement} element */
  read(element) {
    return [this.#textIn(element).replace(/\n$/, "")];
  }

  /**
   * @param {HTMLElement} element
   * @param {string[]} value
   */
  write(element, [text]) {
    const { own, window } = this.#page;
    // Where spaces collapse, Firefox types no-break spaces in their place.
    if (window.getComputedStyle(element).getPropertyValue("white-space-collapse") === "collapse") {
      own(element).style.setProperty("white-space-collapse", "preserve");
    }
    const [old] = this.read(element);
    if (old === text) return;
    const selection = window.getSelection();
    const ends = selection && own(element).matches(":focus") ? this.#endsOf(selection, element) : [];
    own(element).textContent = text.endsWith("\n") ? `${text}\n` : text;
    if (ends.length === 0) return;
    // An offset stays with the text after it if that is unchanged, and otherwise where it was.
    const [anchor, focus] = ends.map((offset) => {
      const after = old.slice(offset);
      return text.endsWith(after) ? text.length - after.length : Math.min(offset, text.length);
    });
    const holder = own(element).firstChild ?? element;
    selection?.setBaseAndExtent(holder, anchor, holder, focus);
  }

  initial() {
    return [""];
  }

  /**
   * A selection's anchor and focus as offsets in an element's text, or nothing if it is elsewhere.
   * @param {Selection} selection
   * @param {HTMLElement} element
   */
  #endsOf({ anchorNode, anchorOffset, focusNode, focusOffset }, element) {
    const { own, document } = this.#page;
    if (!anchorNode || !focusNode || ![anchorNode, focusNode].every((node) => own(element).contains(node))) return [];
    /** @type {(node: Node, offset: number) => number} */
    const lengthBefore = (node, offset) => {
      const range = document.createRange();
      range.setStart(element, 0);
      range.setEnd(node, offset);
      return this.#textIn(range.cloneContents()).length;
    };
    return [lengthBefore(anchorNode, anchorOffset), lengthBefore(focusNode, focusOffset)];
  }

  /**
   * Unlike `innerText`, this does not depend on styles.
   * @param {Node} top
   */
  #textIn(top) {
    const walker = this.#page.document.createTreeWalker(top);
    let text = "";
    for (let node; (node = walker.nextNode()); ) {
      const startsLine = /^(DIV|P)$/.test(node.nodeName) && text !== "" && !text.endsWith("\n");
      if (node.nodeType === Node.TEXT_NODE) text += node.nodeValue;
      else if (node.nodeName === "BR" || startsLine) text += "\n";
    }
    return text;
  }
}
