//! Finds the types that a file or a delta names. All of it is read before any of it reaches a world.

use mirrorset_ecs::{Registry, SourceKind};

use crate::codec::Batch;
use crate::error::DataError;
use crate::schema::{CHILD_OF, Entry};

/// The type with this name or alias.
pub(crate) fn find(registry: &Registry, kind: SourceKind, name: &str) -> Result<Entry, DataError> {
    let named = registry.find(name).filter(|registration| registration.source().kind() == kind);
    let found = match named {
        None if kind == SourceKind::Relation && name.eq_ignore_ascii_case(CHILD_OF) => {
            let built_in = Entry::child_of();
            registry.get(built_in.source).map_or(Some(built_in), Entry::of)
        }
        _ => named.and_then(Entry::of),
    };
    found.ok_or_else(|| {
        let kind = match kind {
            SourceKind::Resource => "resource",
            SourceKind::Relation => "relation",
            _ => "component",
        };
        DataError::UnknownType { kind, name: name.to_owned() }
    })
}

/// An empty batch for a type's values of one version. `None` if they are to be ignored.
pub(crate) fn batch(entry: &Entry, name: &str, version: u32) -> Result<Option<Box<dyn Batch>>, DataError> {
    entry.check_saving()?;
    let Some(codec) = entry.codec() else { return Ok(None) };
    let unknown = || DataError::UnknownVersion { name: name.to_owned(), found: version, current: codec.version() };
    codec.batch(version).ok_or_else(unknown).map(Some)
}
