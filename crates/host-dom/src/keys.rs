//! The kinds of nodes, and their properties. Each prints tersely, for snapshots.

use std::fmt;
use std::marker::PhantomData;

use mirrorset_reconcile::{Data, Property};
use mirrorset_transform::glam::{Vec2, Vec3};

/// What sort of node to make.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Tag {
    /// An HTML element.
    Html(&'static str),
    /// An SVG element.
    Svg(&'static str),
    /// A text node.
    Text,
    /// A MathML element.
    MathMl(&'static str),
}

impl fmt::Debug for Tag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Html(name) => f.write_str(name),
            Self::Svg(name) => write!(f, "svg-{name}"),
            Self::Text => f.write_str("text"),
            Self::MathMl(name) => write!(f, "mathml-{name}"),
        }
    }
}

/// An attribute. Its name is a `&'static str`, or a `String` if it comes from data.
///
/// Event-handler attributes and `srcdoc` are refused, and a URL that would run a script is written
/// as `about:blank#blocked`. The host remembers every name for as long as it lives.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Attr<N = &'static str>(pub N);

impl<N: AsRef<str>> fmt::Debug for Attr<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "@{}", self.0.as_ref())
    }
}

impl<N: AsRef<str> + Data> Property for Attr<N> {
    type Value = String;
}

/// An attribute that counts by being there, such as `disabled`. False removes it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct BoolAttr(pub &'static str);

impl fmt::Debug for BoolAttr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "?{}", self.0)
    }
}

impl Property for BoolAttr {
    type Value = bool;
}

/// A JavaScript property that no attribute can set. `T` is `bool`, `f64` or `String`.
///
/// An `input` has `indeterminate`. An `audio` or `video` has `volume`, `muted`, `currentTime`, `playbackRate` and
/// `preservesPitch`. A custom element has those that it defines. Any other is refused.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct DomProperty<T>(&'static str, PhantomData<fn() -> T>);

impl<T> DomProperty<T> {
    /// The property of this name.
    pub const fn new(name: &'static str) -> Self {
        Self(name, PhantomData)
    }

    /// Its name.
    pub const fn name(&self) -> &'static str {
        self.0
    }
}

impl<T> fmt::Debug for DomProperty<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "property:{}", self.0)
    }
}

impl<T: Data> Property for DomProperty<T> {
    type Value = T;
}

/// Whether an element has one class. A node uses either these or `Attr("class")`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Class(pub &'static str);

impl fmt::Debug for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, ".{}", self.0)
    }
}

impl Property for Class {
    type Value = bool;
}

/// One inline style, by its CSS name. A node uses either these or `Attr("style")`.
///
/// The value may end in `!important`. Where a node binds a shorthand and one of its parts, the part stands.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Style(pub &'static str);

impl fmt::Debug for Style {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "style:{}", self.0)
    }
}

impl Property for Style {
    type Value = String;
}

mirrorset_reconcile::properties! {
    /// A text node's text, or the text that an element shows before its children. It is never parsed.
    pub struct Text: String;
    /// What an `input`, `select` or `textarea` holds now. A write keeps the caret, and does not
    /// interrupt an IME composition.
    pub struct Value: String;
    /// Whether a checkbox or radio button is checked now.
    pub struct Checked: bool;
    /// Gives an element the focus on becoming true, and takes it away on becoming false.
    pub struct Focused: bool;
    /// An element's CSS `translate`, in its parent's units. Bound both ways, it lets the user drag
    /// the element. `z` is kept, but not shown.
    pub struct Translation: Vec3;
    /// The values of all the selected options of a `select`.
    pub struct Choices: Vec<String>;
    /// The whole content of an element that has `contenteditable="plaintext-only"`, as text. A write keeps the
    /// caret, and does not interrupt an IME composition.
    pub struct EditableText: String;
    /// Whether a `dialog` is open as a modal. Bind it both ways to hear that the user has closed it.
    pub struct Modal: bool;
    /// How far an element's content is scrolled, in CSS pixels. An offset past the end waits for more content.
    pub struct Scroll: Vec2;
}
