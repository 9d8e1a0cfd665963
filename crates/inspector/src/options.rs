//! What the program has told the inspector.

use std::sync::Arc;

use mirrorset_ecs::{Entity, Registry, Source, World};
use mirrorset_history::TextForm;
use mirrorset_live::text::short_type_name;

use crate::logs::Logs;
use crate::program::StoredView;

type ReadLabel = Box<dyn Fn(&World, Entity) -> Option<String>>;

/// A component that says what to call its entity.
pub(crate) struct Label {
    pub(crate) source: Source,
    pub(crate) read: ReadLabel,
}

#[derive(Default)]
pub(crate) struct Options {
    pub(crate) registry: Arc<Registry>,
    pub(crate) labels: Vec<Label>,
    pub(crate) views: Vec<StoredView>,
    pub(crate) logs: Option<Logs>,
    /// How many frames to keep for time travel.
    pub(crate) past_frames: usize,
    pub(crate) is_read_only: bool,
}

impl Options {
    pub(crate) fn form_of(&self, source: Source) -> Option<TextForm> {
        TextForm::of(&self.registry, source)
    }

    /// A type's registered name, or else its own.
    pub(crate) fn name_of(&self, source: Source) -> String {
        let registered = self.registry.get(source).map(|registration| registration.name().to_owned());
        let built_in = || self.form_of(source).map(|form| form.name().to_owned());
        registered.or_else(built_in).unwrap_or_else(|| short_type_name(source.type_name()))
    }
}
