use std::path::{Path, PathBuf};
use std::{fmt, io};

/// Why a file could not be loaded or saved.
#[derive(thiserror::Error)]
#[error("cannot {verb} {}: {problem}", .path.display())]
pub struct FileError {
    verb: &'static str,
    path: PathBuf,
    problem: FileProblem,
}

impl FileError {
    pub(crate) fn loading(path: &Path, problem: FileProblem) -> Self {
        Self { verb: "load", path: path.to_owned(), problem }
    }

    pub(crate) fn saving(path: &Path, problem: FileProblem) -> Self {
        Self { verb: "save", path: path.to_owned(), problem }
    }

    /// The file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What went wrong.
    pub fn problem(&self) -> &FileProblem {
        &self.problem
    }
}

/// The same as `Display`, since `unwrap` and a `main` that returns an error print this form.
impl fmt::Debug for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// What went wrong with a file's contents, or with reaching them.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FileProblem {
    /// The system refused.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The path does not say which format to write.
    #[error("the extension must be .rbxl, .rbxlx, .rbxm or .rbxmx")]
    Extension,
    /// The bytes are neither of the formats.
    #[error("it is not a Roblox place or model")]
    NotRoblox,
    /// The bytes break the format, in the way described.
    #[error("it is damaged: {0}")]
    Damaged(String),
    /// The tree is too deep for XML.
    #[error("instances nest more than {limit} deep, which is the limit for XML; .rbxl and .rbxm have none")]
    #[non_exhaustive]
    TooDeep {
        /// [`MAX_XML_DEPTH`](crate::MAX_XML_DEPTH).
        limit: usize,
    },
    /// The format cannot hold the value described.
    #[error("{0}")]
    Unwritable(String),
    /// A prefab was asked of a file without instances.
    #[error("it holds no instance to make a prefab of")]
    Empty,
}
