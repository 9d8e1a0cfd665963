//! Gaia Sky's dataset descriptors, which lie at `DATA/KEY/dataset.json` and list the files to load.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use super::warnings::Warnings;
use crate::error::{Fault, SceneError, SceneErrorKind, quoted};
use crate::file::SceneFile;
use crate::fold::fold;
use crate::json::{Value, ValueKind};

const DATA_PREFIX: &str = "$data/";

pub(super) fn is_descriptor(file: &SceneFile) -> bool {
    let has = |key| file.root().get(key).is_some();
    has("data") && !has("objects") && !has("updates")
}

/// The scene files of each entry. `number` is the descriptor's among the files of the load.
pub(super) fn read_entries(
    descriptor: &SceneFile,
    number: usize,
    warnings: &mut Warnings,
) -> Result<Vec<Vec<SceneFile>>, SceneError> {
    warnings.note_encoding(number, descriptor);
    let entries = list_entries(descriptor, number, warnings).map_err(|fault| descriptor.locate(fault))?;
    entries.iter().map(|paths| paths.iter().map(SceneFile::read).collect()).collect()
}

fn list_entries(descriptor: &SceneFile, number: usize, warnings: &mut Warnings) -> Result<Vec<Vec<PathBuf>>, Fault> {
    let root = descriptor.root();
    let unplaced = |message: String| Fault::new(SceneErrorKind::Io, root.offset(), message);
    let path = descriptor.path.as_deref().ok_or_else(|| {
        unplaced("this dataset descriptor lists files beside it, so open it with `SceneFile::read`".to_owned())
    })?;
    let folders = Folders::around(path).map_err(|error| unplaced(format!("its data folder is unknown: {error}")))?;

    let (mut entries, mut listed) = (Vec::new(), HashSet::new());
    for entry in items_of(root, "data") {
        let Some((loader, name)) = loader_of(entry)? else { continue };
        if fold(name).rsplit('.').next() != Some("jsonloader") {
            let message = format!("the files of the loader {} are not loaded: only JsonLoader's are", quoted(name));
            warnings.add(number, loader.offset(), message);
            continue;
        }
        let mut paths = Vec::new();
        for file in items_of(entry, "files") {
            let path = folders.find(file)?;
            if listed.insert(path.clone()) {
                paths.push(path);
            } else {
                warnings.add(number, file.offset(), "this file is listed already, and is loaded once".to_owned());
            }
        }
        entries.push(paths);
    }
    Ok(entries)
}

/// The items of every list that an object has under a key.
fn items_of<'a>(object: Value<'a>, folded: &str) -> impl Iterator<Item = Value<'a>> {
    object.members().filter(move |(key, _)| fold(key) == folded).flat_map(|(_, list)| list.items())
}

/// An entry's loader and its name, unless the entry has no files.
fn loader_of(entry: Value<'_>) -> Result<Option<(Value<'_>, &str)>, Fault> {
    if entry.kind() != ValueKind::Object {
        return Err(entry.expected("an object with a \"loader\" and \"files\"").within(entry, "in \"data\""));
    }
    if items_of(entry, "files").next().is_none() {
        return Ok(None);
    }
    let loader = entry.get("loader").ok_or_else(|| {
        let message = "this entry needs a \"loader\", such as \"gaiasky.data.JsonLoader\"";
        Fault::new(SceneErrorKind::WrongValue, entry.offset(), message)
    })?;
    Ok(Some((loader, loader.text().map_err(|error| error.within(loader, "\"loader\""))?)))
}

/// Both are canonical. The dataset's own folder may be a link to somewhere outside `data`.
struct Folders {
    data: PathBuf,
    own: PathBuf,
}

impl Folders {
    fn around(descriptor: &Path) -> io::Result<Self> {
        let folder = descriptor.parent().ok_or(io::ErrorKind::NotFound)?;
        // A folder that ends in `..` has no name to strip.
        let above = folder.file_name().and(folder.parent()).map_or_else(|| folder.join(".."), Path::to_owned);
        Ok(Self { data: fs::canonicalize(above)?, own: fs::canonicalize(folder)? })
    }

    fn find(&self, file: Value<'_>) -> Result<PathBuf, Fault> {
        let written = file.text().map_err(|error| error.within(file, "in \"files\""))?;
        let fault = |kind, problem: &str| Fault::new(kind, file.offset(), format!("{} {problem}", quoted(written)));
        let outside = || fault(SceneErrorKind::WrongValue, &format!("leads out of {}", self.data.display()));

        let text = written.trim().replace('\\', "/");
        let path = match text.split_at_checked(DATA_PREFIX.len()) {
            Some((prefix, rest)) if prefix.eq_ignore_ascii_case(DATA_PREFIX) => {
                let rest = rest.trim_start_matches('/');
                let shared = self.inside(&self.data, rest).ok_or_else(outside)?;
                self.inside(&self.own, rest).filter(|own| !shared.exists() && own.exists()).unwrap_or(shared)
            }
            _ => self.inside(&self.data, &text).ok_or_else(outside)?,
        };
        match fs::canonicalize(&path) {
            Ok(real) if !self.hold(&real) => Err(outside()),
            Ok(real) if real.is_file() => Ok(real),
            Ok(_) => Err(fault(SceneErrorKind::Io, "is not a file")),
            Err(error) => Err(fault(SceneErrorKind::Io, &format!("cannot be read as {}: {error}", path.display()))),
        }
    }

    /// Judges by the text alone, so that no message tells what exists outside.
    fn inside(&self, base: &Path, relative: &str) -> Option<PathBuf> {
        let mut path = base.to_owned();
        for component in Path::new(relative).components() {
            match component {
                Component::CurDir => {}
                Component::ParentDir => _ = path.pop(),
                _ => path.push(component),
            }
        }
        self.hold(&path).then_some(path)
    }

    fn hold(&self, path: &Path) -> bool {
        path.starts_with(&self.data) || path.starts_with(&self.own)
    }
}
