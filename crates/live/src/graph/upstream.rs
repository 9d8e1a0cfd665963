//! Derived values, as those that read them see them.

use std::any::TypeId;
use std::sync::Arc;

use mirrorset_ecs::{Entity, Source, World};

use super::{Dependencies, Need};
use crate::error::LiveError;
use crate::text::short_type_name;

/// A derived value, without its types.
#[derive(Clone, Copy, Debug)]
pub struct Declaration {
    pub id: TypeId,
    pub name: &'static str,
    /// What its formula reads, and whether it does so for each entity.
    pub(crate) describe: fn() -> (Dependencies, bool),
    /// Finds it in a world, or starts it there.
    pub(crate) install: fn(&mut World) -> Arc<dyn Upstream>,
}

/// One derived value of one world. It lasts while anything reads it.
pub(crate) trait Upstream: Send + Sync {
    /// All that it reads at any distance, each after what that one reads.
    fn upstream(&self) -> &[Arc<dyn Upstream>];

    /// Brings it up to date, given that its upstream is.
    fn refresh(&self, world: &World);

    /// Adds what has changed since `cursor`, and moves that on. Says whether anything had.
    fn read_changes(&self, cursor: &mut u64, delta: &mut Delta) -> bool;
}

/// The keys under which a derived value has changed.
#[derive(Default)]
pub(crate) struct Delta {
    /// It has only one, or the reader is too far behind to be told which.
    pub(crate) everything: bool,
    pub(crate) entities: Vec<Entity>,
    /// The hashes of keys that are no entities.
    pub(crate) hashes: Vec<u64>,
}

impl Declaration {
    /// What it is worked out from in the end.
    pub fn sources(self) -> Vec<Source> {
        let (mut sources, mut values, mut done) = (Vec::new(), vec![self], 0);
        while let Some((dependencies, _)) = values.get(done).map(|value| (value.describe)()) {
            for (source, ..) in dependencies.sources {
                sources.extend((!sources.contains(&source)).then_some(source));
            }
            for (value, _) in dependencies.derived {
                values.extend(values.iter().all(|known| known.id != value.id).then_some(value));
            }
            done += 1;
        }
        sources
    }

    /// `path` leads to this one. It recurses only as deep as the program's types read each other.
    fn check(self, path: &mut Vec<Self>, sound: &mut Vec<TypeId>) -> Result<(), LiveError> {
        if let Some(start) = path.iter().position(|value| value.id == self.id) {
            return Err(LiveError::Cycle(path[start..].iter().map(|value| short_type_name(value.name)).collect()));
        }
        if !sound.contains(&self.id) {
            let (dependencies, has_entity) = (self.describe)();
            dependencies.check_needs(&format!("`{}`", short_type_name(self.name)), has_entity)?;
            path.push(self);
            dependencies.derived.iter().try_for_each(|(value, _)| value.check(path, sound))?;
            path.pop();
            sound.push(self.id);
        }
        Ok(())
    }
}

impl Dependencies {
    /// Must pass before these are [added](super::Graph::add) to a graph.
    ///
    /// # Errors
    ///
    /// If a derived value among them, or one that it reads, can never be worked out.
    pub fn check_derived(&self) -> Result<(), LiveError> {
        let (mut path, mut sound) = Default::default();
        self.derived.iter().try_for_each(|(value, _)| value.check(&mut path, &mut sound))
    }

    /// # Errors
    ///
    /// If these need what a reader that is no view's node cannot give.
    pub fn check_needs(&self, reader: &str, has_entity: bool) -> Result<(), LiveError> {
        self.needs.iter().try_for_each(|&need| match need {
            Need::Entity(_) if has_entity => Ok(()),
            Need::Entity(input) => Err(LiveError::NoEntity { reader: reader.into(), input: short_type_name(input) }),
            Need::Item(_, input) | Need::State(_, input) => {
                Err(LiveError::NoView { reader: reader.into(), input: short_type_name(input) })
            }
        })
    }
}
