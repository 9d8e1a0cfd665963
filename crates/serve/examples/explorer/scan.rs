//! Reads a folder on another thread, and adds what it finds to the world.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, SyncSender, TryRecvError, sync_channel};
use std::{fs, thread};

use mirrorset::prelude::*;
use walkdir::{DirEntry, WalkDir};

use crate::model::{Folder, Name, Note, Scanning, Size, Unreadable};

/// One frame takes no more findings than this, so that pages stay live.
const BATCH: usize = 4_000;

enum Kind {
    Folder,
    File(u64),
    Other,
}

enum Finding {
    Entry {
        depth: usize,
        name: Name,
        kind: Kind,
    },
    /// About the latest entry at this depth.
    Problem {
        depth: usize,
        reason: String,
    },
}

pub struct Scanner {
    findings: Receiver<Finding>,
    /// The latest entry at each depth.
    lineage: Vec<Entity>,
}

impl Scanner {
    /// Spawns the folder's own entity, and starts to read below it.
    pub fn start(world: &mut World, folder: &Path) -> Result<Self, String> {
        let cannot = |cause: &dyn std::fmt::Display| format!("cannot explore {}: {cause}", folder.display());
        let whole = fs::canonicalize(folder).map_err(|error| cannot(&error))?;
        if !whole.is_dir() {
            return Err(cannot(&"it is not a folder"));
        }
        let name = Name(folder.file_name().or(whole.file_name()).unwrap_or(whole.as_os_str()).into());
        let root = world.spawn((name, Folder, Note::default()));
        world.insert_resource(Scanning);
        let (sender, findings) = sync_channel(2 * BATCH);
        thread::spawn(move || walk(whole, &sender));
        Ok(Self { findings, lineage: vec![root] })
    }

    pub fn root(&self) -> Entity {
        self.lineage[0]
    }

    /// Adds some of what has been found so far, and says whether more is to come.
    pub fn add_findings(&mut self, world: &mut World) -> bool {
        for _ in 0..BATCH {
            match self.findings.try_recv() {
                Ok(finding) => self.add(world, finding),
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => {
                    world.remove_resource::<Scanning>();
                    return false;
                }
            }
        }
        true
    }

    /// Waits for the rest, and returns the folder's entity.
    pub fn finish(mut self, world: &mut World) -> Entity {
        while let Ok(finding) = self.findings.recv() {
            self.add(world, finding);
        }
        world.remove_resource::<Scanning>();
        self.root()
    }

    fn add(&mut self, world: &mut World, finding: Finding) {
        let added = match finding {
            Finding::Problem { depth, reason } => world.insert(self.lineage[depth], (Unreadable(reason),)),
            Finding::Entry { depth, name, kind } => {
                let entry = match kind {
                    Kind::Folder => world.spawn((name, Note::default(), Folder)),
                    Kind::File(bytes) => world.spawn((name, Note::default(), Size(bytes))),
                    Kind::Other => world.spawn((name, Note::default())),
                };
                self.lineage.truncate(depth);
                self.lineage.push(entry);
                world.set_parent::<ChildOf>(entry, self.lineage[depth - 1])
            }
        };
        added.expect("no entry is ever despawned");
    }
}

/// It stops early only if nobody is listening.
fn walk(folder: PathBuf, findings: &SyncSender<Finding>) -> Option<()> {
    let mut last_folder = folder.clone();
    for found in WalkDir::new(folder).follow_links(false) {
        let (depth, error) = match found {
            Ok(entry) if entry.depth() == 0 => continue,
            Ok(entry) => {
                let (depth, name) = (entry.depth(), Name(entry.file_name().into()));
                let (kind, error) =
                    kind_of(&entry).map_or_else(|error| (Kind::Other, Some(error)), |kind| (kind, None));
                if entry.file_type().is_dir() {
                    last_folder = entry.into_path();
                }
                findings.send(Finding::Entry { depth, name, kind }).ok()?;
                let Some(error) = error else { continue };
                (depth, error)
            }
            // Either the folder that came last would not open, or a folder's listing broke off.
            Err(error) if error.path() == Some(&last_folder) => (error.depth(), error),
            Err(error) => (error.depth().saturating_sub(1), error),
        };
        let reason = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
        findings.send(Finding::Problem { depth, reason }).ok()?;
    }
    Some(())
}

fn kind_of(entry: &DirEntry) -> walkdir::Result<Kind> {
    Ok(match entry.file_type() {
        kind if kind.is_dir() => Kind::Folder,
        kind if kind.is_file() => Kind::File(entry.metadata()?.len()),
        _ => Kind::Other,
    })
}
