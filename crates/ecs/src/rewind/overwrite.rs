use crate::entity::Entity;
use crate::storage::{Component, Source};
use crate::world::World;

impl World {
    /// Gives each entity its `T`, or removes it for `None`, in order. Dead entities are passed over.
    ///
    /// This is faster than [`World::insert_batch`] where most of them have a `T` already.
    #[doc(hidden)]
    pub fn put_back<T: Component>(&mut self, values: impl IntoIterator<Item = (Entity, Option<T>)>) {
        let column = self.store.table.position_or_add(Source::component::<T>());
        self.store.table.columns[column].parts_mut::<T>().1.shed_idle_tracker();
        for (entity, value) in values {
            let (rows, values) = self.store.table.columns[column].parts_mut::<T>();
            // A row proves that its owner is alive, which saves a cache miss in the entity records.
            let _replaced = match (rows.find(entity), value) {
                (Some(row), Some(value)) => values.overwrite(row, entity, value),
                (None, Some(value)) if self.contains(entity) => self.store.put(column, entity, value),
                (Some(_), None) => self.store.take(column, entity),
                (None, _) => None,
            };
        }
    }
}
