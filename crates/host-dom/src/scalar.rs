//! The values that a JavaScript property can be given.

use std::fmt;

use mirrorset_reconcile::Data;

#[derive(Clone, Copy, Debug)]
pub enum Scalar<'a> {
    Bool(bool),
    Number(f64),
    Text(&'a str),
}

impl fmt::Display for Scalar<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(flag) => write!(f, "{flag}"),
            Self::Number(number) => write!(f, "{number}"),
            Self::Text(text) => write!(f, "{text:?}"),
        }
    }
}

/// `bool`, `f64` or `String`.
pub trait AsScalar: Data {
    fn as_scalar(&self) -> Scalar<'_>;

    fn from_text(_text: &str) -> Option<Self> {
        None
    }
}

impl AsScalar for bool {
    fn as_scalar(&self) -> Scalar<'_> {
        Scalar::Bool(*self)
    }
}

impl AsScalar for f64 {
    fn as_scalar(&self) -> Scalar<'_> {
        Scalar::Number(*self)
    }
}

impl AsScalar for String {
    fn as_scalar(&self) -> Scalar<'_> {
        Scalar::Text(self)
    }

    fn from_text(text: &str) -> Option<Self> {
        Some(text.to_owned())
    }
}
