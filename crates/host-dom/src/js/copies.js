/** The nodes that another script has put in place of text, as page translation does. They stand until that is written. */
export class Copies {
  /**
   * By the text node that they replace.
   * @type {WeakMap<Node, ChildNode[]>}
   */
  #copies = new WeakMap();
  /**
   * By the first of the copies.
   * @type {WeakMap<Node, Node>}
   */
  #originals = new WeakMap();

  /**
   * Takes in what other scripts have changed, and returns the text nodes that they replaced.
   * @param {MutationRecord[]} records
   * @param {(node: Node) => boolean} isForeign
   */
  note(records, isForeign) {
    const added = new Set(records.flatMap(({ addedNodes }) => [...addedNodes]));
    const replaced = new Set();
    for (const { removedNodes, addedNodes, previousSibling, nextSibling } of records) {
      const [text] = removedNodes;
      if (removedNodes.length !== 1 || text.nodeType !== Node.TEXT_NODE || text.parentNode) continue;
      // A script may swap the two in one step, or add the copy first.
      const neighbour = [previousSibling, nextSibling].filter((node) => node && added.has(node)).slice(0, 1);
      const copies = /** @type {ChildNode[]} */ (addedNodes.length > 0 ? [...addedNodes] : neighbour);
      if (copies.length === 0 || !copies.every(isForeign)) continue;
      this.#copies.set(text, copies);
      this.#originals.set(copies[0], text);
      replaced.add(text);
    }
    return replaced;
  }

  /**
   * Puts a text node back in place of its copies, if it has any.
   * @param {Node | undefined} text
   */
  restore(text) {
    const copies = text && this.#copies.get(text);
    if (!copies) return;
    this.#copies.delete(text);
    if (!text.parentNode) copies[0].before(text);
    for (const copy of copies) copy.remove();
  }

  /**
   * Puts back the text that a node is a copy of, if it is one.
   * @param {Node | null} copy
   */
  restoreOver(copy) {
    if (copy) this.restore(this.#originals.get(copy));
  }
}
