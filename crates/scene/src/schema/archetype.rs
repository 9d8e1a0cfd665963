use std::fmt;
use std::sync::Arc;

use indexmap::IndexMap;
use mirrorset_ecs::{Component, Entity, Source, World};

use super::carrier::{Carrier, put};

/// The components that a kind of object starts with, before its own keys are read.
#[derive(Clone, Default)]
pub struct Archetype {
    pub(super) parent: Option<String>,
    /// The folded names of its ancestors and itself, once it is in a schema.
    pub(super) lineage: Vec<String>,
    /// Whether a program may define the name for itself.
    pub(super) is_replaceable: bool,
    defaults: IndexMap<Source, Preset>,
}

type Give = dyn Fn(&mut World, Entity) + Send + Sync;

#[derive(Clone)]
struct Preset {
    carrier: Carrier,
    give: Arc<Give>,
}

impl Archetype {
    /// One with no components but the [base](crate::Schema::base) ones.
    pub fn new() -> Self {
        Self::default()
    }

    /// One that starts from the components of another, which must be defined first.
    pub fn extending(parent: &str) -> Self {
        Self { parent: Some(parent.to_owned()), ..Self::default() }
    }

    /// Adds a component, or overrides an inherited one. Each object gets a clone.
    #[must_use]
    pub fn with<T: Component + Clone>(mut self, default: T) -> Self {
        self.set(default);
        self
    }

    pub(super) fn set<T: Component + Clone>(&mut self, default: T) {
        let give = Arc::new(move |stage: &mut World, entity| put(stage, entity, default.clone()));
        self.defaults.insert(Source::component::<T>(), Preset { carrier: Carrier::of::<T>(), give });
    }

    pub(super) fn inherit(&mut self, parent: &Self) {
        self.lineage.clone_from(&parent.lineage);
        for (&source, preset) in &parent.defaults {
            self.defaults.entry(source).or_insert_with(|| preset.clone());
        }
    }

    pub(super) fn carriers(&self) -> impl Iterator<Item = Carrier> {
        self.defaults.values().map(|preset| preset.carrier)
    }

    pub(crate) fn give(&self, stage: &mut World, entity: Entity) {
        self.defaults.values().for_each(|preset| (preset.give)(stage, entity));
    }
}

impl fmt::Debug for Archetype {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Archetype").field("parent", &self.parent).field("defaults", &self.defaults.keys()).finish()
    }
}
