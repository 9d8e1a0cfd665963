//! What is wrong with a scene file, and where.

use std::error::Error;
use std::fmt;

/// A place in a file, as an editor counts it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Location {
    /// From 1.
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
}

impl Location {
    pub(crate) const START: Self = Self { line: 1, column: 1 };

    /// Where `text` ends, if it starts here. A line ends at LF, CR, or both.
    pub(crate) fn after(mut self, text: &str) -> Self {
        let mut previous = ' ';
        for character in text.chars() {
            match (previous, character) {
                ('\r', '\n') => {}
                (_, '\r' | '\n') => self = Self { line: self.line + 1, column: 1 },
                _ => self.column += 1,
            }
            previous = character;
        }
        self
    }
}

/// The kind of fault that a [`SceneError`] reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SceneErrorKind {
    /// The file could not be read.
    Io,
    /// The file is too large, or nested too deeply.
    Limit,
    /// The bytes are not text in any encoding that is read.
    Encoding,
    /// The text is not JSON, even relaxed, or is cut off.
    Syntax,
    /// The file is in a later version of the format.
    NewerFormat,
    /// A value is not what its key takes.
    WrongValue,
    /// An object says the same thing twice, differently.
    Ambiguous,
    /// A parent or an update names no object.
    UnknownName,
    /// Objects are each other's ancestors.
    Cycle,
}

/// Something to know about a file that did not stop the load. Prints as `file:line:column: message`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning(Remark);

/// Why a scene could not be loaded. Prints as `file:line:column: cause`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SceneError {
    kind: SceneErrorKind,
    remark: Remark,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Remark {
    file: String,
    location: Option<Location>,
    message: String,
}

/// An error whose file and line are not yet worked out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Fault {
    pub(crate) kind: SceneErrorKind,
    /// In bytes of the decoded text.
    pub(crate) offset: usize,
    pub(crate) message: String,
}

impl Fault {
    pub(crate) fn new(kind: SceneErrorKind, offset: usize, message: impl Into<String>) -> Self {
        Self { kind, offset, message: message.into() }
    }

    pub(crate) fn locate(self, file: &str, text: &str) -> SceneError {
        SceneError::new(self.kind, file, Some(Location::START.after(&text[..self.offset])), self.message)
    }
}

impl SceneError {
    pub(crate) fn new(kind: SceneErrorKind, file: &str, location: Option<Location>, message: String) -> Self {
        Self { kind, remark: Remark { file: file.to_owned(), location, message } }
    }

    /// The kind of fault.
    pub fn kind(&self) -> SceneErrorKind {
        self.kind
    }

    /// The file's name, as it was given.
    pub fn file(&self) -> &str {
        &self.remark.file
    }

    /// Where the fault is, unless it is with the file as a whole.
    pub fn location(&self) -> Option<Location> {
        self.remark.location
    }

    /// The cause, without the place.
    pub fn message(&self) -> &str {
        &self.remark.message
    }
}

impl Warning {
    pub(crate) fn new(file: &str, location: Location, message: String) -> Self {
        Self(Remark { file: file.to_owned(), location: Some(location), message })
    }

    /// The file's name, as it was given.
    pub fn file(&self) -> &str {
        &self.0.file
    }

    /// The first place that it is about.
    pub fn location(&self) -> Option<Location> {
        self.0.location
    }

    /// What there is to know, without the place.
    pub fn message(&self) -> &str {
        &self.0.message
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.location {
            Some(Location { line, column }) => write!(f, "{}:{line}:{column}: {}", self.file, self.message),
            None => write!(f, "{}: {}", self.file, self.message),
        }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Display for SceneError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.remark.fmt(f)
    }
}

impl Error for SceneError {}

/// A user's text in quotes, cut short enough for a message.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(80) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}
