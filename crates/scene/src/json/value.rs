use std::cell::Cell;
use std::error::Error;
use std::fmt;

use super::document::{Document, Tag};
use crate::error::{Fault, SceneErrorKind, quoted};
use crate::fold::fold;

/// How a [`Value`] was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ValueKind {
    /// `null`.
    Null,
    /// `true` or `false`.
    Bool,
    /// A number, without quotes.
    Number,
    /// Any other word, or anything in quotes.
    Text,
    /// `[...]`.
    List,
    /// `{...}`.
    Object,
}

/// A value in a scene file. It prints as strict JSON.
///
/// What it means depends on what is asked of it: `"12"` reads as a number, `12` as text, and a lone
/// value as a list of one.
#[derive(Clone, Copy)]
pub struct Value<'d> {
    pub(super) document: &'d Document,
    pub(super) token: usize,
    /// Set when [`Value::parse`] passes over a part of it.
    pub(super) skipped: Option<&'d Cell<bool>>,
}

impl Document {
    pub(crate) fn root(&self) -> Value<'_> {
        Value { document: self, token: 0, skipped: None }
    }
}

impl<'d> Value<'d> {
    /// How it was written.
    pub fn kind(self) -> ValueKind {
        match self.document.tokens[self.token].tag {
            Tag::Null => ValueKind::Null,
            Tag::Bool => ValueKind::Bool,
            Tag::Number => ValueKind::Number,
            Tag::Text | Tag::Escaped => ValueKind::Text,
            Tag::List => ValueKind::List,
            Tag::Object => ValueKind::Object,
        }
    }

    /// Text, or a number or boolean as it was written.
    ///
    /// # Errors
    ///
    /// For a list, an object or `null`.
    pub fn text(self) -> Result<&'d str, ValueError> {
        self.word().ok_or_else(|| self.expected("text"))
    }

    /// A finite number, in quotes or not.
    ///
    /// # Errors
    ///
    /// For anything else.
    pub fn number(self) -> Result<f64, ValueError> {
        match self.word().and_then(|word| word.trim().parse::<f64>().ok()) {
            Some(number) if number.is_finite() => Ok(number),
            Some(_) => Err(self.expected("a finite number")),
            None if self.word().is_some_and(|word| word.contains(',')) => {
                Err(self.expected("a number with a decimal point and no commas"))
            }
            None => Err(self.expected("a number")),
        }
    }

    /// The items of a list. `null` has none, and any other value is its own only item.
    pub fn items(self) -> impl Iterator<Item = Self> + Clone + use<'d> {
        let is_container = matches!(self.kind(), ValueKind::List | ValueKind::Null);
        self.siblings_from(self.token + usize::from(is_container))
    }

    /// The keys and values of an object, in order. Any other value has none.
    pub fn members(self) -> impl Iterator<Item = (&'d str, Self)> + use<'d> {
        self.keyed().map(|(key, value)| (key.word().unwrap_or_default(), value))
    }

    /// An object's first value for a key, in any letter case. Costs the number of keys.
    pub fn get(self, key: &str) -> Option<Self> {
        let key = fold(key);
        self.members().find_map(|(name, value)| (fold(name) == key).then_some(value))
    }

    /// An error that points at this value.
    pub fn error(self, message: impl fmt::Display) -> ValueError {
        ValueError { offset: Some(self.offset()), message: message.to_string() }
    }

    /// An error that points at this value, and says `expected {what}, found ...`.
    pub fn expected(self, what: impl fmt::Display) -> ValueError {
        let found = match self.kind() {
            ValueKind::List => format!("a list of {}", self.items().count()),
            ValueKind::Object => "an object".to_owned(),
            ValueKind::Null => "null".to_owned(),
            _ => quoted(self.word().unwrap_or_default()),
        };
        self.error(format_args!("expected {what}, found {found}"))
    }

    pub(crate) fn offset(self) -> usize {
        self.document.tokens[self.token].offset as usize
    }

    pub(crate) fn noting_skips(self, skipped: &'d Cell<bool>) -> Self {
        Self { skipped: Some(skipped), ..self }
    }

    /// As [`Value::members`], with keys that know their place.
    pub(crate) fn keyed(self) -> impl Iterator<Item = (Self, Self)> + use<'d> {
        let first = if self.kind() == ValueKind::Object { self.token + 1 } else { self.document.after(self.token) };
        let mut entries = self.siblings_from(first);
        std::iter::from_fn(move || entries.next().zip(entries.next()))
    }

    pub(super) fn word(self) -> Option<&'d str> {
        self.document.scalar(self.token).filter(|_| self.kind() != ValueKind::Null)
    }

    /// From a token to the end of this value, stepping over what is nested.
    fn siblings_from(self, mut next: usize) -> impl Iterator<Item = Self> + Clone + use<'d> {
        let end = self.document.after(self.token);
        std::iter::from_fn(move || {
            let sibling = (next < end).then_some(Self { token: next, ..self })?;
            next = self.document.after(next);
            Some(sibling)
        })
    }
}

/// A [`Value`] is not what its key takes. The loader adds the file, line, object and key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ValueError {
    /// Unknown while serde has made the error and no value has yet claimed it.
    pub(super) offset: Option<usize>,
    pub(super) message: String,
}

impl ValueError {
    /// As a fault of `value`, which `context` describes.
    pub(crate) fn within(self, value: Value<'_>, context: impl fmt::Display) -> Fault {
        // A parser may have passed on an error from some other document.
        let offset = self.offset.filter(|&offset| value.document.text.is_char_boundary(offset));
        Fault::new(SceneErrorKind::WrongValue, offset.unwrap_or(value.offset()), format!("{context}: {self}"))
    }
}

impl fmt::Display for ValueError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl Error for ValueError {}
