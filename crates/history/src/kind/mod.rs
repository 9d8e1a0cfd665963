//! What history does with one component, resource or relation, without knowing its type.

mod links;
mod moves;
mod values;
mod watch_links;

use mirrorset_ecs::rewind::Report;
use mirrorset_ecs::{Entity, World};

pub(crate) use links::{Family, Links, Move, Place};
pub(crate) use values::{NO_OWNER, Values};

/// A type that history keeps.
pub(crate) trait Kind: Send + Sync {
    fn copy(&self, world: &World) -> Box<dyn Copied>;

    /// A watcher whose first changes are all that exists.
    fn watch(&self, world: &mut World) -> Box<dyn Watcher>;
}

/// All of one type's values, or one relation's links.
pub(crate) trait Copied: Send + Sync {
    /// Makes the world's equal to these, writing only those that differ. Their owners are alive.
    fn restore(&self, world: &mut World);
}

/// Which writes a [`Watcher`] counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Writes {
    All,
    /// Only those that left something different.
    Effective,
}

/// Follows the changes to one type.
pub(crate) trait Watcher: Send + Sync {
    /// The way back from the changes since the last call, if there were any.
    fn take(&mut self, world: &World, writes: Writes) -> Option<Box<dyn Reversal>>;

    /// Forgets the changes since the last call.
    fn skip(&mut self, world: &World);
}

/// The former values or places of what changed.
pub(crate) trait Reversal: Send + Sync {
    fn report(&self) -> Report;

    /// The entities whose values or links these are, or were.
    fn holders(&self, world: &World) -> Vec<Entity>;

    /// Puts them back, as far as their entities are alive.
    fn apply(self: Box<Self>, world: &mut World);
}
