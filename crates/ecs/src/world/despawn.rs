use std::iter::from_fn;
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
        self.despawn_with_doomed(entity);
        Ok(())
    }

    /// Despawns every entity. Resources, groups and readers stay, and readers see the removals.
    ///
    /// # Panics
    ///
    /// As [`World::despawn`].
    pub fn clear(&mut self) {
        self.doomed.extend(self.store.records.iter());
        if let Some(first) = self.doomed.pop() {
            self.despawn_with_doomed(first);
        }
    }

    #[inline]
    fn despawn_with_doomed(&mut self, mut entity: Entity) {
        let mut first_panic = None;
        loop {
            // A value leaves its column before it drops, so each retry gets further.
            while let Err(panic) = catch_unwind(AssertUnwindSafe(|| self.store.discard_all(entity))) {
                first_panic.get_or_insert(panic);
            }
            if !self.relations.is_empty() {
                self.cut_links(entity);
            }
            self.store.records.deactivate(entity);
            self.census.note_despawned(entity);
            self.allocator.free(entity);
            // Two relations can doom the same entity.
            match from_fn(|| self.doomed.pop()).find(|&next| self.store.records.contains(next)) {
                Some(next) => entity = next,
                None => break,
            }
        }
        if let Some(panic) = first_panic {
            resume_unwind(panic);
        }
    }
}
