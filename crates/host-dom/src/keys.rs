//! The kinds of nodes, and their properties. Each prints tersely, for snapshots.

use std::fmt;

use mirrorset_reconcile::{Data, Property};
use mirrorset_transform::glam::Vec3;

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
}

impl fmt::Debug for Tag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Html(name) => f.write_str(name),
            Self::Svg(name) => write!(f, "svg-{name}"),
            Self::Text => f.write_str("text"),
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
}
