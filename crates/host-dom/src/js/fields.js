// Kept in step with `Watched` in batch/reports.rs.
const CHECKED = 1;

/** The changes to a field, or to its options, that can make a browser work its state out again. */
const RECOMPUTING = {
  attributeFilter: ["type", "value", "checked", "selected", "min", "max", "step", "multiple", "size", "disabled", "name", "form"],
  childList: true,
  characterData: true,
  subtree: true,
};
const FIELDS = "input, select, textarea";

/** The live values of form fields. */
export class Fields {
  #page;
  /** By `Watched`: how each sort of state is read and written. */
  #states;
  /** By field, then state: whether it is watched, and the view's last write or the user's later edit. */
  #bindings = new WeakMap();
  #observer = new MutationObserver((records) => this.#restore(records));
  /** By a radio button that the user has checked: the others of its group. */
  #displaced = new WeakMap();
  /** The IME composition in progress: its field, the value before it, and any write that waits for it. */
  #composition = null;
  /** Likewise for typing in the middle of a field whose caret no script can put back. */
  #insertion = null;
  #valueBeforeInput = "";

  constructor(page, choices, editable, modal) {
    this.#page = page;
    this.#states = [valueState(page), checkedState, choices, editable, modal];
    page.listen("beforeinput", ({ target }) => (this.#valueBeforeInput = target.value));
    page.listen("input", ({ target, isComposing }) => {
      // If another script moved the field, its composition ended unheard.
      if (this.#composition?.field === target && !isComposing) this.endComposition();
      else this.#edited(target);
    });
    page.listen("compositionstart", ({ target }) => (this.#composition = { field: target, before: this.#snapshot(target) }));
    page.listen("compositionend", () => this.endComposition());
    page.listen("keydown", ({ key }) => key === "Enter" && this.#endInsertion());
    page.listen("focusout", ({ target }) => {
      this.#endInsertion();
      if (target.validity?.badInput) this.#report(target);
    });
    for (const type of ["close", "toggle"]) page.listen(type, ({ target }) => target.localName === "dialog" && this.#report(target));
    // The fields change only after this event, and fire none of their own.
    page.listen("reset", ({ target }) => setTimeout(() => [...page.own(target).elements].forEach((field) => this.#report(field))));
  }

  get composingField() {
    return this.#composition?.field;
  }

  watch(field, state) {
    this.#binding(field, state).isWatched = true;
  }

  set(field, state, value) {
    const typing = [this.#composition, this.#insertion].find((typing) => typing?.field === field);
    if (typing) {
      typing.waiting = () => this.set(field, state, value);
      return;
    }
    if (state === CHECKED && field.checked && value.length === 0) {
      for (const other of this.#displaced.get(field) ?? []) this.#page.report("displaced", other);
      this.#displaced.delete(field);
    }
    this.#binding(field, state).wanted = value;
    this.#write(field, state);
  }

  reset(field, state) {
    this.set(field, state, this.#states[state].initial(field));
    this.#binding(field, state).wanted = undefined;
  }

  /** Leaves each bound value standing, whatever else a push has changed. */
  settle(hasMoves) {
    this.#restore(this.#observer.takeRecords());
    if (hasMoves) for (const state of this.#states) state.afterMoves?.();
  }

  #binding(field, state) {
    if (!this.#bindings.has(field)) {
      this.#bindings.set(field, new Map());
      if (this.#page.own(field).matches(FIELDS)) this.#observer.observe(field, RECOMPUTING);
    }
    const bindings = this.#bindings.get(field);
    if (!bindings.has(state)) bindings.set(state, { isWatched: false, wanted: undefined });
    return bindings.get(state);
  }

  #write(field, state) {
    const { isWatched, wanted } = this.#binding(field, state);
    this.#states[state].write(field, wanted);
    // Checking one radio button unchecks another with no report, so the view is not told what they hold.
    if (isWatched && state !== CHECKED) this.#page.note("stored", field, this.#states[state].read(field), [state]);
  }

  #restore(records) {
    const { own } = this.#page;
    const fields = new Set(records.map(({ target }) => own(own(target).closest ? target : target.parentElement)?.closest(FIELDS)));
    for (const field of fields) {
      if (!field || field === this.composingField || field.validity.badInput) continue;
      for (const [state, { wanted }] of this.#bindings.get(field) ?? []) {
        if (wanted && JSON.stringify(wanted) !== JSON.stringify(this.#states[state].read(field))) this.#write(field, state);
      }
    }
    // Writing a hidden input's value sets its attribute.
    this.#observer.takeRecords();
  }

  #edited(field) {
    if (this.#composition?.field === field) return;
    this.#insertion = hidesCaretInText(field, this.#valueBeforeInput) ? { field } : null;
    // Text such as "-", on its way to being a number, reads as "". It is a draft until the user leaves.
    if (field.validity?.badInput) return;
    if (field.type === "radio") {
      // The button that this one unchecks fires no event.
      const radios = [...this.#page.own(this.#page.root).querySelectorAll("input[type=radio]")];
      const others = radios.filter((other) => other !== field && other.name === field.name && other.form === field.form);
      for (const other of others) this.#report(other);
      this.#displaced.set(field, others);
    }
    this.#report(field);
  }

  #report(field) {
    for (const [state, binding] of this.#bindings.get(field) ?? []) {
      binding.wanted = this.#states[state].read(field);
      if (binding.isWatched) this.#page.report("changed", field, binding.wanted, [state]);
    }
  }

  /** What a field holds for its watchers, in a form to compare. */
  #snapshot(field) {
    const watched = [...(this.#bindings.get(field) ?? [])].filter(([, { isWatched }]) => isWatched);
    return JSON.stringify(watched.map(([state]) => this.#states[state].read(field)));
  }

  #endInsertion() {
    const waiting = this.#insertion?.waiting;
    this.#insertion = null;
    waiting?.();
  }

  /** Also for when a move takes the focus: that ends a composition, but fires no event to say so. */
  endComposition() {
    if (!this.#composition) return;
    const { field, before, waiting } = this.#composition;
    this.#composition = null;
    // What the user composed is newer than a write that waited for it.
    if (waiting && this.#snapshot(field) === before) waiting();
    else this.#edited(field);
  }
}

/** Whether the user has just typed before the end of a field that has no selection API. */
function hidesCaretInText(field, before) {
  if (field.type !== "email" && field.type !== "number") return false;
  const { value } = field;
  const isAtEnd = !before || value.startsWith(before) || before.startsWith(value) || value.at(-1) !== before.at(-1);
  return !isAtEnd && field.matches(":focus");
}

const valueState = (page) => ({
  read: (field) => [field.value],
  write(field, [value]) {
    // A script may empty a file input, but cannot choose for it.
    if (field.type === "file" && value !== "") return;
    if (field.value !== value || field.validity.badInput) replaceKeepingCaret(field, value, page.own(field.getRootNode()));
  },
  initial(field) {
    const options = [...(field.options ?? [])];
    return [field.defaultValue ?? (options.find((option) => option.defaultSelected) ?? options[0])?.value ?? ""];
  },
});

const checkedState = {
  read: (field) => (field.checked ? ["on"] : []),
  write: (field, value) => (field.checked = value.length > 0),
  initial: () => [],
};

function replaceKeepingCaret(field, value, top) {
  const { value: old, selectionStart: start, selectionEnd: end, selectionDirection } = field;
  field.value = value;
  if (typeof start !== "number" || top.activeElement !== field) return;
  const now = field.value;
  // An offset stays with the text after it if that is unchanged, and otherwise where it was.
  const follow = (offset) => (now.endsWith(old.slice(offset)) ? now.length - (old.length - offset) : offset);
  field.setSelectionRange(follow(start), follow(end), selectionDirection);
}
