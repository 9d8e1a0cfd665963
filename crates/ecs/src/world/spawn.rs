use std::panic::resume_unwind;

use super::World;
use crate::bundle::Bundle;
use crate::entity::Entity;

impl World {
    /// Makes an entity with a tuple of components.
    #[inline]
    pub fn spawn<B: Bundle>(&mut self, components: B) -> Entity {
        let entity = self.allocator.allocate();
        self.spawn_reserved(entity, components);
        entity
    }

    /// Makes an entity for each tuple, several times faster than [`World::spawn`] and with the same
    /// ids. If the iterator panics, the entities that it gave are spawned.
    pub fn spawn_batch<B: Bundle>(&mut self, bundles: impl IntoIterator<Item = B>) -> Vec<Entity> {
        let columns = B::columns(&mut self.store);
        let positions = columns.as_ref();
        if (1..positions.len()).any(|later| positions[..later].contains(&positions[later])) {
            return bundles.into_iter().map(|bundle| self.spawn(bundle)).collect();
        }
        let (count, outcome) = B::append(&mut self.store, columns, bundles.into_iter());
        let entities = self.allocator.allocate_many(count);
        self.store.adopt_appended(positions, &entities);
        self.census.note_spawned(&entities);
        outcome.unwrap_or_else(|panic| resume_unwind(panic));
        entities
    }

    /// Brings to life an id that was issued for this purpose.
    #[inline]
    pub(crate) fn spawn_reserved<B: Bundle>(&mut self, entity: Entity, components: B) {
        self.store.records.activate(entity);
        self.census.note_spawned(&[entity]);
        let columns = B::columns(&mut self.store);
        components.put(&mut self.store, columns, entity);
    }
}
