//! From an entity to its instances of one plan.

use crate::collections::{PerRow, Row};

const PAGE_ENTITIES: usize = 256;
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Default)]
struct Siblings {
    previous: Option<Row>,
    next: Option<Row>,
}

/// It goes by the entity's row in the world, so an entity that has been replaced there finds its predecessor's.
#[derive(Default)]
pub(crate) struct EntityIndex {
    /// Each entity's first instance. It is paged, so that a rule with few matches in a large world takes little.
    pages: Vec<Option<Box<[u32; PAGE_ENTITIES]>>>,
    /// The chain of an entity's instances. Empty unless the plan repeats.
    chain: PerRow<Siblings>,
}

impl EntityIndex {
    #[inline]
    pub(crate) fn first(&self, entity: Row) -> Option<Row> {
        self.firsts()(entity)
    }

    /// [`EntityIndex::first`], in a form that a loop can keep in registers.
    #[inline]
    pub(crate) fn firsts(&self) -> impl Fn(Row) -> Option<Row> {
        let pages = &self.pages[..];
        move |entity| {
            let page = pages.get(entity.index() / PAGE_ENTITIES)?.as_ref()?;
            Some(Row(page[entity.index() % PAGE_ENTITIES])).filter(|row| row.0 != NONE)
        }
    }

    pub(crate) fn all(&self, entity: Row) -> impl Iterator<Item = Row> {
        std::iter::successors(self.first(entity), |&row| self.chain.get(row)?.next)
    }

    #[inline]
    pub(super) fn insert(&mut self, entity: Row, row: Row) {
        let next = std::mem::replace(self.first_mut(entity), row.0);
        if next != NONE {
            std::hint::cold_path();
            self.chain.at(Row(next)).previous = Some(row);
            self.chain.at(row).next = Some(Row(next));
        }
    }

    #[inline]
    pub(super) fn remove(&mut self, entity: Row, row: Row) {
        let Some(Siblings { previous, next }) = self.chain.get_mut(row).map(std::mem::take) else {
            return *self.first_mut(entity) = NONE;
        };
        match previous {
            Some(previous) => self.chain.at(previous).next = next,
            None => *self.first_mut(entity) = next.map_or(NONE, |next| next.0),
        }
        if let Some(next) = next {
            self.chain.at(next).previous = previous;
        }
    }

    #[inline]
    fn first_mut(&mut self, entity: Row) -> &mut u32 {
        let page = entity.index() / PAGE_ENTITIES;
        if page >= self.pages.len() {
            std::hint::cold_path();
            self.pages.resize_with(page + 1, || None);
        }
        &mut self.pages[page].get_or_insert_with(empty_page)[entity.index() % PAGE_ENTITIES]
    }
}

#[cold]
fn empty_page() -> Box<[u32; PAGE_ENTITIES]> {
    Box::new([NONE; PAGE_ENTITIES])
}
