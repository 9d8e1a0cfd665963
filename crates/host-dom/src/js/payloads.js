/** @import { Page } from "./types" */

/** @typedef {Event & Partial<Omit<KeyboardEvent & PointerEvent & WheelEvent & DragEvent & ClipboardEvent & HashChangeEvent, keyof Event>>} AnyEvent */

// Kept in step with `Report::files` in batch/reports.rs.
const READ = 0, OVER_LIMIT = 1, UNREADABLE = 2;

/** Copies what an event carries into a report. Kept in step with `Report::event` in batch/reports.rs. */
export class Payloads {
  #page;
  #mostFileBytes;

  /**
   * @param {Page} page
   * @param {number} mostFileBytes A limit for each event, besides its listener's own.
   */
  constructor(page, mostFileBytes = Infinity) {
    this.#mostFileBytes = mostFileBytes;
    this.#page = page;
  }

  /**
   * Must be called during the event, after which the data of a drop or a paste is closed.
   * @param {AnyEvent} event
   * @param {Element} node
   * @param {{ number: number, fileLimit: number }} listener
   */
  report(event, node, { number, fileLimit }) {
    const transfer = event.clipboardData ?? event.dataTransfer;
    const text = transfer?.getData("text/plain") ?? fragmentOf(event.newURL);
    const texts = [event.key, event.code, event.pointerType, text].map((text) => String(text ?? ""));
    const clicks = "clientX" in event ? event.detail : 0;
    // Firefox counts in pixels only if a delta is read before the mode.
    const data = [
      ...[number, ...this.#pointerIn(node, event), event.button, clicks, event.pointerId],
      ...[event.deltaX, event.deltaY, event.deltaMode],
      ...[event.repeat, event.shiftKey, event.ctrlKey, event.altKey, event.metaKey],
    ].map((value) => Number(value) || 0);

    const files = [...(transfer?.files ?? chosenFiles(event))];
    /** @param {(Uint8Array | number)[]} contents Each file's bytes, or why it has none. */
    const send = (contents) => {
      for (const [index, { name, type, size }] of files.entries()) {
        const content = contents[index];
        texts.push(name, type);
        data.push(...(typeof content === "number" ? [size, content] : [content.length, READ]));
      }
      this.#page.report("event", node, texts, data, join(contents.filter((content) => typeof content !== "number")));
    };
    if (files.length > 0 && fileLimit > 0) read(files, Math.min(fileLimit, this.#mostFileBytes)).then(send);
    else send(files.map(() => OVER_LIMIT));
  }

  /**
   * @param {Element} node
   * @param {AnyEvent} event
   */
  #pointerIn(node, { clientX, clientY }) {
    if (clientX === undefined) return [0, 0];
    const toScreen = this.#page.own(/** @type {Partial<SVGGraphicsElement>} */ (node)).getScreenCTM?.();
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(toScreen?.inverse());
    return [x, y];
  }
}

/** @param {string | undefined} url */
function fragmentOf(url) {
  return url?.match(/#.*/)?.[0];
}

/** @param {Event} event */
function chosenFiles({ type, target }) {
  const input = /** @type {Partial<HTMLInputElement>} */ (target);
  return (type === "change" || type === "input") && input.type === "file" ? (input.files ?? []) : [];
}

/**
 * @param {File[]} files
 * @param {number} limit In bytes, for all of them.
 */
function read(files, limit) {
  const reads = files.map((file) => {
    if (file.size > limit) return OVER_LIMIT;
    limit -= file.size;
    return file.arrayBuffer().then((buffer) => new Uint8Array(buffer), () => UNREADABLE);
  });
  return Promise.all(reads);
}

/** @param {Uint8Array[]} parts */
function join(parts) {
  const whole = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}
