//! The sparse set itself: which entity owns each row of a column, and the way back.

use crate::entity::{Batch, Entity};

const PAGE_SLOTS: usize = 1024;

/// A flat table may spend this many slots on each row.
const MAX_SPREAD: usize = 16;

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

type Page = Option<Box<[Slot; PAGE_SLOTS]>>;

/// The owners of a column's rows.
///
/// The slots of a common component lie in one flat table, where a lookup is a single load. Slots
/// beyond its end are paged, so that a rare component costs memory near its owners only.
#[derive(Debug, Default)]
pub(crate) struct Rows {
    /// A whole number of pages long.
    flat: Vec<Slot>,
    pages: Vec<Page>,
    owners: Vec<Entity>,
}

/// The lookup half of [`Rows`], small enough for a loop to keep in registers.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RowFinder<'a> {
    flat: &'a [Slot],
    pages: &'a [Page],
}

impl RowFinder<'_> {
    #[inline]
    pub(crate) fn find(self, entity: Entity) -> Option<usize> {
        let index = entity.index() as usize;
        let slot = match self.flat.get(index) {
            Some(slot) => slot,
            None => {
                std::hint::cold_path();
                &self.pages.get(index / PAGE_SLOTS)?.as_ref()?[index % PAGE_SLOTS]
            }
        };
        slot.row_of(entity)
    }
}

impl Rows {
    #[inline]
    pub(crate) fn owners(&self) -> &[Entity] {
        &self.owners
    }

    #[inline]
    pub(crate) fn finder(&self) -> RowFinder<'_> {
        RowFinder { flat: &self.flat, pages: &self.pages }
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
    #[inline]
    pub(crate) fn swap_remove(&mut self, entity: Entity) -> Option<usize> {
        let slot = self.existing_slot_mut(entity)?;
        let row = slot.row_of(entity)?;
        *slot = Slot::default();
        let last = self.owners.pop()?;
        if let Some(vacated) = self.owners.get_mut(row) {
            *vacated = last;
            *self.existing_slot_mut(last).expect("every owner has a slot") = Slot::new(last, row);
        }
        Some(row)
    }

    pub(crate) fn swap(&mut self, a: usize, b: usize) {
        self.owners.swap(a, b);
        self.point(self.owners[a], a);
        self.point(self.owners[b], b);
    }

    #[inline]
    fn point(&mut self, entity: Entity, row: usize) {
        *self.slot_mut(entity) = Slot::new(entity, row);
    }

    #[inline]
    fn slot_mut(&mut self, entity: Entity) -> &mut Slot {
        let index = entity.index() as usize;
        if index < self.flat.len() { &mut self.flat[index] } else { self.distant_slot_mut(index) }
    }

    #[inline]
    fn existing_slot_mut(&mut self, entity: Entity) -> Option<&mut Slot> {
        let index = entity.index() as usize;
        self.flat.get_mut(index).or_else(|| paged_slot_mut(&mut self.pages, index))
    }

    #[cold]
    fn distant_slot_mut(&mut self, index: usize) -> &mut Slot {
        if self.try_flatten(index + 1) {
            self.pad_flat_to(index + 1);
            return &mut self.flat[index];
        }
        let page = index / PAGE_SLOTS;
        if page >= self.pages.len() {
            self.pages.resize_with(page + 1, || None);
        }
        &mut self.pages[page].get_or_insert_with(|| Box::new([Slot::default(); PAGE_SLOTS]))[index % PAGE_SLOTS]
    }

    /// Moves every page into the flat table and reserves `extent` slots there, if there are rows
    /// enough to fill it.
    fn try_flatten(&mut self, extent: usize) -> bool {
        let length = extent.next_multiple_of(PAGE_SLOTS).max(self.pages.len() * PAGE_SLOTS);
        if length > self.owners.len() * MAX_SPREAD + PAGE_SLOTS {
            return false;
        }
        self.flat.reserve(length - self.flat.len());
        for page in std::mem::take(&mut self.pages).into_iter().skip(self.flat.len() / PAGE_SLOTS) {
            self.flat.extend(page.map_or([Slot::default(); PAGE_SLOTS], |page| *page));
        }
        true
    }

    fn pad_flat_to(&mut self, extent: usize) {
        self.flat.resize(extent.next_multiple_of(PAGE_SLOTS).max(self.flat.len()), Slot::default());
    }
}

#[cold]
#[inline(never)]
fn paged_slot_mut(pages: &mut [Page], index: usize) -> Option<&mut Slot> {
    Some(&mut pages.get_mut(index / PAGE_SLOTS)?.as_mut()?[index % PAGE_SLOTS])
}
