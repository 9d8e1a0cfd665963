//! Reading a source once for many dependents. This is for Mirrorset's own crates.

use super::SourceReader;
use super::position::expect_own_world;
use crate::change::{Owners, Unread};
use crate::entity::Entity;
use crate::world::World;

/// The entities that one read found changed. It walks the journal's own spans, as often as it is asked to.
#[derive(Clone, Copy, Debug)]
pub struct Touched<'a> {
    unread: &'a Unread,
    owners: Owners<'a>,
}

impl SourceReader {
    /// As [`SourceReader::read`], but calls `visit` with the changes if there are any, and says whether there were.
    #[doc(hidden)]
    #[inline]
    #[track_caller]
    pub fn read_touched(&mut self, world: &World, visit: impl FnOnce(Touched<'_>)) -> bool {
        let owners = match expect_own_world(self.position.column(world)) {
            Some(column) => {
                self.advance(column);
                Owners::Column(&column.rows)
            }
            None => {
                world.census.collect(&mut self.position.subscription, &world.store.records, &mut self.unread);
                Owners::World(&world.store.records)
            }
        };
        let has_changes = !self.unread.is_empty();
        if has_changes {
            visit(Touched { unread: &self.unread, owners });
        }
        has_changes
    }

    /// Frees the memory of an unusually large read.
    #[doc(hidden)]
    #[inline]
    pub fn release(&mut self) {
        self.unread.release();
    }
}

impl<'a> Touched<'a> {
    /// The entities that have lost their value.
    #[inline]
    pub fn removed(self) -> &'a [Entity] {
        self.unread.removed()
    }

    /// Visits the entities that have gained a value, and if `written` those whose value was written too.
    #[inline]
    pub fn for_each_slice(self, written: bool, visit: &mut dyn FnMut(&[Entity])) {
        self.unread.for_each_owner(self.owners, written, visit);
    }
}

impl World {
    /// The living entity that has this [index](Entity::index).
    #[doc(hidden)]
    #[inline]
    pub fn entity_at(&self, index: u32) -> Option<Entity> {
        self.store.records.owner(index)
    }
}
