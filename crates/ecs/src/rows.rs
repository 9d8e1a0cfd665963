//! The sparse set itself: which entity owns each row of a column, and the way back.

use crate::entity::Entity;

const PAGE_SLOTS: usize = 1024;

#[derive(Clone, Copy, Debug, Default)]
struct Slot {
    /// Zero when vacant. Kept here so that a lookup need not read the owners too.
    generation: u32,
    row: u32,
}

/// Paged, so that a rare component costs memory near its owners only.
type Page = Option<Box<[Slot; PAGE_SLOTS]>>;

/// The owners of a column's rows.
#[derive(Debug, Default)]
pub(crate) struct Rows {
    pages: Vec<Page>,
    owners: Vec<Entity>,
}

/// The lookup half of [`Rows`], small enough for a loop to keep in registers.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RowFinder<'a>(&'a [Page]);

impl RowFinder<'_> {
    #[inline]
    pub(crate) fn find(self, entity: Entity) -> Option<usize> {
        let index = entity.index() as usize;
        let slot = self.0.get(index / PAGE_SLOTS)?.as_ref()?[index % PAGE_SLOTS];
        (slot.generation == entity.generation()).then_some(slot.row as usize)
    }
}

impl Rows {
    #[inline]
    pub(crate) fn owners(&self) -> &[Entity] {
        &self.owners
    }

    #[inline]
    pub(crate) fn finder(&self) -> RowFinder<'_> {
        RowFinder(&self.pages)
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

    pub(crate) fn extend(&mut self, entities: &[Entity]) {
        for (row, &entity) in (self.owners.len()..).zip(entities) {
            self.point(entity, row);
        }
        self.owners.extend_from_slice(entities);
    }

    /// Removes a row by moving the last one into its place.
    #[inline]
    pub(crate) fn swap_remove(&mut self, row: usize) {
        let removed = self.owners.swap_remove(row);
        if let Some(&moved) = self.owners.get(row) {
            self.point(moved, row);
        }
        *self.slot_mut(removed) = Slot::default();
    }

    pub(crate) fn swap(&mut self, a: usize, b: usize) {
        self.owners.swap(a, b);
        self.point(self.owners[a], a);
        self.point(self.owners[b], b);
    }

    #[inline]
    fn point(&mut self, entity: Entity, row: usize) {
        *self.slot_mut(entity) = Slot { generation: entity.generation(), row: row as u32 };
    }

    #[inline]
    fn slot_mut(&mut self, entity: Entity) -> &mut Slot {
        let index = entity.index() as usize;
        let page = index / PAGE_SLOTS;
        if page >= self.pages.len() {
            self.add_pages_through(page);
        }
        &mut self.pages[page].get_or_insert_with(empty_page)[index % PAGE_SLOTS]
    }

    #[cold]
    fn add_pages_through(&mut self, page: usize) {
        self.pages.resize_with(page + 1, || None);
    }
}

#[cold]
fn empty_page() -> Box<[Slot; PAGE_SLOTS]> {
    Box::new([Slot::default(); PAGE_SLOTS])
}
