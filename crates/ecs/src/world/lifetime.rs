use super::World;
use crate::bundle::Bundle;
use crate::cache::FETCHED_TOGETHER;
use crate::entity::Entity;
use crate::error::WorldError;
use crate::panics::DeferredPanic;

impl World {
    /// Makes an entity with a tuple of components, at a constant cost for each.
    ///
    /// # Panics
    ///
    /// If the world has used all of its 2^32 - 1 slots.
    #[inline]
    pub fn spawn<B: Bundle>(&mut self, components: B) -> Entity {
        let entity = self.allocator.allocate();
        self.spawn_reserved(entity, components);
        entity
    }

    /// Brings to life an id that was issued for this purpose.
    #[inline]
    pub(crate) fn spawn_reserved<B: Bundle>(&mut self, entity: Entity, components: B) {
        self.store.records.activate(entity);
        self.census.note_spawned(entity);
        let columns = B::columns(&mut self.store);
        components.put(&mut self.store, columns, entity);
    }

    /// Removes an entity, its components and its links, and its descendants in every relation that
    /// cascades. Costs what is removed and a step for each relation, however many component types exist.
    ///
    /// # Errors
    ///
    /// [`WorldError::NoSuchEntity`] if it is not alive.
    ///
    /// # Panics
    ///
    /// If a component's `Drop` panics, the despawn is completed and the first panic then resumes.
    #[inline(always)]
    pub fn despawn(&mut self, entity: Entity) -> Result<(), WorldError> {
        self.check_alive(entity)?;
        let mut panic = DeferredPanic::default();
        self.despawn_with_descendants(entity, &mut panic);
        panic.resume();
        Ok(())
    }

    /// Despawns each of these entities that is alive, as [`World::despawn`] would in turn, and returns how
    /// many entities went, descendants included. It fetches ahead, so it is faster for scattered ones.
    ///
    /// # Panics
    ///
    /// As [`World::despawn`], once all are gone.
    pub fn despawn_batch(&mut self, entities: &[Entity]) -> usize {
        let (before, mut panic) = (self.store.records.len(), DeferredPanic::default());
        for chunk in entities.chunks(FETCHED_TOGETHER) {
            self.store.prefetch_rows(chunk);
            for &entity in chunk {
                if self.contains(entity) {
                    self.despawn_with_descendants(entity, &mut panic);
                }
            }
        }
        panic.resume();
        before - self.store.records.len()
    }

    /// Despawns every entity. Resources, groups and readers stay, and readers see the removals.
    /// Costs what is removed, and a pass over [`World::entities`].
    ///
    /// # Panics
    ///
    /// As [`World::despawn`].
    pub fn clear(&mut self) {
        self.doomed.extend(self.store.records.iter());
        let mut panic = DeferredPanic::default();
        self.despawn_doomed(&mut panic);
        panic.resume();
    }

    #[inline(always)]
    fn despawn_with_descendants(&mut self, entity: Entity, panic: &mut DeferredPanic) {
        self.despawn_one(entity, panic);
        if !self.doomed.is_empty() {
            self.despawn_doomed(panic);
        }
    }

    #[inline(never)]
    fn despawn_doomed(&mut self, panic: &mut DeferredPanic) {
        while let Some(entity) = self.doomed.pop() {
            // Two relations can doom the same entity.
            if self.contains(entity) {
                self.despawn_one(entity, panic);
            }
        }
    }

    #[inline(always)]
    fn despawn_one(&mut self, entity: Entity, panic: &mut DeferredPanic) {
        // A value leaves its column before it drops, so each retry gets further.
        while !panic.run(|| self.store.discard_all(entity)) {}
        if !self.relations.is_empty() {
            self.cut_links(entity);
        }
        self.store.records.deactivate(entity);
        self.census.note_despawned(entity);
        self.allocator.free(entity);
    }
}
