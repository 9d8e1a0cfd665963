// Kept in step with `Op` in batch/script.rs.
const NAME = 0, CREATE_HTML = 1, CREATE_SVG = 2, CREATE_TEXT = 3, KEEP = 4, CLONE = 5, PLACE = 6, REMOVE = 7,
  FORGET = 8, TEXT = 9, SET_ATTRIBUTE = 10, REMOVE_ATTRIBUTE = 11, ADD_CLASS = 12, REMOVE_CLASS = 13, STYLE = 14,
  LISTEN = 15, WATCH = 16, VALUE = 17, RESET_VALUE = 18, CHECKED = 19, FOCUSED = 20, TRANSLATE = 21;
// Kept in step with `Watched` in host/properties.rs.
const WATCH_VALUE = 0, WATCH_CHECKED = 1;

const SVG = "http://www.w3.org/2000/svg";
const hasList = (op) => (op >= KEEP && op <= FORGET) || op === TRANSLATE;

/** Runs the scripts that batch/script.rs writes. */
export class Interpreter {
  #names = [];
  #stencils = [];
  /** Holds the stencils, since nothing in it loads or plays. */
  #inert;
  #document;
  #import;
  /** Whether this script took the focus away on purpose. */
  #blurred = false;

  constructor(page, events, fields, drags) {
    Object.assign(this, { page, events, fields, drags });
    this.#document = page.own(document);
    this.#import = this.#document.importNode;
    this.#inert = this.#document.createElement("template").content.ownerDocument;
  }

  run(words, text, hasMoves) {
    const { page } = this;
    const { own } = page;
    // The page's own code may run below, and grow the memory that `words` is a view of.
    words = words.slice();
    const focused = hasMoves ? own(own(page.root).getRootNode()).activeElement : null;
    page.muted = true;
    page.unobserved(() => {
      for (let at = 0, read = 0; at < words.length; ) {
        const op = words[at], number = words[at + 1], operand = words[at + 2], length = words[at + 3];
        at += 4;
        try {
          if (hasList(op)) this.#runList(op, number, words, at, at + operand);
          else this.#runOne(op, number, operand, length ? text.substring(read, read + length) : "");
        } catch (error) {
          page.note("failed", page.nodes[op === KEEP || op === CLONE ? words[at] : number], String(error));
        }
        read += length;
        if (hasList(op)) at += operand;
      }
    });
    // Without `moveBefore`, or on its way into a new parent, a node drops the focus.
    const isDropped = own(focused)?.isConnected && this.#document.activeElement === this.#document.body;
    if (isDropped) this.fields.endComposition();
    if (isDropped && !this.#blurred) own(focused).focus({ preventScroll: true });
    page.muted = this.#blurred = false;
  }

  #runOne(op, number, operand, text) {
    const { nodes, own } = this.page;
    const node = nodes[number];
    const names = this.#names;
    switch (op) {
      case NAME: names[operand] = text; break;
      case CREATE_HTML: this.#adopt(number, this.#document.createElement(names[operand])); break;
      case CREATE_SVG: this.#adopt(number, this.#document.createElementNS(SVG, names[operand])); break;
      case CREATE_TEXT: this.#adopt(number, new Text()); break;
      case TEXT: (this.textOf(node) ?? own(node).insertBefore(new Text(), own(node).firstChild)).data = text; break;
      case SET_ATTRIBUTE: own(node).setAttribute(names[operand], text); break;
      case REMOVE_ATTRIBUTE: own(node).removeAttribute(names[operand]); break;
      case ADD_CLASS: own(node).classList.add(names[operand]); break;
      case REMOVE_CLASS: own(node).classList.remove(names[operand]); break;
      case STYLE:
        // A value that does not parse is ignored, and must not leave the old one standing.
        own(node).style.removeProperty(names[operand]);
        own(node).style.setProperty(names[operand], text);
        break;
      case LISTEN: this.events.listen(node, names[operand >> 1], operand >> 1, (operand & 1) === 1); break;
      case WATCH:
        if (operand === WATCH_VALUE) this.fields.watchValue(node);
        else if (operand === WATCH_CHECKED) this.fields.watchChecked(node);
        else this.drags.watch(node);
        break;
      case VALUE: this.fields.setValue(node, text); break;
      case RESET_VALUE: this.fields.resetValue(node); break;
      case CHECKED: node.checked = operand === 1; break;
      case FOCUSED: this.#focus(own(node), operand === 1); break;
    }
  }

  #runList(op, number, words, start, end) {
    const { nodes } = this.page;
    switch (op) {
      case KEEP: this.#keep(number, Array.from(words.subarray(start, end), (number) => nodes[number])); break;
      case CLONE: this.#clone(this.#stencils[number], words, start); break;
      case PLACE: this.#place(nodes[number], nodes[words[start]], nodes[words[start + 1]]); break;
      case REMOVE: this.#remove(Array.from(words.subarray(start, end), (number) => nodes[number])); break;
      case FORGET: for (let at = start; at < end; at++) nodes[words[at]] = undefined; break;
      case TRANSLATE:
        this.drags.translate(nodes[number], start < end ? [...new Float32Array(words.buffer, start * 4, 3)] : null);
        break;
    }
  }

  /** The text node that holds a node's `Text`: itself, or a first child that has no number. */
  textOf(node) {
    if (node instanceof Text) return node;
    const first = this.page.own(node).firstChild;
    return first instanceof Text && first[this.page.NUMBER] === undefined ? first : null;
  }

  #adopt(number, node) {
    node[this.page.NUMBER] = number;
    this.page.nodes[number] = node;
  }

  /** Copies a subtree, with the way to each of its nodes from an earlier one. */
  #keep(number, subtree) {
    const steps = subtree.slice(1).map(this.page.own).map(({ previousSibling, parentNode }) => {
      const sibling = subtree.indexOf(previousSibling);
      if (sibling >= 0) return { from: sibling, down: false, across: true };
      return { from: subtree.indexOf(parentNode), down: true, across: previousSibling !== null };
    });
    this.#stencils[number] = { top: this.#inert.importNode(subtree[0], true), steps };
  }

  #clone({ top, steps }, words, start) {
    const { nodes, own } = this.page;
    this.#adopt(words[start], this.#import(top, true));
    for (let step = 0; step < steps.length; step++) {
      const { from, down, across } = steps[step];
      let node = nodes[words[start + from]];
      if (down) node = own(node).firstChild;
      if (across) node = own(node).nextSibling;
      this.#adopt(words[start + step + 1], node);
    }
  }

  #focus(element, focused) {
    this.#blurred ||= !focused && element.matches(":focus");
    // The element that loses the focus to this one should hear of it.
    this.page.muted = false;
    if (focused) element.focus();
    else element.blur();
    this.page.muted = true;
  }

  #place(node, parent, before) {
    const { own } = this.page;
    const holder = own(parent);
    // The root stands for no sibling, and another script may have taken a real one away.
    if (own(before)?.parentNode !== parent) before = null;
    if (holder.moveBefore && own(node).isConnected && holder.isConnected) holder.moveBefore(node, before);
    else holder.insertBefore(node, before);
  }

  #remove(siblings) {
    const { own } = this.page;
    const parent = own(siblings[0]).parentNode;
    const isAll = siblings.length > 1 && own(parent)?.childNodes.length === siblings.length;
    if (isAll && siblings.every((node) => own(node).parentNode === parent)) own(parent).textContent = "";
    else for (const node of siblings) own(node).remove();
  }
}
