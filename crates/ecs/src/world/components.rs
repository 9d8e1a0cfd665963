use super::World;
use crate::bundle::Bundle;
use crate::change::Mut;
use crate::entity::Entity;
use crate::error::WorldError;
use crate::panics::DeferredPanic;
use crate::storage::{Component, Source, SourceKind};

impl World {
    /// An entity's component, if it is alive and has one. For many lookups, [`Query::get`](crate::Query::get)
    /// is faster.
    #[inline]
    pub fn get<T: Component>(&self, entity: Entity) -> Option<&T> {
        self.store.table.component::<T>()?.get(entity)
    }

    /// An entity's component for writing, if it is alive and has one.
    #[inline(always)]
    pub fn get_mut<T: Component>(&mut self, entity: Entity) -> Option<Mut<'_, T>> {
        let column = self.store.table.component_position::<T>()?;
        self.store.get_mut(column, entity)
    }

    /// Whether the entity is alive and has a `T`.
    #[inline]
    pub fn has<T: Component>(&self, entity: Entity) -> bool {
        self.store.table.component::<T>().is_some_and(|column| column.rows.find(entity).is_some())
    }

    /// The components that an entity has, in order of the world's first use of each type.
    pub fn components_of(&self, entity: Entity) -> impl Iterator<Item = Source> {
        let records = &self.store.records;
        let first = self.contains(entity).then(|| records.next_column(entity, 0)).flatten();
        std::iter::successors(first, move |column| records.next_column(entity, column + 1))
            .map(|column| self.store.table.columns[column].source)
            .filter(|source| source.kind() == SourceKind::Component)
    }

    /// Gives an entity a tuple of components, overwriting any of the same types.
    ///
    /// # Errors
    ///
    /// [`WorldError::NoSuchEntity`] if it is not alive.
    ///
    /// # Panics
    ///
    /// If an overwritten component's `Drop` panics, the insertion is completed and the first panic then resumes.
    #[inline]
    pub fn insert<B: Bundle>(&mut self, entity: Entity, components: B) -> Result<(), WorldError> {
        self.check_alive(entity)?;
        let columns = B::columns(&mut self.store);
        components.put(&mut self.store, columns, entity);
        Ok(())
    }

    /// Makes a tuple an entity's only components. Its id and relations stay. Costs the old and the new.
    ///
    /// # Errors
    ///
    /// [`WorldError::NoSuchEntity`] if it is not alive.
    ///
    /// # Panics
    ///
    /// If a component's `Drop` panics, the replacement is completed and the first panic then resumes.
    pub fn replace<B: Bundle>(&mut self, entity: Entity, components: B) -> Result<(), WorldError> {
        self.check_alive(entity)?;
        let kept = B::columns(&mut self.store);
        let mut panic = DeferredPanic::default();
        panic.run(|| components.put(&mut self.store, kept, entity));
        let mut from = 0;
        while let Some(column) = self.store.records.next_column(entity, from) {
            let is_component = self.store.table.columns[column].source.kind() == SourceKind::Component;
            if is_component && !kept.as_ref().contains(&column) {
                panic.run(|| self.store.discard(column, entity));
            }
            from = column + 1;
        }
        panic.resume();
        Ok(())
    }

    /// Takes a component from an entity, if it is alive and has one.
    #[inline]
    pub fn remove<T: Component>(&mut self, entity: Entity) -> Option<T> {
        let column = self.store.table.component_position::<T>()?;
        self.store.take(column, entity)
    }
}
