/** @import { Page } from "./types" */

// Kept in step with `Watched` in batch/reports.rs.
const SCROLL = 6, SIZE = 7;

/**
 * @typedef {object} Scroller
 * @property {number[]} wanted The view's last write, or the user's later scroll.
 * @property {number[]} shown What it was last seen to hold.
 * @property {boolean} isWatched
 */

/** Scroll offsets and sizes, which are known only after layout. */
export class Layout {
  #page;
  /** @type {Map<Element, Scroller>} */
  #scrollers = new Map();
  /**
   * Those that have been written, or that lack the content to reach their offsets.
   * @type {Set<Element>}
   */
  #due = new Set();
  #sizes;

  /** @param {Page} page */
  constructor(page) {
    this.#page = page;
    this.#sizes = new page.window.ResizeObserver((entries) => {
      for (const { target, contentRect } of entries) {
        page.report("changed", target, [], [SIZE, contentRect.width, contentRect.height]);
      }
    });
  }

  /** @param {Element} element */
  watchSize(element) {
    this.#sizes.observe(element);
    this.#page.lifetime(element).addEventListener("abort", () => this.#sizes.unobserve(element));
  }

  /** @param {Element} element */
  watchScroll(element) {
    this.#scroller(element).isWatched = true;
  }

  /**
   * @param {Element} element
   * @param {number[]} offset
   */
  scroll(element, offset) {
    this.#scroller(element).wanted = offset;
    this.#due.add(element);
  }

  /**
   * Scrolls, once a push has done all else, so that the page is laid out only once.
   * @param {boolean} hasMoves Moving an element can reset its offset.
   */
  settle(hasMoves) {
    for (const [element, { shown }] of hasMoves ? this.#scrollers : []) {
      // One that was not reset is left alone, since the user may be scrolling it.
      if (shown.some(Boolean) && !this.#offsetOf(element).some(Boolean)) this.#due.add(element);
    }
    for (const element of this.#due) {
      const scroller = this.#scroller(element);
      const [left, top] = scroller.wanted;
      this.#page.own(element).scrollTo({ left, top, behavior: "instant" });
      const shown = (scroller.shown = this.#offsetOf(element));
      if (Math.abs(shown[0] - left) < 1 && Math.abs(shown[1] - top) < 1) this.#due.delete(element);
      if (scroller.isWatched) this.#page.note("stored", element, [], [SCROLL, ...shown]);
    }
  }

  /** @param {Element} element */
  #scroller(element) {
    const known = this.#scrollers.get(element);
    if (known) return known;
    const scroller = { wanted: [0, 0], shown: [0, 0], isWatched: false };
    const signal = this.#page.lifetime(element);
    this.#scrollers.set(element, scroller);
    signal.addEventListener("abort", () => [this.#scrollers, this.#due].forEach((all) => all.delete(element)));
    this.#page.own(element).addEventListener("scroll", () => this.#scrolled(element, scroller), { signal });
    return scroller;
  }

  /**
   * @param {Element} element
   * @param {Scroller} scroller
   */
  #scrolled(element, scroller) {
    const offset = this.#offsetOf(element);
    // The host's own scrolling fires the event too.
    if (offset.every((lane, index) => lane === scroller.shown[index])) return;
    scroller.wanted = scroller.shown = offset;
    this.#due.delete(element);
    if (scroller.isWatched) this.#page.report("changed", element, [], [SCROLL, ...offset]);
  }

  /** @param {Element} element */
  #offsetOf(element) {
    const { scrollLeft, scrollTop } = this.#page.own(element);
    return [scrollLeft, scrollTop];
  }
}
