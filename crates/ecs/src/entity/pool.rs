use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering};

use crossbeam_queue::SegQueue;
use parking_lot::Mutex;

use super::Entity;

/// The ids that can be taken without the world: slots never used, and spares that it set aside.
#[derive(Debug, Default)]
pub(crate) struct IdPool {
    unused_from: AtomicU32,
    spares: SegQueue<Entity>,
    /// How many slots will never be issued again.
    retired: AtomicU32,
    /// Listing the spares empties and refills their queue, so only one thread may do it at a time.
    listing: Mutex<()>,
}

impl IdPool {
    /// An id that nothing else will be given. It is not alive until the world activates it.
    pub(crate) fn reserve(&self) -> Entity {
        self.spares.pop().unwrap_or_else(|| Entity::first_in(self.take_unused(1).start))
    }

    /// Takes back an id that never came alive. Its holder may have copied it, so it is not reissued.
    pub(crate) fn release(&self, reserved: Entity) {
        match reserved.successor() {
            Some(successor) => self.spares.push(successor),
            None => self.retire_slot(),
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

    #[cold]
    pub(super) fn retire_slot(&self) {
        self.retired.fetch_add(1, Ordering::Relaxed);
    }

    /// How many slots have been taken.
    pub(crate) fn slots(&self) -> u32 {
        self.unused_from.load(Ordering::Relaxed)
    }

    /// Sets the number of slots taken, unless another thread has taken one since it was `expected`.
    pub(super) fn exchange_slots(&self, expected: u32, slots: u32) -> bool {
        self.unused_from.compare_exchange(expected, slots, Ordering::Relaxed, Ordering::Relaxed).is_ok()
    }

    pub(super) fn list_spares(&self) -> Vec<Entity> {
        let _listing = self.listing.lock();
        let spares = self.take_spares();
        spares.iter().for_each(|&id| self.spares.push(id));
        spares
    }

    /// Goes to another state, unless an id is reserved: that is, unless some slot is neither spare,
    /// nor retired, nor among the `in_world` that the world knows of.
    pub(super) fn rewind(&self, in_world: usize, slots: u32, spares: &[Entity], then_in_world: usize) -> bool {
        let present_spares = self.take_spares();
        let known = in_world + present_spares.len() + self.retired.load(Ordering::Relaxed) as usize;
        let rewound = self.exchange_slots(known as u32, slots);
        if rewound {
            // An id that was reserved at that time has lost its command, and its slot retires.
            self.retired.store(slots - (then_in_world + spares.len()) as u32, Ordering::Relaxed);
        }
        if rewound { spares } else { &present_spares }.iter().for_each(|&id| self.spares.push(id));
        rewound
    }

    fn take_spares(&self) -> Vec<Entity> {
        std::iter::from_fn(|| self.spares.pop()).collect()
    }
}
