use super::World;
use crate::change::Mut;
use crate::storage::{Component, RESOURCE_OWNER, Source};

// A resource is a column of one row, so it has the same guard and readers as a component.
impl World {
    /// Stores the world's one `T`, overwriting any that it has.
    pub fn insert_resource<T: Component>(&mut self, resource: T) {
        let column = self.store.table.position_or_add(Source::resource::<T>());
        let (rows, values) = self.store.table.columns[column].parts_mut();
        values.shed_idle_tracker();
        match rows.find(RESOURCE_OWNER) {
            Some(row) => drop(values.overwrite(row, RESOURCE_OWNER, resource)),
            None => {
                values.push(resource);
                rows.push(RESOURCE_OWNER);
            }
        }
    }

    /// The world's `T`, if it has one.
    #[inline]
    pub fn resource<T: Component>(&self) -> Option<&T> {
        self.store.table.get(Source::resource::<T>())?.values().items().first()
    }

    /// The world's `T` for writing, if it has one.
    #[inline]
    pub fn resource_mut<T: Component>(&mut self) -> Option<Mut<'_, T>> {
        let column = self.store.table.position(Source::resource::<T>())?;
        self.store.get_mut(column, RESOURCE_OWNER)
    }

    /// Takes the world's `T`, if it has one.
    pub fn remove_resource<T: Component>(&mut self) -> Option<T> {
        // The caller gets the value, so readers get a copy.
        self.resource_mut::<T>()?.into_inner();
        let column = self.store.table.position(Source::resource::<T>())?;
        let (rows, values) = self.store.table.columns[column].parts_mut();
        values.swap_remove(rows.swap_remove(RESOURCE_OWNER)?, RESOURCE_OWNER)
    }
}
