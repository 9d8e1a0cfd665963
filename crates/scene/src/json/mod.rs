//! Relaxed JSON: parsed into a flat list of tokens, and read through [`Value`].

mod document;

mod scan;

mod parse;
mod value;

mod deserialize;
mod write;

pub(crate) use document::Document;
pub(crate) use parse::MAX_DEPTH;
pub use value::{Value, ValueError, ValueKind};
pub(crate) use write::object_text;
