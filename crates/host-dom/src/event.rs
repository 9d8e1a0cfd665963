use std::fmt;

use mirrorset_reconcile::Event;
use mirrorset_transform::glam::Vec2;

use crate::payload::DomEvent;

/// A DOM event, by name. Two keys of one name are equal whatever their options, so of a node's
/// several handlers for one event, the last sets the options.
#[derive(Clone, Copy, Eq)]
pub struct On {
    name: &'static str,
    pub(crate) options: Options,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Options {
    pub(crate) prevents_default: bool,
    pub(crate) prevented_keys: &'static [&'static str],
    pub(crate) file_limit: u32,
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
        Self { name, options: Options { prevents_default: false, prevented_keys: &[], file_limit: 0 } }
    }

    /// Its name.
    pub const fn name(self) -> &'static str {
        self.name
    }

    /// Stops the browser's own response. It is an option, since handlers run too late to decide.
    ///
    /// For `drop`, it also makes the element a place where things can be dropped.
    #[must_use]
    pub const fn prevent_default(mut self) -> Self {
        self.options.prevents_default = true;
        self
    }

    /// Stops the browser's own response to these keys alone. The handler still hears every key.
    ///
    /// Each is a [`DomEvent::key`], in either case, after any of `Control+`, `Alt+`, `Meta+` and `Shift+`: `"Tab"`,
    /// `"Shift+Tab"` or `"Control+s"`. Just those modifiers must be held, except that a symbol such as `"?"` may
    /// take Shift to type.
    #[must_use]
    pub const fn prevent_default_for(mut self, keys: &'static [&'static str]) -> Self {
        self.options.prevented_keys = keys;
        self
    }

    /// Reads the event's [files](DomEvent::files), each that fits in what is left of this many bytes. The handler
    /// runs once they are read, which may be after later events. Without this, it gets only their names and sizes.
    #[must_use]
    pub const fn read_files(mut self, most_bytes: u32) -> Self {
        self.options.file_limit = most_bytes;
        self
    }

    /// The same event with the same options, heard on the window.
    pub const fn on_window(self) -> OnWindow {
        OnWindow(self)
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

/// An event of the window, such as `resize`, or one that bubbles up to it from anywhere in the page. Every node that
/// listens for it hears it, for as long as that node lives. [`On::on_window`] makes one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct OnWindow(pub(crate) On);

impl fmt::Debug for OnWindow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "window:{}", self.0.name)
    }
}

impl Event for OnWindow {
    type Payload = DomEvent;
}

/// An element has been laid out for the first time, or at a new size. It carries the width and height of the content
/// box in CSS pixels, before any transform.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Resized;

impl Event for Resized {
    type Payload = Vec2;
}
