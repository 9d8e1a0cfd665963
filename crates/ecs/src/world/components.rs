use std::any::type_name;
use std::fmt;
use std::marker::PhantomData;

use super::World;
use crate::bundle::Bundle;
use crate::change::Mut;
use crate::entity::Entity;
use crate::error::WorldError;
use crate::storage::{Component, Source, SourceKind};
use crate::store::Store;

impl World {
    /// An entity's component, if it is alive and has one. For many lookups, [`Query::get`](crate::Query::get)
    /// is faster.
    #[inline]
    pub fn get<T: Component>(&self, entity: Entity) -> Option<&T> {
        self.store.table.get(Source::component::<T>())?.get(entity)
    }

    /// An entity's component for writing, if it is alive and has one.
    #[inline]
    pub fn get_mut<T: Component>(&mut self, entity: Entity) -> Option<Mut<'_, T>> {
        let column = self.store.table.position(Source::component::<T>())?;
        self.store.get_mut(column, entity)
    }

    /// Whether the entity is alive and has a `T`.
    #[inline]
    pub fn has<T: Component>(&self, entity: Entity) -> bool {
        self.store.table.get(Source::component::<T>()).is_some_and(|column| column.rows.find(entity).is_some())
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
    #[inline]
    pub fn insert<B: Bundle>(&mut self, entity: Entity, components: B) -> Result<(), WorldError> {
        self.check_alive(entity)?;
        let columns = B::columns(&mut self.store);
        components.put(&mut self.store, columns, entity);
        Ok(())
    }

    /// Makes a tuple an entity's only components. Its id and relations stay.
    ///
    /// # Errors
    ///
    /// [`WorldError::NoSuchEntity`] if it is not alive.
    pub fn replace<B: Bundle>(&mut self, entity: Entity, components: B) -> Result<(), WorldError> {
        self.check_alive(entity)?;
        let kept = B::columns(&mut self.store);
        components.put(&mut self.store, kept, entity);
        let mut from = 0;
        while let Some(column) = self.store.records.next_column(entity, from) {
            let is_component = self.store.table.columns[column].source.kind() == SourceKind::Component;
            if is_component && !kept.as_ref().contains(&column) {
                self.store.discard(column, entity);
            }
            from = column + 1;
        }
        Ok(())
    }

    /// Takes a component from an entity, if it is alive and has one.
    #[inline]
    pub fn remove<T: Component>(&mut self, entity: Entity) -> Option<T> {
        let column = self.store.table.position(Source::component::<T>())?;
        self.store.take(column, entity)
    }

    /// All components of one type, for many insertions or removals without a type lookup for each.
    #[inline]
    pub fn components_mut<T: Component>(&mut self) -> ComponentsMut<'_, T> {
        let column = self.store.table.position_or_add(Source::component::<T>());
        ComponentsMut { store: &mut self.store, column, values: PhantomData }
    }
}

/// Every entity's `T`, from [`World::components_mut`]. Each call costs constant time.
pub struct ComponentsMut<'w, T> {
    store: &'w mut Store,
    column: usize,
    values: PhantomData<&'w mut T>,
}

impl<T: Component> ComponentsMut<'_, T> {
    /// As [`World::get`].
    #[inline]
    pub fn get(&self, entity: Entity) -> Option<&T> {
        self.store.table.columns[self.column].get(entity)
    }

    /// As [`World::get_mut`].
    #[inline]
    pub fn get_mut(&mut self, entity: Entity) -> Option<Mut<'_, T>> {
        self.store.get_mut(self.column, entity)
    }

    /// Gives an entity a `T`, overwriting any that it has.
    ///
    /// # Errors
    ///
    /// [`WorldError::NoSuchEntity`] if it is not alive.
    #[inline]
    pub fn insert(&mut self, entity: Entity, component: T) -> Result<(), WorldError> {
        if !self.store.records.contains(entity) {
            return Err(WorldError::NoSuchEntity(entity));
        }
        self.store.put(self.column, entity, component);
        Ok(())
    }

    /// As [`World::remove`].
    #[inline]
    pub fn remove(&mut self, entity: Entity) -> Option<T> {
        self.store.take(self.column, entity)
    }
}

impl<T> fmt::Debug for ComponentsMut<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ComponentsMut<{}>", type_name::<T>())
    }
}
