// Kept in step with `Watched` in batch/reports.rs.
const TRANSLATION = 5;
/** A press that moves no further than this many pixels is a click. */
const SLOP = 3;
/** Controls in which the pointer selects text, or moves a slider. */
const DRAGGED_WITHIN =
  "textarea, select, :read-write, input:not([type=checkbox], [type=radio], [type=button], [type=submit], [type=reset])";

/** Translates elements, and lets the user drag those that are watched. */
export class Drags {
  #page;
  #units;
  #draggable = new WeakSet();
  /** By pointer: the element that it holds, and where in it. */
  #grips = new Map();
  #isListening = false;
  translations = new WeakMap();

  constructor(page, units) {
    this.#page = page;
    this.#units = units;
  }

  translate(element, translation) {
    this.translations.set(element, translation);
    this.#page.own(element).style.translate = translation ? `${translation[0]}px ${translation[1]}px` : "";
  }

  watch(element) {
    this.#draggable.add(element);
    this.#page.own(element).style.touchAction = "none";
    // A scroll, or the browser's own drag of a link or an image, would cancel the pointer. Within an `svg`,
    // Chromium ignores `touch-action`.
    const keepPointer = (event) => [...this.#grips.values()].some((grip) => grip.element === element) && event.cancelable && event.preventDefault();
    const options = { passive: false, signal: this.#page.lifetime(element) };
    for (const type of ["touchmove", "dragstart"]) this.#page.own(element).addEventListener(type, keepPointer, options);
    if (this.#isListening) return;
    this.#isListening = true;
    this.#page.listen("pointerdown", (event) => this.#grab(event));
    this.#page.listen("pointermove", (event) => this.#drag(event));
    for (const type of ["pointerup", "pointercancel"]) this.#page.listen(type, (event) => this.#grips.delete(event.pointerId));
  }

  #grab(event) {
    const { own } = this.#page;
    const path = event.composedPath();
    const element = path.find((node) => this.#draggable.has(node));
    if (!element || event.button !== 0) return;
    if (path.slice(0, path.indexOf(element)).some((node) => own(node).matches?.(DRAGGED_WITHIN))) return;
    const [x, y] = this.translations.get(element) ?? [0, 0];
    const pointer = this.#units.pointerBeside(element, event);
    this.#grips.set(event.pointerId, { element, x: pointer.x - x, y: pointer.y - y, press: event });
    // What captures the pointer gets the click. So until this is a drag, that is the very element pressed.
    own(path[0]).setPointerCapture(event.pointerId);
  }

  #drag(event) {
    const grip = this.#grips.get(event.pointerId);
    if (!grip || !this.#page.own(grip.element).isConnected) return;
    if (event.buttons === 0) return void this.#grips.delete(event.pointerId);
    if (grip.press && Math.hypot(event.clientX - grip.press.clientX, event.clientY - grip.press.clientY) <= SLOP) return;
    grip.press = null;
    this.#page.own(grip.element).setPointerCapture(event.pointerId);
    const pointer = this.#units.pointerBeside(grip.element, event);
    const translation = [pointer.x - grip.x, pointer.y - grip.y, this.translations.get(grip.element)?.[2] ?? 0];
    if (Number.isNaN(translation[0] + translation[1])) return;
    this.translate(grip.element, translation);
    this.#page.report("changed", grip.element, [], [TRANSLATION, ...translation]);
  }
}
