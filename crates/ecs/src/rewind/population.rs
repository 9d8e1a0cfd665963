//! Spawns and despawns that choose their ids.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use crate::entity::{Entity, Timeline};
use crate::panics::DeferredPanic;
use crate::world::World;

impl World {
    /// The present timeline. While it stays the same, no id has been taken back.
    #[doc(hidden)]
    pub fn timeline(&self) -> Timeline {
        self.lineage.present()
    }

    /// The timeline in which an id is issued. It changes when the id is taken back.
    #[doc(hidden)]
    pub fn timeline_of(&self, entity: Entity) -> Timeline {
        self.lineage.timeline_of(entity)
    }

    /// Whether this world has never issued an id.
    #[doc(hidden)]
    pub fn is_unused(&self) -> bool {
        self.allocator.pool().slots() == 0
    }

    /// Spawns empty entities with exactly these ids, and says whether it did. It does so only if
    /// the world [is unused](World::is_unused) and the ids are in rising slots.
    ///
    /// Time and memory follow the highest slot, so check ids that come from a file.
    #[doc(hidden)]
    pub fn spawn_exactly(&mut self, ids: &[Entity]) -> bool {
        let rising = ids.is_sorted_by(|a, b| a.index() < b.index());
        let valid = rising && ids.last().is_none_or(|last| last.index() < Entity::DANGLING.index());
        let claimed = valid && self.allocator.allocate_exactly(ids);
        if claimed {
            ids.iter().for_each(|&id| self.spawn_reserved(id, ()));
        }
        claimed
    }

    /// Shows `prepare` the ids of `count` new entities, and spawns them, empty, if it succeeds.
    ///
    /// # Errors
    ///
    /// What `prepare` returns. The ids then go to the next spawns, so it must keep none of them.
    #[doc(hidden)]
    pub fn spawn_prepared<T, E>(
        &mut self,
        count: usize,
        prepare: impl FnOnce(&[Entity]) -> Result<T, E>,
    ) -> Result<T, E> {
        let ids = self.allocator.allocate_many(count);
        let outcome = catch_unwind(AssertUnwindSafe(|| prepare(&ids)));
        match outcome {
            Ok(Ok(_)) => ids.iter().for_each(|&id| self.spawn_reserved(id, ())),
            _ => self.allocator.free.extend(ids.iter().rev()),
        }
        outcome.unwrap_or_else(|panic| resume_unwind(panic))
    }

    /// Despawns an entity, if it is alive, without its descendants. Its children become roots.
    ///
    /// # Panics
    ///
    /// As [`World::despawn`].
    #[doc(hidden)]
    pub fn despawn_alone(&mut self, entity: Entity) {
        if self.contains(entity) {
            self.orphan_children(entity);
            self.despawn(entity).expect("it is alive");
        }
    }

    pub(super) fn erase(&mut self, entities: &[Entity], panics: &mut DeferredPanic) {
        entities.iter().for_each(|&entity| _ = panics.run(|| self.despawn_alone(entity)));
    }
}
