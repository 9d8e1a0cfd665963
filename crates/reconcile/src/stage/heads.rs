use mirrorset_ecs::{Entity, prefetch};

pub(crate) const NO_ROW: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Head {
    row: u32,
    /// The [`stamp_of`] the row's entity while the row is steady, and otherwise zero.
    stamp: u32,
}

const VACANT: Head = Head { row: NO_ROW, stamp: 0 };

/// The start of a block's chain of rows, for each entity slot.
///
/// A row is *steady* if it is alone in its chain, live and not stale. Nearly all are, and their head
/// says so, which spares a change the cache miss of reading the row.
#[derive(Default)]
pub(super) struct Heads(Vec<Head>);

/// Wraps the dangling id, which stands for no entity, round to the start.
#[inline]
fn position_of(entity: Entity) -> usize {
    entity.index().wrapping_add(1) as usize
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
        self.0.get(position_of(entity)).map_or(NO_ROW, |head| head.row)
    }

    #[inline]
    pub(super) fn prefetch(&self, entity: Entity) {
        self.0.get(position_of(entity)).inspect(|&head| prefetch(head));
    }

    #[inline]
    pub(super) fn steady(&self, entity: Entity) -> Option<u32> {
        self.0.get(position_of(entity)).filter(|head| head.stamp == stamp_of(entity)).map(|head| head.row)
    }

    /// Starts the slot's chain at a row that is not steady, and returns where it started.
    #[inline]
    pub(super) fn replace(&mut self, entity: Entity, row: u32) -> u32 {
        self.cover(entity);
        std::mem::replace(&mut self.0[position_of(entity)], Head { row, ..VACANT }).row
    }

    #[inline]
    pub(super) fn mark_steady(&mut self, entity: Entity) {
        self.0[position_of(entity)].stamp = stamp_of(entity);
    }

    #[inline]
    pub(super) fn unsteady(&mut self, entity: Entity) {
        self.0[position_of(entity)].stamp = VACANT.stamp;
    }

    #[inline]
    pub(super) fn cover(&mut self, entity: Entity) {
        if position_of(entity) >= self.0.len() {
            std::hint::cold_path();
            self.0.resize(position_of(entity) + 1, VACANT);
        }
    }
}
