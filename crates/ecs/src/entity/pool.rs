use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering};

use crossbeam_queue::SegQueue;

use super::Entity;

/// The ids that can be taken without the world: slots never used, and spares that it set aside.
#[derive(Debug, Default)]
pub(crate) struct IdPool {
    unused_from: AtomicU32,
    spares: SegQueue<Entity>,
}

impl IdPool {
    /// An id that nothing else will be given. It is not alive until the world activates it.
    pub(crate) fn reserve(&self) -> Entity {
        self.spares.pop().unwrap_or_else(|| Entity::first_in(self.take_unused(1).start))
    }

    /// Takes back an id that never came alive. Its holder may have copied it, so it is not reissued.
    pub(crate) fn release(&self, reserved: Entity) {
        if let Some(successor) = reserved.successor() {
            self.spares.push(successor);
        }
    }

    pub(super) fn take_unused(&self, count: usize) -> Range<u32> {
        let end = |start: u32| start.checked_add(u32::try_from(count).ok()?);
        let start = self
            .unused_from
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, end)
            .expect("a world has at most 2^32 - 1 entity slots");
        start..start + count as u32
    }

    pub(super) fn spare_count(&self) -> usize {
        self.spares.len()
    }

    pub(super) fn add_spare(&self, id: Entity) {
        self.spares.push(id);
    }
}
