//! What the page shows, as plain data in a world of the inspector's own.

pub(crate) mod entities;
pub(crate) mod fields;
mod json;
pub(crate) mod nodes;
pub(crate) mod origins;
pub(crate) mod systems;
pub(crate) mod timeline;
pub(crate) mod toolbar;

use mirrorset_ecs::{Component, Source, SourceKind, World};

use crate::options::Options;

/// Writes a resource only if it differs, so that nothing runs for a panel that stands still.
pub(crate) fn publish<T: Component + PartialEq>(model: &mut World, value: T) {
    if model.resource::<T>() != Some(&value) {
        model.insert_resource(value);
    }
}

fn names(options: &Options, sources: &[Source]) -> String {
    let name = |&source: &Source| match source.kind() {
        SourceKind::Entities => "its existence".to_owned(),
        _ => options.name_of(source),
    };
    Vec::from_iter(sources.iter().map(name)).join(", ")
}
