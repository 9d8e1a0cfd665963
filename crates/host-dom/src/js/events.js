/** Delegates events: the root has the only real listeners, and a node is only marked. */
export class Events {
  #page;
  /** For each type of event, the key under which a listening node says whether to prevent the default. */
  marks = new Map();

  constructor(page) {
    this.#page = page;
  }

  listen(node, type, name, preventsDefault) {
    node[this.marks.get(type) ?? this.#delegate(type, name)] = preventsDefault;
  }

  #delegate(type, name) {
    const mark = Symbol(type);
    this.marks.set(type, mark);
    // An event that does not bubble passes the root only on its way down.
    this.#page.listen(type, (event) => event.bubbles || this.#dispatch(event, [event.target], mark, name), true);
    this.#page.listen(type, (event) => event.bubbles && this.#dispatch(event, event.composedPath(), mark, name), false);
    return mark;
  }

  #dispatch(event, path, mark, name) {
    // Safari ends a composition before its last key, which only the code 229 gives away.
    if (event instanceof KeyboardEvent && (event.isComposing || event.keyCode === 229)) return;
    const listeners = path.filter((node) => mark in node);
    if (listeners.length === 0) return;
    if (listeners.some((node) => node[mark])) event.preventDefault();
    const { key, button = 0, shiftKey, ctrlKey, altKey, metaKey } = event;
    const held = [shiftKey, ctrlKey, altKey, metaKey].map((isHeld) => (isHeld ? 1 : 0));
    const { x, y } = pointerIn(this.#page.own(listeners[0]), event);
    this.#page.report("event", listeners[0], String(key ?? ""), [name, x, y, button, ...held]);
  }
}

function pointerIn(node, event) {
  if (!(event instanceof MouseEvent)) return { x: 0, y: 0 };
  return new DOMPoint(event.clientX, event.clientY).matrixTransform(node.getScreenCTM?.()?.inverse());
}
