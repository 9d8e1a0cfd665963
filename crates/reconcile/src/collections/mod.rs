//! The containers that the engine is built from.

mod per_row;
mod row_set;

use std::hash::Hash;

use mirrorset_ecs::Entity;
pub(crate) use per_row::PerRow;
pub(crate) use row_set::{RowSet, Rows};
use rustc_hash::FxBuildHasher;

// Their keys are ids that the view or the world issued, so they need no defence against collisions.
pub(crate) type Map<K, V> = std::collections::HashMap<K, V, FxBuildHasher>;
pub(crate) type OrderedMap<K, V> = indexmap::IndexMap<K, V, FxBuildHasher>;
pub(crate) type OrderedSet<T> = indexmap::IndexSet<T, FxBuildHasher>;

/// A position in a table: that of a plan's instances, or that of the world's entities.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Row(pub(crate) u32);

impl Row {
    /// The only row of something that exists once, for no entity.
    pub(crate) const ONLY: Self = Self(0);

    /// An entity's row in the world.
    #[inline(always)]
    pub(crate) fn of(entity: impl Into<Option<Entity>>) -> Self {
        entity.into().map_or(Self::ONLY, |entity| Self(entity.index()))
    }

    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// Working memory is kept for this many items, so that an ordinary frame allocates nothing.
const KEPT_CAPACITY: usize = 4096;

/// Memory that a step fills, and empties when it is done.
pub(crate) trait Scratch {
    /// Empties it, and frees what an unusually large frame has taken.
    fn release(&mut self);
}

impl<T> Scratch for Vec<T> {
    #[inline]
    fn release(&mut self) {
        if self.capacity() > KEPT_CAPACITY { *self = Self::new() } else { self.clear() }
    }
}

impl<K: Eq + Hash, V> Scratch for Map<K, V> {
    #[inline]
    fn release(&mut self) {
        if self.capacity() > KEPT_CAPACITY { *self = Self::default() } else { self.clear() }
    }
}

impl<K: Eq + Hash, V> Scratch for OrderedMap<K, V> {
    #[inline]
    fn release(&mut self) {
        if self.capacity() > KEPT_CAPACITY { *self = Self::default() } else { self.clear() }
    }
}

impl<T: Eq + Hash> Scratch for OrderedSet<T> {
    #[inline]
    fn release(&mut self) {
        if self.capacity() > KEPT_CAPACITY { *self = Self::default() } else { self.clear() }
    }
}
