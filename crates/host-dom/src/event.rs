use std::fmt;

use mirrorset_reconcile::Event;

/// A DOM event, by name. Two keys of one name are equal whatever their options, so of a node's
/// several handlers for one event, the last sets the options.
#[derive(Clone, Copy, Eq)]
pub struct On {
    name: &'static str,
    pub(crate) prevents_default: bool,
}

impl On {
    /// `click`.
    pub const CLICK: Self = Self::new("click");
    /// `dblclick`.
    pub const DOUBLE_CLICK: Self = Self::new("dblclick");
    /// `keydown`. Keys that belong to an IME composition are not reported.
    pub const KEY_DOWN: Self = Self::new("keydown");
    /// `change`.
    pub const CHANGE: Self = Self::new("change");
    /// `blur`.
    pub const BLUR: Self = Self::new("blur");
    /// `submit`.
    pub const SUBMIT: Self = Self::new("submit");

    /// The event of this name, such as `pointerdown`.
    pub const fn new(name: &'static str) -> Self {
        Self { name, prevents_default: false }
    }

    /// Its name.
    pub const fn name(self) -> &'static str {
        self.name
    }

    /// Stops the browser's own response. It is an option, since handlers run too late to decide.
    #[must_use]
    pub const fn prevent_default(self) -> Self {
        Self { prevents_default: true, ..self }
    }
}

impl PartialEq for On {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl fmt::Debug for On {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl Event for On {
    type Payload = DomEvent;

    // For the mock. A browser says of each event whether it bubbles.
    fn seeks_listener(&self) -> bool {
        let is_crossing = matches!(self.name, "mouseenter" | "mouseleave" | "pointerenter" | "pointerleave");
        !is_crossing && !matches!(self.name, "blur" | "focus" | "scroll" | "load" | "error" | "toggle" | "invalid")
    }
}

/// What comes with an event. A field that the event lacks is empty, zero or false.
#[derive(Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct DomEvent {
    /// The key, such as `a` or `Enter`.
    pub key: String,
    /// Where the pointer is: in the listener's own units if that is an SVG element, and otherwise in
    /// pixels of the viewport.
    pub pointer: [f32; 2],
    /// The pointer's button, where 0 is the main one.
    pub button: i16,
    /// Whether Shift is held.
    pub shift: bool,
    /// Whether Control is held.
    pub control: bool,
    /// Whether Alt is held.
    pub alt: bool,
    /// Whether Meta is held.
    pub meta: bool,
}

/// Prints the pointer in whole units: every program links this, and the code to print floats is large.
impl fmt::Debug for DomEvent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { key, pointer, button, shift, control, alt, meta } = self;
        let [x, y] = pointer.map(|lane| lane.round() as i32);
        write!(f, "key {key:?}, button {button} at ({x}, {y})")?;
        let modifiers = [(shift, ", shift"), (control, ", control"), (alt, ", alt"), (meta, ", meta")];
        modifiers.into_iter().filter(|&(&held, _)| held).try_for_each(|(_, name)| f.write_str(name))
    }
}

impl DomEvent {
    /// A key's event, to fire at a mock.
    pub fn of_key(key: &str) -> Self {
        Self { key: key.to_owned(), ..Self::default() }
    }

    /// A pointer's event, to fire at a mock.
    pub fn at(x: f32, y: f32) -> Self {
        Self { pointer: [x, y], ..Self::default() }
    }
}
