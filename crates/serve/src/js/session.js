/** @import { Item } from "./messages.js" */

import { TypedFields } from "./fields.js";
import { Copies, Drags, Events, Interpreter, Layout, Page, Payloads, Properties, Styles, Units } from "./host.js";
import { decode, encode } from "./messages.js";

/** The nodes of one connection. Once that has closed, they stay on show, and their fields can still be typed in. */
export class Session {
  #socket;
  #messageLimit;
  #page;
  #fields;
  /** @type {Item[]} */
  #outbox = [];
  #reports = 0;
  #awaitsPaint = false;

  /**
   * @param {HTMLElement} root
   * @param {WebSocket} socket
   */
  constructor(root, socket) {
    const page = new Page(root, new Copies());
    this.#socket = socket;
    this.#messageLimit = Number(root.dataset.messageLimit);
    this.#page = page;
    this.#fields = new TypedFields(page);
    // An event's files travel in one message, with their names.
    const events = new Events(page, new Payloads(page, (this.#messageLimit * 3) / 4));
    const drags = new Drags(page, new Units(page));
    this.interpreter = new Interpreter(page, events, this.#fields, drags, new Styles(page), new Layout(page), new Properties(page));
    page.wakeOnReport({ request: () => queueMicrotask(() => this.#send()), flush() {} });
  }

  /** @param {ArrayBuffer} patch */
  apply(patch) {
    const { heard, hasMoves, words, text } = decode(patch);
    this.#collect();
    this.#outbox.push({ kind: "applied" });
    this.#fields.heard = heard;
    this.interpreter.run(words, text, hasMoves);
    this.#collect();
    // The program's own changes then come no faster than they can be painted, and not at all to a hidden tab.
    if (this.#awaitsPaint) return;
    this.#awaitsPaint = true;
    requestAnimationFrame(() => {
      this.#awaitsPaint = false;
      this.#send();
    });
  }

  /** Removes the nodes. The function that it returns gives their successors what the user had typed, and the focus. */
  close() {
    this.#collect();
    const restore = this.#fields.remember();
    this.#page.close();
    this.#page.root.replaceChildren();
    return restore;
  }

  #collect() {
    for (let report; (report = this.#page.nextReport()); ) {
      this.#outbox.push(this.#fields.note(report, ++this.#reports) ? { ...report, kind: "typed" } : report);
    }
  }

  #send() {
    this.#collect();
    const items = this.#outbox.splice(0);
    if (items.length === 0 || this.#socket.readyState !== WebSocket.OPEN) return;
    for (const message of encode(items, this.#messageLimit)) this.#socket.send(message);
  }
}
