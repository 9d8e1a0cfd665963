use std::any::type_name;
use std::fmt;

use super::World;
use crate::bundle::Bundle;
use crate::change::Mut;
use crate::entity::Entity;
use crate::error::WorldError;
use crate::storage::{Component, Source, SourceKind};
use crate::store::{PlainColumn, Store};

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
        ComponentsMut(match self.store.is_plain::<T>(column) {
            true => Route::Plain(self.store.plain(column)),
            false => Route::Store(&mut self.store, column),
        })
    }
}

/// Every entity's `T`, from [`World::components_mut`]. Each call costs constant time.
pub struct ComponentsMut<'w, T>(Route<'w, T>);

enum Route<'w, T> {
    Plain(PlainColumn<'w, T>),
    /// The column has a group or readers to keep in step.
    Store(&'w mut Store, usize),
}

impl<T: Component> ComponentsMut<'_, T> {
    /// As [`World::get`].
    #[inline]
    pub fn get(&self, entity: Entity) -> Option<&T> {
        match &self.0 {
            Route::Plain(column) => column.get(entity),
            Route::Store(store, column) => store.table.columns[*column].get(entity),
        }
    }

    /// As [`World::get_mut`].
    #[inline]
    pub fn get_mut(&mut self, entity: Entity) -> Option<Mut<'_, T>> {
        match &mut self.0 {
            Route::Plain(column) => column.get_mut(entity),
            Route::Store(store, column) => store.get_mut(*column, entity),
        }
    }

    /// Gives an entity a `T`, overwriting any that it has.
    ///
    /// # Errors
    ///
    /// [`WorldError::NoSuchEntity`] if it is not alive.
    #[inline]
    pub fn insert(&mut self, entity: Entity, component: T) -> Result<(), WorldError> {
        match &mut self.0 {
            Route::Plain(column) if column.records.contains(entity) => column.put(entity, component),
            Route::Store(store, column) if store.records.contains(entity) => store.put(*column, entity, component),
            _ => return Err(WorldError::NoSuchEntity(entity)),
        };
        Ok(())
    }

    /// As [`World::remove`].
    #[inline]
    pub fn remove(&mut self, entity: Entity) -> Option<T> {
        match &mut self.0 {
            Route::Plain(column) => column.take(entity),
            Route::Store(store, column) => store.take(*column, entity),
        }
    }
}

impl<T> fmt::Debug for ComponentsMut<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ComponentsMut<{}>", type_name::<T>())
    }
}
