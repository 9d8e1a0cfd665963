/** @import { Page } from "./types" */

/** Converts the pointer's place to the units in which an element is translated. */
export class Units {
  #page;

  /** @param {Page} page */
  constructor(page) {
    this.#page = page;
  }

  /**
   * Where the pointer is, from some point that moves with the element's parent. NaN if that is scaled to nothing.
   * @param {Element} element
   * @param {PointerEvent} event
   */
  pointerBeside(element, { clientX, clientY }) {
    const parent = this.#parentOf(element) ?? element;
    const toScreen = this.#svgMatrixOf(parent);
    if (toScreen) return new DOMPoint(clientX, clientY).matrixTransform(toScreen.inverse());

    const box = this.#page.own(parent);
    const { left, top } = box.getBoundingClientRect();
    const { a, b, c, d } = this.#cssMatrixOf(parent).scale(this.#page.own(element).currentCSSZoom ?? 1);
    const { x, y } = new DOMMatrix([a, b, c, d, left, top]).inverse().transformPoint({ x: clientX, y: clientY });
    // The page's own scrolling has moved the box already.
    return parent === this.#page.document.scrollingElement ? { x, y } : { x: x + box.scrollLeft, y: y + box.scrollTop };
  }

  /**
   * How an element and its ancestors scale, turn and skew its content.
   * @param {Element} element
   */
  #cssMatrixOf(element) {
    const matrix = new DOMMatrix();
    for (let /** @type {Element | null} */ above = element; above; above = this.#parentOf(above)) {
      const toScreen = this.#svgMatrixOf(above);
      if (toScreen) return matrix.preMultiplySelf(toScreen);
      const { rotate, scale, transform } = this.#page.window.getComputedStyle(above);
      const [x, y = x] = scale === "none" ? [1] : scale.split(" ").map(Number);
      const degrees = parseFloat(rotate.match(/^\S+deg$/)?.[0] ?? "0");
      matrix.preMultiplySelf(new DOMMatrix().rotate(degrees).scale(x, y).multiply(new DOMMatrix(transform)));
    }
    return matrix;
  }

  /** @param {Element} element */
  #svgMatrixOf(element) {
    return this.#page.own(/** @type {Partial<SVGGraphicsElement>} */ (element)).getScreenCTM?.();
  }

  /**
   * The element that it is laid out in, across shadow roots.
   * @param {Element} element
   * @returns {Element | null}
   */
  #parentOf(element) {
    const { assignedSlot, parentElement, parentNode } = this.#page.own(element);
    return assignedSlot ?? parentElement ?? this.#page.own(/** @type {ShadowRoot | null} */ (parentNode))?.host ?? null;
  }
}
