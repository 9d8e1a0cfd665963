use mirrorset_ecs::{Entity, prefetch};

use crate::host::NodeId;

pub(super) const NO_ROW: u32 = u32::MAX;

const PAGE_SLOTS: usize = 256;

/// A row that is alone in its chain, live and not stale. Nearly all are, and their head says so,
/// which spares a change the cache misses of reading the row and its node.
#[derive(Clone, Copy)]
pub(crate) struct Steady {
    pub(crate) row: u32,
    pub(crate) root: Option<NodeId>,
}

#[derive(Clone, Copy)]
#[repr(align(16))]
struct Head {
    row: u32,
    /// The [`stamp_of`] the row's entity while the row is [`Steady`], and otherwise zero.
    stamp: u32,
    root: Option<NodeId>,
}

const VACANT: Head = Head { row: NO_ROW, stamp: 0, root: None };

/// The start of a block's chain of rows, for each entity slot. It is paged, so that a rule with few
/// matches among many entities takes little memory.
#[derive(Default)]
pub(super) struct Heads(Vec<Option<Box<[Head; PAGE_SLOTS]>>>);

/// A slot's page and its place there. Wraps the dangling id, which stands for no entity, round to the start.
#[inline]
fn locate(entity: Entity) -> (usize, usize) {
    let position = entity.index().wrapping_add(1) as usize;
    (position / PAGE_SLOTS, position % PAGE_SLOTS)
}

/// The half of an id that tells it from others of the same slot. It is never zero.
#[inline]
fn stamp_of(entity: Entity) -> u32 {
    entity.to_bits() as u32
}

impl Heads {
    /// The first row in the entity's slot, which may be another entity's, or [`NO_ROW`].
    #[inline]
    pub(super) fn first(&self, entity: Entity) -> u32 {
        self.get(entity).row
    }

    #[inline]
    pub(super) fn steady(&self, entity: Entity) -> Option<Steady> {
        let &Head { row, stamp, root } = self.get(entity);
        (stamp == stamp_of(entity)).then_some(Steady { row, root })
    }

    #[inline]
    pub(super) fn prefetch(&self, entity: Entity) {
        prefetch(self.get(entity));
    }

    /// Starts the slot's chain at a row that is not steady, and returns where it started.
    #[inline]
    pub(super) fn replace(&mut self, entity: Entity, row: u32) -> u32 {
        std::mem::replace(self.at(entity), Head { row, ..VACANT }).row
    }

    #[inline]
    pub(super) fn mark_steady(&mut self, entity: Entity, Steady { row, root }: Steady) {
        *self.at(entity) = Head { row, stamp: stamp_of(entity), root };
    }

    #[inline]
    pub(super) fn unsteady(&mut self, entity: Entity) {
        self.at(entity).stamp = VACANT.stamp;
    }

    #[inline]
    fn get(&self, entity: Entity) -> &Head {
        let (page, place) = locate(entity);
        self.0.get(page).and_then(Option::as_deref).map_or(&VACANT, |page| &page[place])
    }

    #[inline]
    fn at(&mut self, entity: Entity) -> &mut Head {
        let (page, place) = locate(entity);
        if page >= self.0.len() {
            std::hint::cold_path();
            self.0.resize_with(page + 1, || None);
        }
        &mut self.0[page].get_or_insert_with(vacant_page)[place]
    }
}

#[cold]
fn vacant_page() -> Box<[Head; PAGE_SLOTS]> {
    Box::new([VACANT; PAGE_SLOTS])
}
