/** Delegates events: the root has the listeners that report them, and a node is only marked. */
export class Events {
  #page;
  #payloads;
  /** By number: each type of event, with each set of options that it is listened for with. */
  #listeners = [];
  /** For each type of event, the key under which a listening node holds its listener. */
  marks = new Map();

  constructor(page, payloads) {
    this.#page = page;
    this.#payloads = payloads;
  }

  define(number, [isOnWindow, preventsDefault, fileLimit], [type, ...shortcuts]) {
    const mark = isOnWindow ? this.#windowMark(type) : (this.marks.get(type) ?? this.#delegate(type));
    this.#listeners[number] = { number, type, mark, isOnWindow, preventsDefault, shortcuts, fileLimit };
  }

  listen(node, number) {
    const listener = this.#listeners[number];
    const { type, mark, isOnWindow, preventsDefault, shortcuts } = listener;
    if (isOnWindow && !(mark in node)) {
      const report = (event) => isComposing(event) || this.#payloads.report(event, node, node[mark]);
      this.#page.window.addEventListener(type, report, { passive: true, signal: this.#page.lifetime(node) });
    }
    node[mark] = listener;
    if (preventsDefault || shortcuts.length > 0) this.#prevent(node, listener);
  }

  /** On the node itself, so that scrolling elsewhere need not wait. */
  #prevent(node, listener) {
    const { type, mark, isOnWindow, preventsDefault, shortcuts } = listener;
    const prevent = (event) => {
      if (node[mark] !== listener || isComposing(event)) return;
      if (preventsDefault || shortcuts.some((shortcut) => isPressed(shortcut, event))) event.preventDefault();
    };
    const target = isOnWindow ? this.#page.window : this.#page.own(node);
    const options = { passive: false, signal: this.#page.lifetime(node) };
    target.addEventListener(type, prevent, options);
    // Only what cancels these is sent a drop.
    if (type === "drop") for (const type of ["dragenter", "dragover"]) target.addEventListener(type, prevent, options);
  }

  #windowMark(type) {
    const name = `window:${type}`;
    if (!this.marks.has(name)) this.marks.set(name, Symbol(name));
    return this.marks.get(name);
  }

  #delegate(type) {
    const mark = Symbol(type);
    this.marks.set(type, mark);
    // An event that does not bubble passes the root only on its way down.
    this.#page.listen(type, (event) => event.bubbles || this.#dispatch(event, [event.target], mark), true);
    this.#page.listen(type, (event) => event.bubbles && this.#dispatch(event, event.composedPath(), mark), false);
    return mark;
  }

  #dispatch(event, path, mark) {
    const nearest = path.find((node) => mark in node);
    if (nearest && !isComposing(event)) this.#payloads.report(event, nearest, nearest[mark]);
  }
}

function isComposing(event) {
  // Safari ends a composition before its last key, which only the code 229 gives away.
  return "keyCode" in event && (event.isComposing || event.keyCode === 229);
}

/** Whether an event is of a key with its modifiers, such as `Control+s`. */
function isPressed(shortcut, event) {
  const modifiers = shortcut.split(/\+(?=.)/);
  const key = modifiers.pop().toLowerCase();
  const isSymbol = /^[^\p{L} ]$/u.test(key);
  const agrees = (name) => modifiers.includes(name) === event.getModifierState(name);
  const shiftAgrees = () => agrees("Shift") || (isSymbol && event.shiftKey);
  return event.key?.toLowerCase() === key && "keyCode" in event && ["Control", "Alt", "Meta"].every(agrees) && shiftAgrees();
}
