use std::sync::Arc;

use super::{Entity, IdPool};

/// Issues ids, reusing the slots of despawned entities.
#[derive(Debug, Default)]
pub(crate) struct Allocator {
    /// The next id of each vacant slot. The last is issued first, while its memory is warm.
    free: Vec<Entity>,
    pool: Arc<IdPool>,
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
        if let Some(successor) = despawned.successor() {
            self.free.push(successor);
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
