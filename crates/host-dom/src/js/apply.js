// Kept in step with `Op` in batch/script.rs.
const NAME = 0, CREATE_HTML = 1, CREATE_SVG = 2, CREATE_TEXT = 3, KEEP = 4, CLONE = 5, PLACE = 6, REMOVE = 7,
  FORGET = 8, TEXT = 9, SET_ATTRIBUTE = 10, REMOVE_ATTRIBUTE = 11, ADD_CLASS = 12, REMOVE_CLASS = 13, STYLE = 14,
  LISTEN = 15, WATCH = 16, RESET_STATE = 17, FOCUSED = 18, CREATE_MATHML = 19, TRANSLATE = 20, SCROLL = 21, STATE = 22,
  PROPERTY = 23, LISTENER = 24;
// Kept in step with `Watched` in batch/reports.rs. The others are the states of fields.js.
const WATCH_TRANSLATION = 5, WATCH_SCROLL = 6, WATCH_SIZE = 7;

const SVG = "http://www.w3.org/2000/svg";
const MATHML = "http://www.w3.org/1998/Math/MathML";
/** The prefixes to which the HTML parser gives a namespace, in SVG and MathML. */
const NAMESPACES = new Map([["xlink", "http://www.w3.org/1999/xlink"], ["xml", "http://www.w3.org/XML/1998/namespace"]]);
const hasList = (op) => (op >= KEEP && op <= FORGET) || op >= TRANSLATE;

/** Runs the scripts that batch/script.rs writes. */
export class Interpreter {
  #names = [];
  #stencils = [];
  /** Holds the stencils, since nothing in it loads or plays. */
  #inert;
  #document;
  #import;
  /** The writes of `Focused`, which wait until dialogs have opened. */
  #focusing = [];

  constructor(page, events, fields, drags, styles, layout, properties) {
    Object.assign(this, { page, events, fields, drags, styles, layout, properties });
    this.#document = page.document;
    this.#import = this.#document.importNode;
    this.#inert = this.#document.createElement("template").content.ownerDocument;
  }

  run(words, text, hasMoves) {
    const { page } = this;
    const { own } = page;
    // The page's own code may run below, and grow the memory that `words` is a view of.
    words = words.slice();
    const focused = hasMoves ? own(own(page.root).getRootNode()).activeElement : null;
    page.unobserved(() => {
      for (let at = 0, read = 0; at < words.length; ) {
        const op = words[at], number = words[at + 1], operand = words[at + 2], length = words[at + 3];
        at += 4;
        page.muted = op === PLACE || op === REMOVE;
        try {
          const string = length ? text.substring(read, read + length) : "";
          if (hasList(op)) this.#runList(op, number, words, at, at + operand, string);
          else this.#runOne(op, number, operand, string);
        } catch (error) {
          page.note("failed", page.nodes[op === KEEP || op === CLONE ? words[at] : number], [String(error)]);
        }
        read += length;
        if (hasList(op)) at += operand;
      }
    });
    // Without `moveBefore`, or on its way into a new parent, a node drops the focus.
    const isDropped = own(focused)?.isConnected && this.#document.activeElement === this.#document.body;
    if (isDropped) this.fields.endComposition();
    page.muted = true;
    this.fields.settle(hasMoves);
    if (isDropped) own(focused).focus({ preventScroll: true });
    page.muted = false;
    for (const [element, isFocused] of this.#focusing.splice(0)) isFocused ? element.focus() : element.blur();
    this.layout.settle(hasMoves);
  }

  #runOne(op, number, operand, text) {
    const { nodes, own } = this.page;
    const node = nodes[number];
    const names = this.#names;
    switch (op) {
      case NAME: names[operand] = text; break;
      case CREATE_HTML: this.#adopt(number, this.#document.createElement(names[operand])); break;
      case CREATE_SVG: this.#adopt(number, this.#document.createElementNS(SVG, names[operand])); break;
      case CREATE_MATHML: this.#adopt(number, this.#document.createElementNS(MATHML, names[operand])); break;
      case CREATE_TEXT: this.#adopt(number, this.#document.createTextNode("")); break;
      case TEXT: this.#setText(node, text); break;
      case SET_ATTRIBUTE: setAttribute(own(node), names[operand], text); break;
      case REMOVE_ATTRIBUTE: own(node).removeAttribute(names[operand]); break;
      case ADD_CLASS: own(node).classList.add(names[operand]); break;
      case REMOVE_CLASS: own(node).classList.remove(names[operand]); break;
      case STYLE: this.styles.write(node, names[operand], text); break;
      case LISTEN: this.events.listen(node, operand); break;
      case WATCH:
        if (operand === WATCH_TRANSLATION) this.drags.watch(node);
        else if (operand === WATCH_SCROLL) this.layout.watchScroll(node);
        else if (operand === WATCH_SIZE) this.layout.watchSize(node);
        else this.fields.watch(node, operand);
        break;
      case RESET_STATE: this.fields.reset(node, operand); break;
      case FOCUSED: this.#focusing.push([own(node), operand === 1]); break;
    }
  }

