use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::encoding::{Decoded, decode};
use crate::error::{Fault, SceneError, SceneErrorKind};
use crate::json::{self, Document, Value};

/// One scene file, decoded and parsed, for [`Schema::load`](crate::Schema::load).
///
/// It may be strict or relaxed JSON, in UTF-8, UTF-16 or Windows-1252. Time and memory are linear
/// in its size.
///
/// ```
/// use mirrorset_scene::SceneFile;
///
/// let error = SceneFile::parse("moons.json", "[{ name: Moon parent: Earth }]").unwrap_err();
/// assert!(error.to_string().starts_with("moons.json:1:10: "));
/// ```
#[derive(Clone)]
pub struct SceneFile {
    name: String,
    document: Document,
    /// The absolute path that it was read from, if it was.
    pub(crate) path: Option<PathBuf>,
    /// The first character that was read as Windows-1252, if any was.
    pub(crate) guessed_from: Option<usize>,
}

impl SceneFile {
    /// The latest version of the format that is loaded. A file that states none is in version 1.
    pub const FORMAT_VERSION: u64 = 1;

    /// The largest file that is read: 512 MiB.
    pub const MAX_BYTES: u64 = 512 << 20;

    /// How deeply lists and objects may nest: 128. Hierarchies go by name, and have no limit.
    pub const MAX_DEPTH: usize = json::MAX_DEPTH;

    /// Reads a file.
    ///
    /// # Errors
    ///
    /// If it cannot be read, and as [`SceneFile::parse`]. One that is too large is refused unread.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, SceneError> {
        let name = path.as_ref().display().to_string();
        let unreadable = |error: io::Error| SceneError::new(SceneErrorKind::Io, &name, None, error.to_string());
        let file = File::open(&path).map_err(unreadable)?;
        let size = file.metadata().map_err(unreadable)?.len();
        check_size(&name, size)?;
        let mut bytes = Vec::with_capacity(size as usize);
        // A pipe reports no size.
        file.take(Self::MAX_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)?;
        Ok(Self { path: std::path::absolute(path).ok(), ..Self::parse(&name, bytes)? })
    }

    /// Parses a file's contents. `name` is what errors and warnings call it.
    ///
    /// # Errors
    ///
    /// If it is past a limit, or is not text, or not JSON.
    pub fn parse(name: &str, contents: impl Into<Vec<u8>>) -> Result<Self, SceneError> {
        let bytes = contents.into();
        check_size(name, bytes.len() as u64)?;
        let Decoded { text, guessed_from } = decode(name, bytes)?;
        Ok(Self { name: name.to_owned(), document: Document::parse(name, text)?, path: None, guessed_from })
    }

    /// What errors and warnings call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The whole of it, as a value.
    pub fn root(&self) -> Value<'_> {
        self.document.root()
    }

    pub(crate) fn text(&self) -> &str {
        self.document.text()
    }

    pub(crate) fn locate(&self, fault: Fault) -> SceneError {
        fault.locate(&self.name, self.text())
    }
}

fn check_size(name: &str, bytes: u64) -> Result<(), SceneError> {
    if bytes <= SceneFile::MAX_BYTES {
        return Ok(());
    }
    let message = format!("the file is larger than the limit of {} MiB; split it up", SceneFile::MAX_BYTES >> 20);
    Err(SceneError::new(SceneErrorKind::Limit, name, None, message))
}

impl fmt::Debug for SceneFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SceneFile").field(&self.name).finish()
    }
}
