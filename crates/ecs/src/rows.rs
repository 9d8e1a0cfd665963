//! The sparse set itself: which entity owns each row of a column, and the way back.

use std::hint::cold_path;

use crate::cache::prefetch;
use crate::entity::{Batch, Entity};
use crate::hash::IdMap;

/// The flat table grows by this many slots at a time.
const GROWTH_SLOTS: usize = 1024;

/// A flat table may spend this many slots on each row.
const MAX_SPREAD: usize = 64;

/// A row and its owner's generation, so that a lookup need not read the owners too. Zero when
/// vacant. It is one word so that it is written by one store.
#[derive(Clone, Copy, Debug, Default)]
struct Slot(u64);

impl Slot {
    #[inline]
    fn new(owner: Entity, row: usize) -> Self {
        Self((row as u64) << 32 | u64::from(owner.generation()))
    }

    #[inline]
    fn row_of(self, entity: Entity) -> Option<usize> {
        (self.0 as u32 == entity.generation()).then_some((self.0 >> 32) as usize)
    }
}

/// The slots that lie beyond the flat table.
#[derive(Debug, Default)]
struct Outliers {
    slots: IdMap<u32, Slot>,
    /// One past the highest that has been here.
    extent: usize,
}

impl Outliers {
    #[inline(never)]
    fn find(&self, entity: Entity) -> Option<usize> {
        self.slots.get(&entity.index())?.row_of(entity)
    }

    #[inline(never)]
    fn point(&mut self, entity: Entity, row: usize) {
        self.extent = self.extent.max(entity.index() as usize + 1);
        self.slots.insert(entity.index(), Slot::new(entity, row));
    }

    #[inline(never)]
    fn remove(&mut self, entity: Entity) -> Option<usize> {
        self.find(entity).inspect(|_| _ = self.slots.remove(&entity.index()))
    }
}

/// The owners of a column's rows.
///
/// The slots of a common component lie in one flat table, where a lookup is a single load. Those of
/// a rare one are hashed, so that its memory follows its rows and not the size of the world.
#[derive(Debug, Default)]
pub(crate) struct Rows {
    flat: Vec<Slot>,
    outliers: Option<Box<Outliers>>,
    owners: Vec<Entity>,
}

/// The lookup half of [`Rows`], small enough for a loop to keep in registers.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RowFinder<'a> {
    flat: &'a [Slot],
    outliers: Option<&'a Outliers>,
}

impl RowFinder<'_> {
    /// The same for a column with no outliers, but now the optimiser knows that too.
    #[inline]
    pub(crate) fn flat_only(self) -> Self {
        Self { outliers: None, ..self }
    }

    #[inline]
    pub(crate) fn is_flat(self) -> bool {
        self.outliers.is_none()
    }

    #[inline]
    pub(crate) fn find(self, entity: Entity) -> Option<usize> {
        match self.flat.get(entity.index() as usize) {
            Some(slot) => slot.row_of(entity),
            None => {
                cold_path();
                self.outliers?.find(entity)
            }
        }
    }

    /// Starts to fetch what [`Self::find`] will read.
    #[inline]
    pub(crate) fn prefetch(self, entity: Entity) {
        self.flat.get(entity.index() as usize).into_iter().for_each(prefetch);
    }
}

impl Rows {
    #[inline]
    pub(crate) fn owners(&self) -> &[Entity] {
        &self.owners
    }

    /// Whether every slot lies in the flat table.
    #[inline]
    pub(crate) fn is_flat(&self) -> bool {
        self.outliers.is_none()
    }

    #[inline]
    pub(crate) fn finder(&self) -> RowFinder<'_> {
        RowFinder { flat: &self.flat, outliers: self.outliers.as_deref() }
    }

    #[inline]
    pub(crate) fn find(&self, entity: Entity) -> Option<usize> {
        self.finder().find(entity)
    }

    /// Appends a row for an entity that has none.
    #[inline]
    pub(crate) fn push(&mut self, entity: Entity) {
        self.point(entity, self.owners.len());
        self.owners.push(entity);
    }

    /// Appends rows for entities that have none.
    pub(crate) fn extend(&mut self, batch: Batch<'_>) {
        let start = self.owners.len();
        self.owners.extend_from_slice(batch.entities);
        if batch.extent <= self.flat.len() || self.try_flatten(batch.extent) {
            batch.scatter(&mut self.flat, |entity, position| Slot::new(entity, start + position));
            self.pad_flat_to(batch.extent);
        } else {
            (start..).zip(batch.entities).for_each(|(row, &entity)| self.point(entity, row));
        }
    }

    /// Removes an entity's row, if it has one, by moving the last into its place. Returns the row.
    #[inline(always)]
    pub(crate) fn swap_remove(&mut self, entity: Entity) -> Option<usize> {
        let row = match self.flat.get_mut(entity.index() as usize) {
            Some(slot) => slot.row_of(entity).inspect(|_| *slot = Slot::default())?,
            None => {
                cold_path();
                self.outliers.as_mut()?.remove(entity)?
            }
        };
        let last = self.owners.pop()?;
        if let Some(vacated) = self.owners.get_mut(row) {
            *vacated = last;
            self.repoint(last, row);
        }
        Some(row)
    }

    pub(crate) fn swap(&mut self, a: usize, b: usize) {
        self.owners.swap(a, b);
        self.repoint(self.owners[a], a);
        self.repoint(self.owners[b], b);
    }

    #[inline]
    fn point(&mut self, entity: Entity, row: usize) {
        if entity.index() as usize >= self.flat.len() {
            self.make_room(entity.index() as usize + 1);
        }
        self.repoint(entity, row);
    }

    /// For an entity for which there is room.
    #[inline]
    fn repoint(&mut self, entity: Entity, row: usize) {
        match self.flat.get_mut(entity.index() as usize) {
            Some(slot) => *slot = Slot::new(entity, row),
            None => {
                cold_path();
                self.outliers.as_mut().expect("room has been made").point(entity, row);
            }
        }
    }

    #[cold]
    fn make_room(&mut self, extent: usize) {
        if self.try_flatten(extent) {
            self.pad_flat_to(extent);
        } else {
            self.outliers.get_or_insert_default();
        }
    }

    /// Moves the outliers into the flat table and reserves `extent` slots there, if there are rows
    /// enough to fill it.
    fn try_flatten(&mut self, extent: usize) -> bool {
        let outlying = self.outliers.as_ref().map_or(0, |outliers| outliers.extent);
        let length = extent.max(outlying).next_multiple_of(GROWTH_SLOTS);
        if length > self.owners.len().saturating_mul(MAX_SPREAD).saturating_add(GROWTH_SLOTS) {
            return false;
        }
        self.flat.reserve(length - self.flat.len());
        if let Some(outliers) = self.outliers.take() {
            self.pad_flat_to(outlying);
            outliers.slots.into_iter().for_each(|(index, slot)| self.flat[index as usize] = slot);
        }
        true
    }

    fn pad_flat_to(&mut self, extent: usize) {
        self.flat.resize(extent.next_multiple_of(GROWTH_SLOTS).max(self.flat.len()), Slot::default());
    }
}