  #runList(op, number, words, start, end, text) {
    const { nodes } = this.page;
    switch (op) {
      case KEEP: this.#keep(number, Array.from(words.subarray(start, end), (number) => nodes[number])); break;
      case CLONE: this.#clone(this.#stencils[number], words, start); break;
      case PLACE: this.#place(nodes[number], nodes[words[start]], nodes[words[start + 1]]); break;
      case REMOVE: this.#remove(Array.from(words.subarray(start, end), (number) => nodes[number])); break;
      case FORGET: for (let at = start; at < end; at++) this.page.forget(words[at]); break;
      case TRANSLATE:
        this.drags.translate(nodes[number], start < end ? [...new Float32Array(words.buffer, start * 4, 3)] : null);
        break;
      case SCROLL: this.layout.scroll(nodes[number], [...new Float32Array(words.buffer, start * 4, 2)]); break;
      case STATE: this.fields.set(nodes[number], words[start], split(text, words.subarray(start + 1, end))); break;
      case PROPERTY: this.properties.write(nodes[number], words.subarray(start, end), split(text, words.subarray(start + 3, end))); break;
      case LISTENER: this.events.define(number, words.subarray(start, end), split(text, words.subarray(start + 3, end))); break;
    }
  }

  /** The text node that holds a node's `Text`: itself, or a first child that has no number. */
  textOf(node) {
    if (node.nodeType === Node.TEXT_NODE) return node;
    const first = this.page.own(node).firstChild;
    return first?.nodeType === Node.TEXT_NODE && first[this.page.NUMBER] === undefined ? first : null;
  }

  #setText(node, text) {
    const { own, copies } = this.page;
    copies.restore(node);
    copies.restoreOver(own(node).firstChild);
    (this.textOf(node) ?? own(node).insertBefore(this.#document.createTextNode(""), own(node).firstChild)).data = text;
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
    const styled = subtree.map((node, index) => [index, this.styles.of(node)]).filter(([, given]) => given);
    this.#stencils[number] = { top: this.#inert.importNode(subtree[0], true), steps, styled };
  }

  #clone({ top, steps, styled }, words, start) {
    const { nodes, own } = this.page;
    this.#adopt(words[start], this.#import(top, true));
    for (let step = 0; step < steps.length; step++) {
      const { from, down, across } = steps[step];
      let node = nodes[words[start + from]];
      if (down) node = own(node).firstChild;
      if (across) node = own(node).nextSibling;
      this.#adopt(words[start + step + 1], node);
    }
    for (const [index, given] of styled) this.styles.inherit(nodes[words[start + index]], given);
  }

  #place(node, parent, before) {
    const { own } = this.page;
    const holder = own(parent);
    this.page.copies.restore(node);
    this.page.copies.restore(before);
    // The root stands for no sibling, and another script may have taken a real one away.
    if (own(before)?.parentNode !== parent) before = null;
    if (holder.moveBefore && own(node).isConnected && holder.isConnected) holder.moveBefore(node, before);
    else if (this.#isComposingIn(node) && own(node).parentNode === parent) this.#moveSiblingsAround(node, before);
    else holder.insertBefore(node, before);
  }

  #isComposingIn(node) {
    const field = this.fields.composingField;
    return field !== undefined && this.page.own(node).contains(field);
  }

  /** Reorders without moving the node. That would end its composition unknown to the IME, which would then repeat the text. */
  #moveSiblingsAround(node, before) {
    const { own } = this.page;
    const siblings = [...own(own(node).parentNode).childNodes];
    const [from, to] = [siblings.indexOf(node), before ? siblings.indexOf(before) : siblings.length];
    for (const sibling of siblings.slice(from + 1, to)) own(node).before(sibling);
    for (const sibling of siblings.slice(to, from).reverse()) own(node).after(sibling);
  }

  #remove(siblings) {
    const { own } = this.page;
    for (const node of siblings) this.page.copies.restore(node);
    const parent = own(siblings[0]).parentNode;
    const isAll = siblings.length > 1 && own(parent)?.childNodes.length === siblings.length;
    if (isAll && siblings.every((node) => own(node).parentNode === parent)) own(parent).textContent = "";
    else for (const node of siblings) own(node).remove();
  }
}

function setAttribute(element, name, value) {
  const colon = name.indexOf(":");
  const namespace = colon > 0 && [SVG, MATHML].includes(element.namespaceURI) && NAMESPACES.get(name.slice(0, colon));
  if (namespace) element.setAttributeNS(namespace, name, value);
  else element.setAttribute(name, value);
}

/** The strings that `Script::push_texts` joined. */
function split(text, lengths) {
  let at = 0;
  return Array.from(lengths, (length) => text.substring(at, (at += length)));
}
