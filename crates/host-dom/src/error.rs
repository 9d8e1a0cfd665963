use std::error::Error;
use std::fmt;

use mirrorset_reconcile::HostError;

/// What the DOM host refuses. A view's fault holds it as a [`HostError`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DomError {
    /// The program is not running in a browser.
    NoBrowser,
    /// No element of the page matches this selector.
    NoSuchElement(String),
    /// This cannot be the name of an element, attribute, class, style, property, event or key.
    InvalidName(String),
    /// The element, attribute or property of this name would run its content as a script.
    Script(String),
    /// The node has this attribute bound both whole and in parts, which would overwrite each other.
    WholeAndParts(&'static str),
    /// A text node has nothing but its text.
    NotAnElement,
    /// The element is not an `input`, `select` or `textarea`.
    NotAField,
    /// The host was never given this node, or has destroyed it.
    UnknownNode,
    /// The browser threw an exception with this message.
    Thrown(String),
    /// The element does not have this key.
    #[non_exhaustive]
    WrongElement {
        /// The key's name.
        key: &'static str,
        /// The elements that have it.
        needs: &'static str,
    },
    /// The key cannot take this value.
    #[non_exhaustive]
    InvalidValue {
        /// The key's name.
        key: &'static str,
        /// The value, as it prints.
        value: String,
        /// The values that it takes.
        needs: &'static str,
    },
    /// The JavaScript property of this name is not one that a view may set.
    UnsupportedProperty(&'static str),
    /// The element has `EditableText`, and also `Text` or children, which the user's edits would destroy.
    EditableWithContent,
    /// The file of this name was not read, since it is past its listener's limit.
    FileOverLimit(String),
    /// The browser could not read the file of this name.
    UnreadableFile(String),
}

impl fmt::Display for DomError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoBrowser => f.write_str("the DOM host needs a browser: build for wasm32-unknown-unknown"),
            Self::NoSuchElement(selector) => {
                write!(f, "no element matches {selector:?}; add one to the page, before its script runs")
            }
            Self::InvalidName(name) => write!(f, "{name:?} is not a valid name"),
            Self::Script(name) => {
                write!(f, "{name:?} is refused, since it could run a script; for an event, use `Template::on`")
            }
            Self::WholeAndParts(name) => write!(f, "bind the {name} attribute whole or in parts, not both"),
            Self::NotAnElement => f.write_str("a text node has only its text; use an element"),
            Self::NotAField => f.write_str("only an input, select or textarea has this property"),
            Self::UnknownNode => f.write_str("the node does not exist"),
            Self::Thrown(message) => write!(f, "the browser threw {message}"),
            Self::WrongElement { key, needs } => write!(f, "{key} needs {needs}"),
            Self::InvalidValue { key, value, needs } => write!(f, "{key} takes {needs}, not {value}"),
            Self::UnsupportedProperty(name) => write!(f, "the property {name:?} cannot be bound; use an attribute"),
            Self::EditableWithContent => f.write_str("an element with EditableText can have no Text or children"),
            Self::FileOverLimit(name) => write!(f, "{name:?} was not read; raise the limit of `On::read_files`"),
            Self::UnreadableFile(name) => write!(f, "{name:?} could not be read; it may be a folder, or gone"),
        }
    }
}

impl Error for DomError {}

impl From<DomError> for HostError {
    #[cold]
    fn from(error: DomError) -> Self {
        Self::new(error)
    }
}
