/** The live values of form fields. */
export class Fields {
  #page;
  #values = new WeakSet();
  #checks = new WeakSet();
  /** The IME composition in progress: its field, the value before it, and any write that waits for it. */
  #composition = null;

  constructor(page) {
    this.#page = page;
    page.listen("input", ({ target, isComposing }) => {
      // If another script moved the field, its composition ended unheard.
      if (this.#composition?.field === target && !isComposing) this.endComposition();
      else this.#edited(target);
    });
    page.listen("compositionstart", ({ target }) => (this.#composition = { field: target, before: target.value }));
    page.listen("compositionend", () => this.endComposition());
    // The fields change only after this event, and fire none of their own.
    page.listen("reset", ({ target }) => setTimeout(() => [...page.own(target).elements].forEach((field) => this.#report(field))));
  }

  watchValue(field) {
    this.#values.add(field);
  }

  watchChecked(field) {
    this.#checks.add(field);
  }

  setValue(field, value) {
    if (this.#composition?.field === field) {
      this.#composition.waiting = value;
      return;
    }
    if (field.value !== value) replaceKeepingCaret(field, value, this.#page.own(field.getRootNode()));
    if (this.#values.has(field)) this.#page.note("stored", field, field.value);
  }

  resetValue(field) {
    const options = [...(field.options ?? [])];
    this.setValue(field, field.defaultValue ?? (options.find((option) => option.defaultSelected) ?? options[0])?.value ?? "");
  }

  #edited(field) {
    if (this.#composition?.field === field) return;
    if (field.type === "radio") {
      // The button that this one unchecks fires no event.
      for (const other of this.#page.own(this.#page.root).querySelectorAll("input[type=radio]")) {
        if (other !== field && other.name === field.name) this.#report(other);
      }
    }
    this.#report(field);
  }

  #report(field) {
    if (this.#values.has(field)) this.#page.report("typed", field, field.value);
    if (this.#checks.has(field)) this.#page.report("checked", field, "", [Number(field.checked)]);
  }

  /** Also for when a move takes the focus: that ends a composition, but fires no event to say so. */
  endComposition() {
    if (!this.#composition) return;
    const { field, before, waiting } = this.#composition;
    this.#composition = null;
    // What the user composed is newer than a write that waited for it.
    if (this.#values.has(field) && field.value !== before) this.#report(field);
    else if (waiting !== undefined) this.setValue(field, waiting);
  }
}

function replaceKeepingCaret(field, value, top) {
  const { value: old, selectionStart: start, selectionEnd: end, selectionDirection } = field;
  field.value = value;
  if (typeof start !== "number" || top.activeElement !== field) return;
  const now = field.value;
  // An offset stays with the text after it if that is unchanged, and otherwise where it was.
  const follow = (offset) => (now.endsWith(old.slice(offset)) ? now.length - (old.length - offset) : offset);
  field.setSelectionRange(follow(start), follow(end), selectionDirection);
}
