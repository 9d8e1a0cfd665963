/** @import { Page, State } from "./types" */

/**
 * The values of a select's chosen options.
 * @implements {State<HTMLSelectElement>}
 */
export class Choices {
  /** @param {HTMLSelectElement} select */
  read(select) {
    return Array.from(select.selectedOptions, (option) => option.value);
  }

  /**
   * @param {HTMLSelectElement} select
   * @param {string[]} values
   */
  write(select, values) {
    const chosen = new Set(values);
    // Unlike unselecting each option, this leaves a drop-down with none.
    select.selectedIndex = -1;
    for (const option of select.options) if (chosen.has(option.value)) option.selected = true;
  }

  /** @param {HTMLSelectElement} select */
  initial(select) {
    return [...select.options].filter((option) => option.defaultSelected).map((option) => option.value);
  }
}

/**
 * Whether a dialog is open as a modal.
 * @implements {State<HTMLDialogElement>}
 */
export class Modal {
  #page;
  /** @type {Set<HTMLDialogElement>} */
  #shown = new Set();

  /** @param {Page} page */
  constructor(page) {
    this.#page = page;
  }

  /** @param {HTMLDialogElement} dialog */
  read(dialog) {
    return dialog.matches(":modal") ? ["on"] : [];
  }

  /**
   * @param {HTMLDialogElement} dialog
   * @param {string[]} value
   */
  write(dialog, value) {
    if (value.length === 0) {
      if (dialog.matches(":modal")) dialog.close();
      return;
    }
    showModal(dialog);
    if (this.#shown.has(dialog)) return;
    this.#shown.add(dialog);
    this.#page.lifetime(dialog).addEventListener("abort", () => this.#shown.delete(dialog));
  }

  initial() {
    return [];
  }

  /** A dialog that is moved without `moveBefore` stays open, but is modal no longer. */
  afterMoves() {
    for (const dialog of this.#shown) if (dialog.open && dialog.isConnected) showModal(dialog);
  }
}

/** @param {HTMLDialogElement} dialog */
function showModal(dialog) {
  if (dialog.matches(":modal")) return;
  // An open dialog cannot become modal, and `close` would fire an event.
  dialog.removeAttribute("open");
  dialog.showModal();
}
