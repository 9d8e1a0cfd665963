//! Replacing a file in one step, for those of Mirrorset's crates that save one.

use std::fs::{self, DirEntry, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// A draft's name is this, then random letters and digits.
const DRAFT_PREFIX: &str = ".saving-";

/// A younger draft may belong to a save that is still running, in any process.
const ABANDONED_AFTER: Duration = Duration::from_secs(24 * 60 * 60);

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// Even after a crash, the path holds all of its old bytes or all of the new. An existing file keeps
/// its permissions, and a symbolic link is followed, whether or not its target exists. Drafts that
/// killed saves left in the folder are removed once they are a day old.
///
/// # Errors
///
/// `InvalidInput` for anything but a regular file, `PermissionDenied` for a read-only one, or the
/// system's error. Any existing file is then as it was.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = follow_links(path)?;
    let existing = fs::metadata(&path).ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        return Err(io::Error::new(io::ErrorKind::InvalidInput, "it is not a regular file"));
    }
    if existing.as_ref().is_some_and(|existing| existing.permissions().readonly()) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    // A rename is atomic only within one file system, so the draft lies beside its target.
    let folder = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
    // First, since they may be what fills the disk.
    remove_abandoned_drafts(folder, &path);
    let mut draft = tempfile::Builder::new().prefix(DRAFT_PREFIX).make_in(folder, |path| File::create_new(path))?;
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

/// The file that a plain write would reach. Unlike `fs::canonicalize`, it need not exist.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..=MAX_LINKS {
        let Ok(target) = fs::read_link(&path) else { return Ok(path) };
        path.pop();
        path.push(target);
    }
    Err(io::Error::new(io::ErrorKind::InvalidInput, "its symbolic links form a loop"))
}

fn remove_abandoned_drafts(folder: &Path, target: &Path) {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    for draft in entries.filter(is_abandoned_draft).map(|entry| entry.path()).filter(|draft| draft != target) {
        // One that cannot be removed is no reason to fail a save.
        let _kept = fs::remove_file(draft);
    }
}

fn is_abandoned_draft(entry: &DirEntry) -> bool {
    let name = entry.file_name();
    let suffix = name.to_str().and_then(|name| name.strip_prefix(DRAFT_PREFIX));
    let age = || entry.metadata().ok().filter(fs::Metadata::is_file)?.modified().ok()?.elapsed().ok();
    suffix.is_some_and(|suffix| suffix.bytes().all(|byte| byte.is_ascii_alphanumeric()))
        && age().is_some_and(|age| age > ABANDONED_AFTER)
}
