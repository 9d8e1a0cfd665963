use std::any::TypeId;
use std::hash::{BuildHasher, BuildHasherDefault};

use super::{Column, Component, Source, SourceKind};
use crate::hash::{IdHasher, IdMap};

const CACHE_SLOTS: usize = 128;

/// A world's columns, in order of first use. A column keeps its position for good.
pub(crate) struct Table {
    pub(crate) columns: Vec<Column>,
    positions: IdMap<TypeId, usize>,
    /// The position of a component's column, or of none, by the hash of its type. The compiler works
    /// the slot out, so a hit costs a load and the check of the type that a column makes anyway.
    cache: [u32; CACHE_SLOTS],
}

impl Default for Table {
    fn default() -> Self {
        Self { columns: Vec::new(), positions: IdMap::default(), cache: [u32::MAX; _] }
    }
}

impl Table {
    #[inline]
    pub(crate) fn position(&self, source: Source) -> Option<usize> {
        self.positions.get(&source.key()).copied()
    }

    #[inline]
    pub(crate) fn get(&self, source: Source) -> Option<&Column> {
        self.columns.get(self.position(source)?)
    }

    #[inline]
    pub(crate) fn position_or_add(&mut self, source: Source) -> usize {
        self.position(source).unwrap_or_else(|| self.add(source))
    }

    /// [`Self::get`] for a component, which is faster.
    #[inline]
    pub(crate) fn component<T: Component>(&self) -> Option<&Column> {
        match self.cached::<T>() {
            Some(position) => Some(&self.columns[position]),
            None => self.get(Source::component::<T>()),
        }
    }

    /// [`Self::position`] for a component, which is faster.
    #[inline]
    pub(crate) fn component_position<T: Component>(&mut self) -> Option<usize> {
        // A miss goes round again. Every way out has then checked the type, so the caller's check folds away.
        loop {
            if let Some(position) = self.cached::<T>() {
                return Some(position);
            }
            self.fill_cache(TypeId::of::<T>())?;
        }
    }

    /// [`Self::position_or_add`] for a component, which is faster.
    #[inline]
    pub(crate) fn component_position_or_add<T: Component>(&mut self) -> usize {
        loop {
            if let Some(position) = self.cached::<T>() {
                return position;
            }
            self.fill_cache_or_add(Source::component::<T>);
        }
    }

    #[inline]
    fn cached<T: Component>(&self) -> Option<usize> {
        let position = self.cache[cache_slot(TypeId::of::<T>())] as usize;
        self.columns.get(position)?.holds::<T>().then_some(position)
    }

    #[cold]
    fn fill_cache(&mut self, component: TypeId) -> Option<()> {
        self.cache[cache_slot(component)] = *self.positions.get(&component)? as u32;
        Some(())
    }

    #[cold]
    #[inline(never)]
    fn fill_cache_or_add(&mut self, component: fn() -> Source) {
        if self.fill_cache(component().key()).is_none() {
            self.add(component());
        }
    }

    #[cold]
    fn add(&mut self, source: Source) -> usize {
        let position = self.columns.len();
        self.columns.push(Column::new(source));
        self.positions.insert(source.key(), position);
        // A resource or a relation may hold the same type as a component, and must not be taken for it.
        if source.kind() == SourceKind::Component {
            self.fill_cache(source.key());
        }
        position
    }
}

#[inline]
fn cache_slot(component: TypeId) -> usize {
    BuildHasherDefault::<IdHasher>::default().hash_one(component) as usize % CACHE_SLOTS
}
