//! Saved worlds on disk.

use std::fs;
use std::path::Path;

use mirrorset_ecs::atomic_file::replace;

use super::SavedWorld;
use crate::error::DataError;

impl SavedWorld {
    /// Reads a file. Costs its length.
    ///
    /// # Errors
    ///
    /// [`DataError::Io`], or as [`SavedWorld::from_json`].
    pub fn read(path: impl AsRef<Path>) -> Result<Self, DataError> {
        let path = path.as_ref();
        Self::from_json(fs::read(path).map_err(|cause| DataError::Io { action: "read", path: path.into(), cause })?)
    }

    /// Writes a file atomically: even after a crash, the path holds all of the old text or all of the
    /// new. An existing file keeps its permissions, and a symbolic link to one is followed.
    ///
    /// It writes a draft named `.saving-*` beside the file, and removes any that a killed save left in that folder more
    /// than a day ago.
    ///
    /// # Errors
    ///
    /// [`DataError::Io`], with any existing file as it was. A read-only file is refused.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<(), DataError> {
        let path = path.as_ref();
        replace(path, self.to_json().as_bytes()).map_err(|cause| DataError::Io {
            action: "write",
            path: path.into(),
            cause,
        })
    }
}
