/** Translates elements, and lets the user drag those that are watched. */
export class Drags {
  #page;
  #draggable = new WeakSet();
  /** By pointer: the element that it holds, and where in it. */
  #grips = new Map();
  #isListening = false;
  translations = new WeakMap();

  constructor(page) {
    this.#page = page;
  }

  translate(element, translation) {
    this.translations.set(element, translation);
    this.#page.own(element).style.translate = translation ? `${translation[0]}px ${translation[1]}px` : "";
  }

  watch(element) {
    this.#draggable.add(element);
    this.#page.own(element).style.touchAction = "none";
    if (this.#isListening) return;
    this.#isListening = true;
    this.#page.listen("pointerdown", (event) => this.#grab(event));
    this.#page.listen("pointermove", (event) => this.#drag(event));
    for (const type of ["pointerup", "pointercancel"]) this.#page.listen(type, (event) => this.#grips.delete(event.pointerId));
  }

  #grab(event) {
    const element = event.composedPath().find((node) => this.#draggable.has(node));
    if (!element || event.button !== 0) return;
    const [x, y] = this.translations.get(element) ?? [0, 0];
    const pointer = this.#pointerBeside(element, event);
    this.#grips.set(event.pointerId, { element, x: pointer.x - x, y: pointer.y - y });
    this.#page.own(element).setPointerCapture(event.pointerId);
  }

  #drag(event) {
    const grip = this.#grips.get(event.pointerId);
    if (!grip || !this.#page.own(grip.element).isConnected) return;
    const pointer = this.#pointerBeside(grip.element, event);
    const translation = [pointer.x - grip.x, pointer.y - grip.y, this.translations.get(grip.element)?.[2] ?? 0];
    this.translate(grip.element, translation);
    this.#page.report("dragged", grip.element, "", translation);
  }

  /** Where the pointer is, in the units of an element's parent. */
  #pointerBeside(element, event) {
    const { own } = this.#page;
    const toParent = own(own(element).parentNode).getScreenCTM?.()?.inverse();
    return toParent ? new DOMPoint(event.clientX, event.clientY).matrixTransform(toParent) : { x: event.pageX, y: event.pageY };
  }
}
