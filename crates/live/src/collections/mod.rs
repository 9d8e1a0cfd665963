//! The containers that derived values, lists and views are built from.

mod per_row;
mod row_set;
mod slab;

use std::hash::Hash;

use mirrorset_ecs::Entity;
pub use per_row::PerRow;
pub use row_set::{RowSet, Rows};
use rustc_hash::FxBuildHasher;
pub use slab::Slab;

// Their keys are ids that the view or the world issued, so they need no defence against collisions.
pub type Map<K, V> = std::collections::HashMap<K, V, FxBuildHasher>;
pub type Set<T> = std::collections::HashSet<T, FxBuildHasher>;
pub type OrderedMap<K, V> = indexmap::IndexMap<K, V, FxBuildHasher>;
pub type OrderedSet<T> = indexmap::IndexSet<T, FxBuildHasher>;

/// A position in a table: that of a plan's instances, or that of the world's entities.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Row(pub u32);

impl Row {
    /// The only row of something that exists once, for no entity.
    pub const ONLY: Self = Self(0);

    /// An entity's row in the world, or the only row for none.
    #[inline]
    pub fn of(entity: impl Into<Option<Entity>>) -> Self {
        entity.into().map_or(Self::ONLY, |entity| Self(entity.index()))
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A loop over scattered rows spends most of its time waiting for memory. So it takes each of its steps for this many
/// rows at once, in loops so short that the processor has many rows' loads under way.
pub const BATCH: usize = 64;

/// Working memory is kept for this many items, so that an ordinary frame allocates nothing.
const KEPT_CAPACITY: usize = 4096;

/// Memory that a step fills, and empties when it is done.
pub trait Scratch {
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

/// Gives back the memory of a map that has lost most of its entries.
pub fn shrink<K: Eq + Hash, V>(map: &mut Map<K, V>) {
    if map.capacity() > 8 * map.len() + KEPT_CAPACITY {
        map.shrink_to(2 * map.len());
    }
}
