//! Replacing a file in one step, for those of Mirrorset's crates that save one.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

/// Even after a crash, the path holds all of its old bytes or all of the new. An existing file keeps
/// its permissions, and a symbolic link to one is followed.
///
/// # Errors
///
/// `InvalidInput` for anything but a regular file, `PermissionDenied` for a read-only one, or the
/// system's error. Any existing file is then as it was.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let existing = fs::metadata(&path).ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        return Err(io::Error::new(io::ErrorKind::InvalidInput, "it is not a regular file"));
    }
    if existing.as_ref().is_some_and(|existing| existing.permissions().readonly()) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    // A rename is atomic only within one file system, so the draft lies beside its target.
    let folder = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
    let mut draft = tempfile::Builder::new().prefix(".saving-").make_in(folder, |path| File::create_new(path))?;
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    draft.write_all(bytes)?;
    draft.as_file().sync_all()?;
    draft.persist(&path)?;
    // This makes the rename itself outlast a power cut. Not every system can open a folder.
    let _unsupported = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}
