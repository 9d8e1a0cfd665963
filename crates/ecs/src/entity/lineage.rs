use std::sync::atomic::{AtomicU64, Ordering};

use super::Entity;

/// A stretch of one world's life in which no id was taken back. Each restore starts a new one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Timeline(u64);

impl Timeline {
    fn new() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// Where a slot's generations were last taken back.
#[derive(Clone, Copy, Debug)]
struct Fork {
    generation: u32,
    before: Timeline,
    onward: Timeline,
}

/// Tells apart the entities that have had the same id: an id and its timeline name one for good.
///
/// Only restores write here, so a spawn pays nothing. A slot remembers one fork, so an entity from
/// before the last two may be taken for a stranger, but no stranger is ever taken for it.
#[derive(Clone, Debug)]
pub(crate) struct Lineage {
    origin: Timeline,
    present: Timeline,
    forks: Vec<Fork>,
}

impl Lineage {
    pub(crate) fn new() -> Self {
        let origin = Timeline::new();
        Self { origin, present: origin, forks: Vec::new() }
    }

    pub(crate) fn present(&self) -> Timeline {
        self.present
    }

    pub(crate) fn timeline_of(&self, entity: Entity) -> Timeline {
        self.timeline_at(entity.index(), entity.generation())
    }

    /// Starts a timeline in which these ids, each the next of its slot, name new entities.
    pub(crate) fn fork(&mut self, next_ids: impl Iterator<Item = Entity>) {
        self.present = Timeline::new();
        for id in next_ids {
            let before = self.timeline_at(id.index(), id.generation() - 1);
            *self.fork_mut(id.index()) = Fork { generation: id.generation(), before, onward: self.present };
        }
    }

    /// A new timeline that goes on from `past`, given the latest generation that each slot had
    /// issued by then. `slots` is how many this world has now.
    pub(crate) fn resumed_from(&self, past: &Self, latest: &[u32], slots: u32) -> Self {
        let present = Timeline::new();
        let forks = (0..latest.len().max(self.forks.len()).max(slots as usize)).map(|slot| {
            let latest = latest.get(slot).copied().unwrap_or(0);
            let before = past.timeline_at(slot as u32, latest);
            match latest.checked_add(1) {
                Some(generation) => Fork { generation, before, onward: present },
                None => Fork { generation: latest, before, onward: before },
            }
        });
        Self { origin: self.origin, present, forks: forks.collect() }
    }

    fn timeline_at(&self, slot: u32, generation: u32) -> Timeline {
        let Some(fork) = self.forks.get(slot as usize) else { return self.origin };
        if generation < fork.generation { fork.before } else { fork.onward }
    }

    fn fork_mut(&mut self, slot: u32) -> &mut Fork {
        let slot = slot as usize;
        if slot >= self.forks.len() {
            self.forks.resize(slot + 1, Fork { generation: 0, before: self.origin, onward: self.origin });
        }
        &mut self.forks[slot]
    }
}
