use std::sync::{Arc, Weak};

use indexmap::IndexSet;

use super::{Entity, IdPool};

/// Issues ids, reusing the slots of despawned entities.
#[derive(Debug, Default)]
pub(crate) struct Allocator {
    /// The next id of each vacant slot. The last is issued first, while its memory is warm.
    pub(crate) free: Vec<Entity>,
    pool: Arc<IdPool>,
    pub(crate) keeps: Vec<Keep>,
}

/// Despawned entities whose slots stay vacant, so that they can be revived.
#[derive(Debug)]
pub(crate) struct Keep {
    pub(crate) owner: Weak<()>,
    /// Whether despawned entities go here. At most one keep is open.
    pub(crate) open: bool,
    pub(crate) ids: IndexSet<Entity>,
}

/// An allocator's state at one time, but for its free list.
#[derive(Clone, Debug)]
pub(crate) struct Reserves {
    pub(crate) slots: u32,
    spares: Vec<Entity>,
    kept: Vec<Entity>,
}

impl Reserves {
    /// The next id of each slot that is spare or kept.
    pub(crate) fn next_ids(&self) -> impl Iterator<Item = Entity> {
        self.spares.iter().copied().chain(self.kept.iter().filter_map(|kept| kept.successor()))
    }
}

impl Allocator {
    #[inline]
    pub(crate) fn allocate(&mut self) -> Entity {
        self.free.pop().unwrap_or_else(|| Entity::first_in(self.pool.take_unused(1).start))
    }

    /// The ids that `count` calls of [`Self::allocate`] would give.
    pub(crate) fn allocate_many(&mut self, count: usize) -> Vec<Entity> {
        let reused = count.min(self.free.len());
        let mut ids = Vec::with_capacity(count);
        ids.extend(self.free.drain(self.free.len() - reused..).rev());
        ids.extend(self.pool.take_unused(count - reused).map(Entity::first_in));
        ids
    }

    #[inline]
    pub(crate) fn free(&mut self, despawned: Entity) {
        if self.keeps.is_empty() { self.recycle(despawned) } else { self.keep_or_recycle(despawned) }
    }

    #[inline]
    pub(crate) fn recycle(&mut self, despawned: Entity) {
        match despawned.successor() {
            Some(successor) => self.free.push(successor),
            None => self.pool.retire_slot(),
        }
    }

    #[cold]
    fn keep_or_recycle(&mut self, despawned: Entity) {
        self.end_abandoned_keeps();
        match self.keeps.iter_mut().find(|keep| keep.open) {
            Some(keep) => drop(keep.ids.insert(despawned)),
            None => self.recycle(despawned),
        }
    }

    pub(crate) fn end_abandoned_keeps(&mut self) {
        while let Some(position) = self.keeps.iter().position(|keep| keep.owner.strong_count() == 0) {
            self.keeps.remove(position).ids.into_iter().for_each(|id| self.recycle(id));
        }
    }

    /// Issues exactly these ids, which are in rising slots, if none has been issued before.
    pub(crate) fn allocate_exactly(&mut self, ids: &[Entity]) -> bool {
        let slots = ids.last().map_or(0, |last| last.index() + 1);
        let claimed = self.pool.exchange_slots(0, slots);
        if claimed {
            let gaps = (0..slots).rev().filter(|slot| ids.binary_search_by_key(slot, |id| id.index()).is_err());
            self.free.extend(gaps.map(Entity::first_in));
        }
        claimed
    }

    pub(crate) fn reserves(&self) -> Reserves {
        let spares = self.pool.list_spares();
        let kept = self.keeps.iter().flat_map(|keep| &keep.ids).copied().collect();
        Reserves { slots: self.pool.slots(), spares, kept }
    }

    /// Rewinds what other threads can reach, unless an id is reserved. `alive` counts the entities
    /// now, and `then_alive_or_free` the slots at that time. [`Self::finish_rewind`] must follow.
    pub(crate) fn start_rewind(&self, alive: usize, to: &Reserves, then_alive_or_free: usize) -> bool {
        let kept: usize = self.keeps.iter().map(|keep| keep.ids.len()).sum();
        self.pool.rewind(alive + self.free.len() + kept, to.slots, &to.spares, then_alive_or_free + to.kept.len())
    }

    /// Makes the free list its first `floor` ids and then `top`.
    pub(crate) fn finish_rewind(&mut self, to: &Reserves, floor: usize, top: &[Entity]) {
        self.free.truncate(floor);
        self.free.extend_from_slice(top);
        self.keeps.iter_mut().for_each(|keep| keep.ids.clear());
        // Slots that were kept then stay out of use while they can, so that a replay skips them too.
        match self.keeps.first_mut() {
            Some(keep) => keep.ids.extend(&to.kept),
            None => to.kept.iter().for_each(|&id| self.recycle(id)),
        }
    }

    pub(crate) fn pool(&self) -> &Arc<IdPool> {
        &self.pool
    }

    /// Sets vacant slots aside for command buffers, which would otherwise only ever take new ones.
    pub(crate) fn stock_pool(&mut self, wanted: usize) {
        let missing = wanted.saturating_sub(self.pool.spare_count()).min(self.free.len());
        for id in self.free.drain(self.free.len() - missing..) {
            self.pool.add_spare(id);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::num::NonZeroU32;

    use super::*;

    // The public API would need 2^32 despawns to get here.
    #[test]
    fn slot_retires_when_its_generation_would_wrap() {
        let mut allocator = Allocator::default();
        let first = allocator.allocate();
        allocator.free(Entity::new(first.index(), NonZeroU32::MAX));
        assert_ne!(allocator.allocate().index(), first.index());
    }
}
