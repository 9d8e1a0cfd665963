const PAST_NAMES = {
  get(node, name) {
    const member = Reflect.get(Object.getPrototypeOf(node), name, node);
    return typeof member === "function" ? member.bind(node) : member;
  },
  set: (node, name, value) => Reflect.set(Object.getPrototypeOf(node), name, value, node),
};

/**
 * A node's own members. A form's controls, and a document's named elements, hide the members that
 * have their names, so each use of a node that could be either goes through this.
 */
function own(node) {
  // `instanceof` would miss the nodes of another frame.
  const type = node?.[Symbol.toStringTag];
  return type === "HTMLFormElement" || type === "HTMLDocument" ? new Proxy(node, PAST_NAMES) : node;
}

export function select(selector) {
  try {
    return own(document).querySelector(selector);
  } catch {
    // A malformed selector matches nothing.
    return null;
  }
}

const NO_BYTES = new Uint8Array();

/** The nodes of one host, by number, and the reports that wait for it. The root is number 0. */
export class Page {
  /** The key under which a node holds its number. Each host has its own, so hosts can nest. */
  NUMBER = Symbol("number");
  /** Set while the host moves and removes nodes: the events that the browser fires for this are not the user's. */
  muted = false;
  /** For the other modules, which cannot import it. */
  own = own;
  #reports = [];
  #taken = 0;
  #frames = null;
  #closing = new AbortController();
  /** By number, for the nodes that something must be undone for. */
  #lifetimes = new Map();
  #observer = new MutationObserver((records) => this.#noteRemovals(records));

  constructor(root, copies) {
    this.root = root;
    this.copies = copies;
    this.document = own(own(root).ownerDocument);
    this.window = this.document.defaultView ?? window;
    this.nodes = [root];
    this.listen("focusin", (event) => this.note("focused", event.target));
    this.listen("focusout", () => this.note("focused", root));
    // A handler that clears a field, as on Enter, must run before the next key lands in it.
    this.listen("beforeinput", ({ isComposing }) => isComposing || this.#frames?.flush());
  }

  node(number) {
    return this.nodes[number];
  }

  /** A node's number, unless it is foreign or destroyed. */
  numberOf(node) {
    const number = node[this.NUMBER];
    return this.nodes[number] === node ? number : undefined;
  }

  /** The listener is passive, so that scrolling never waits for it. */
  listen(type, listener, capture = true) {
    const unlessMuted = (event) => (this.muted && event.isTrusted) || listener(event);
    own(this.root).addEventListener(type, unlessMuted, { capture, passive: true, signal: this.#closing.signal });
  }

  /** Aborts when the node is destroyed, or the host is dropped. */
  lifetime(node) {
    const number = node[this.NUMBER];
    if (!this.#lifetimes.has(number)) this.#lifetimes.set(number, new AbortController());
    return this.#lifetimes.get(number).signal;
  }

  forget(number) {
    this.nodes[number] = undefined;
    if (this.#lifetimes.size === 0) return;
    this.#lifetimes.get(number)?.abort();
    this.#lifetimes.delete(number);
  }

  /** Queues a report that can wait for the next frame, whenever that is. */
  note(kind, node, texts = [], data = [], bytes = NO_BYTES) {
    if (this.#closing.signal.aborted) return;
    this.#reports.push({ kind, number: (node && this.numberOf(node)) ?? 0, texts, data, bytes });
  }

  /** Queues a report, and asks for a frame. */
  report(kind, node, texts, data, bytes) {
    this.note(kind, node, texts, data, bytes);
    this.#frames?.request();
  }

  nextReport() {
    if (this.#taken === 0) this.#noteRemovals(this.#observer.takeRecords());
    if (this.#taken < this.#reports.length) return this.#reports[this.#taken++];
    this.#reports.length = this.#taken = 0;
  }

  wakeOnReport(frames) {
    this.#frames = frames;
  }

  /** Runs the host's own changes unobserved, so that they cost no mutation records. */
  unobserved(change) {
    this.#noteRemovals(this.#observer.takeRecords());
    this.#observer.disconnect();
    change();
    this.#observer.observe(this.root, { childList: true, subtree: true });
  }

  close() {
    this.#closing.abort();
    for (const lifetime of this.#lifetimes.values()) lifetime.abort();
    this.#observer.disconnect();
  }

  #noteRemovals(records) {
    if (records.length === 0) return;
    const replaced = this.copies.note(records, (node) => this.numberOf(node) === undefined);
    for (const { removedNodes } of records) {
      for (const node of removedNodes) {
        if (this.numberOf(node) && !replaced.has(node)) this.report(own(this.root).contains(node) ? "moved" : "lost", node);
      }
    }
  }
}
