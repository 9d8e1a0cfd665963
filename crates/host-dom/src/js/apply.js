// Kept in step with `Op` in batch/script.rs.
const NAME = 0, CREATE_HTML = 1, CREATE_SVG = 2, CREATE_TEXT = 3, KEEP = 4, CLONE = 5, PLACE = 6, REMOVE = 7,
  FORGET = 8, TEXT = 9, SET_ATTRIBUTE = 10, REMOVE_ATTRIBUTE = 11, ADD_CLASS = 12, REMOVE_CLASS = 13, STYLE = 14,
  LISTEN = 15, WATCH = 16, VALUE = 17, RESET_VALUE = 18, CHECKED = 19, FOCUSED = 20, TRANSLATE = 21;
// Kept in step with `Watched` in host/properties.rs.
const WATCH_VALUE = 0, WATCH_CHECKED = 1;

const SVG = "http://www.w3.org/2000/svg";
// A form's controls, and some named elements of a document, hide the members that have their names.
const { createElement, createElementNS, createTextNode, importNode } = Document.prototype;
const member = (node, name) => Reflect.get(Object.getPrototypeOf(node), name, node);
const call = (node, name, first, second) => member(node, name).call(node, first, second);
const hasList = (op) => (op >= KEEP && op <= FORGET) || op === TRANSLATE;

/** Runs the scripts that batch/script.rs writes. */
export class Interpreter {
  #names = [];
  #stencils = [];
  /** Holds the stencils, since nothing in it loads or plays. */
  #inert = createElement.call(document, "template").content.ownerDocument;
  /** Whether this script took the focus away on purpose. */
  #blurred = false;

  constructor(page, events, fields, drags) {
    Object.assign(this, { page, events, fields, drags });
  }

  run(words, text, hasMoves) {
    const { page } = this;
    // The page's own code may run below, and grow the memory that `words` is a view of.
    words = words.slice();
    const focused = hasMoves ? page.root.getRootNode().activeElement : null;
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
    if (focused?.isConnected && document.activeElement === document.body && !this.#blurred) focused.focus({ preventScroll: true });
    page.muted = this.#blurred = false;
  }

  #runOne(op, number, operand, text) {
    const node = this.page.nodes[number];
    const names = this.#names;
    switch (op) {
      case NAME: names[operand] = text; break;
      case CREATE_HTML: this.#adopt(number, createElement.call(document, names[operand])); break;
      case CREATE_SVG: this.#adopt(number, createElementNS.call(document, SVG, names[operand])); break;
      case CREATE_TEXT: this.#adopt(number, createTextNode.call(document, "")); break;
      case TEXT: (this.textOf(node) ?? call(node, "insertBefore", new Text(), member(node, "firstChild"))).data = text; break;
      case SET_ATTRIBUTE: call(node, "setAttribute", names[operand], text); break;
      case REMOVE_ATTRIBUTE: call(node, "removeAttribute", names[operand]); break;
      case ADD_CLASS: member(node, "classList").add(names[operand]); break;
      case REMOVE_CLASS: member(node, "classList").remove(names[operand]); break;
      case STYLE:
        // A value that does not parse is ignored, and must not leave the old one standing.
        member(node, "style").removeProperty(names[operand]);
        member(node, "style").setProperty(names[operand], text);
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
      case FOCUSED: this.#focus(node, operand === 1); break;
    }
  }

  #runList(op, number, words, start, end) {
    const { nodes } = this.page;
    switch (op) {
      case KEEP: this.#keep(number, Array.from(words.subarray(start, end), (number) => nodes[number])); break;
      case CLONE: this.#clone(this.#stencils[number], words, start); break;
      case PLACE: place(nodes[number], nodes[words[start]], nodes[words[start + 1]]); break;
      case REMOVE: remove(Array.from(words.subarray(start, end), (number) => nodes[number])); break;
      case FORGET: for (let at = start; at < end; at++) nodes[words[at]] = undefined; break;
      case TRANSLATE:
        this.drags.translate(nodes[number], start < end ? [...new Float32Array(words.buffer, start * 4, 3)] : null);
        break;
    }
  }

  /** The text node that holds a node's `Text`: itself, or a first child that has no number. */
  textOf(node) {
    if (node.nodeType === Node.TEXT_NODE) return node;
    const first = node.firstChild;
    return first?.nodeType === Node.TEXT_NODE && first[this.page.NUMBER] === undefined ? first : null;
  }

  #adopt(number, node) {
    node[this.page.NUMBER] = number;
    this.page.nodes[number] = node;
  }

  /** Copies a subtree, with the way to each of its nodes from an earlier one. */
  #keep(number, subtree) {
    const steps = subtree.slice(1).map((node) => {
      const sibling = subtree.indexOf(node.previousSibling);
      if (sibling >= 0) return { from: sibling, down: false, across: true };
      return { from: subtree.indexOf(node.parentNode), down: true, across: node.previousSibling !== null };
    });
    this.#stencils[number] = { top: importNode.call(this.#inert, subtree[0], true), steps };
  }

  #clone({ top, steps }, words, start) {
    const { nodes } = this.page;
    this.#adopt(words[start], importNode.call(document, top, true));
    for (let step = 0; step < steps.length; step++) {
      const { from, down, across } = steps[step];
      let node = nodes[words[start + from]];
      if (down) node = node.firstChild;
      if (across) node = node.nextSibling;
      this.#adopt(words[start + step + 1], node);
    }
  }

  #focus(element, focused) {
    this.#blurred ||= !focused && element.matches(":focus");
    // The element that loses the focus to this one should hear of it.
    this.page.muted = false;
    if (focused) call(element, "focus");
    else call(element, "blur");
    this.page.muted = true;
  }
}

function place(node, parent, before) {
  // The root stands for no sibling, and another script may have taken a real one away.
  if (before?.parentNode !== parent) before = null;
  if (parent.moveBefore && node.isConnected && parent.isConnected) call(parent, "moveBefore", node, before);
  else call(parent, "insertBefore", node, before);
}

function remove(siblings) {
  const parent = siblings[0].parentNode;
  const isAll = siblings.length > 1 && parent?.childNodes.length === siblings.length;
  if (isAll && siblings.every((node) => node.parentNode === parent)) parent.textContent = "";
  else for (const node of siblings) call(node, "remove");
}
