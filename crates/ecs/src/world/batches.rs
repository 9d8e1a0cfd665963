use super::World;
use crate::bundle::Bundle;
use crate::entity::{Batch, Entity};
use crate::error::WorldError;
use crate::panics::DeferredPanic;
use crate::storage::{Component, Source};

impl World {
    /// Makes an entity for each tuple, several times faster than [`World::spawn`] and with the same
    /// ids. If the iterator panics, the entities that it gave are spawned.
    pub fn spawn_batch<B: Bundle>(&mut self, bundles: impl IntoIterator<Item = B>) -> Vec<Entity> {
        let columns = B::columns(&mut self.store);
        if has_repeats(columns.as_ref()) {
            return bundles.into_iter().map(|bundle| self.spawn(bundle)).collect();
        }
        let (units, panic) = B::append(&mut self.store, columns, bundles.into_iter().map(|bundle| ((), bundle)));
        let entities = self.allocator.allocate_many(units.len());
        let batch = Batch::new(&entities);
        self.store.records.activate_all(batch, columns.as_ref());
        self.store.adopt_appended(columns.as_ref(), batch);
        self.census.note_all_spawned(&entities);
        panic.resume();
        entities
    }

    /// Gives each entity its tuple, as [`World::insert`] would in turn, and faster where the
    /// components are new to them. If the iterator panics, the tuples that it gave are inserted.
    ///
    /// # Errors
    ///
    /// [`WorldError::NoSuchEntity`] for the first entity that is not alive. The living all get theirs.
    pub fn insert_batch<B: Bundle>(
        &mut self,
        bundles: impl IntoIterator<Item = (Entity, B)>,
    ) -> Result<(), WorldError> {
        let columns = B::columns(&mut self.store);
        if has_repeats(columns.as_ref()) {
            return self.insert_each(bundles);
        }
        let (entities, panic) = B::append(&mut self.store, columns, bundles.into_iter());
        let (fresh, others) = entities.split_at(self.store.records.enter_while_fresh(&entities, columns.as_ref()));
        let taken_back: Vec<_> = others.iter().map(|_| B::take_appended(&mut self.store, columns)).collect();
        self.store.adopt_appended(columns.as_ref(), Batch::new(fresh));
        let outcome = self.insert_each(others.iter().copied().zip(taken_back.into_iter().rev()));
        panic.resume();
        outcome
    }

    /// Drops the `T` of each of these entities that has one, faster than [`World::remove`] in turn.
    /// Returns how many had one.
    pub fn remove_batch<T: Component>(&mut self, entities: impl IntoIterator<Item = Entity>) -> usize {
        let column = self.store.table.position(Source::component::<T>());
        column.map_or(0, |column| self.store.discard_each::<T>(column, entities.into_iter()))
    }

    fn insert_each<B: Bundle>(&mut self, bundles: impl IntoIterator<Item = (Entity, B)>) -> Result<(), WorldError> {
        let (mut outcome, mut panic) = (Ok(()), DeferredPanic::default());
        for (entity, bundle) in bundles {
            panic.run(|| {
                let inserted = self.insert(entity, bundle);
                if outcome.is_ok() {
                    outcome = inserted;
                }
            });
        }
        panic.resume();
        outcome
    }
}

fn has_repeats(columns: &[usize]) -> bool {
    (1..columns.len()).any(|later| columns[..later].contains(&columns[later]))
}
