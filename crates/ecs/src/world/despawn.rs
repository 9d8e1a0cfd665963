use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use super::World;
use crate::entity::Entity;
use crate::error::WorldError;

impl World {
    /// Removes an entity, its components and its links, and its descendants in every relation that
    /// cascades. Costs what is removed, however many component types exist.
    ///
    /// # Errors
    ///
    /// [`WorldError::NoSuchEntity`] if it is not alive.
    ///
    /// # Panics
    ///
    /// If a component's `Drop` panics, the despawn is completed and the first panic then resumes.
    #[inline]
    pub fn despawn(&mut self, entity: Entity) -> Result<(), WorldError> {
        self.check_alive(entity)?;
        self.doomed.push(entity);
        self.despawn_doomed();
        Ok(())
    }

    /// Despawns every entity. Resources, groups and readers stay, and readers see the removals.
    ///
    /// # Panics
    ///
    /// As [`World::despawn`].
    pub fn clear(&mut self) {
        self.doomed.extend(self.store.records.iter());
        self.despawn_doomed();
    }

    #[inline]
    fn despawn_doomed(&mut self) {
        let mut first_panic = None;
        // A value leaves its column before it drops, so each retry gets further.
        while let Err(panic) = catch_unwind(AssertUnwindSafe(|| self.drain_doomed())) {
            first_panic.get_or_insert(panic);
        }
        if let Some(panic) = first_panic {
            resume_unwind(panic);
        }
    }

    #[inline]
    fn drain_doomed(&mut self) {
        while let Some(&entity) = self.doomed.last() {
            // Two relations can doom the same entity.
            if !self.contains(entity) {
                self.doomed.pop();
                continue;
            }
            while let Some(column) = self.store.records.next_column(entity, 0) {
                self.store.discard(column, entity);
            }
            self.doomed.pop();
            if !self.relations.is_empty() {
                self.cut_links(entity);
            }
            self.store.records.deactivate(entity);
            self.allocator.free(entity);
        }
    }
}
