use std::collections::BTreeMap;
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

/// How many stretches a slot remembers before its last fork. With no bound, rollback would grow for ever.
const REMEMBERED: usize = 16;

/// Where a slot's generations were last taken back.
#[derive(Clone, Copy, Debug)]
struct Fork {
    generation: u32,
    before: Timeline,
    onward: Timeline,
}

/// A slot's generations that one timeline issued, from the end of the stretch before.
#[derive(Clone, Copy, Debug)]
struct Stretch {
    end: u32,
    timeline: Timeline,
}

/// Tells apart the entities that have had the same id: an id and its timeline name one for good.
///
/// Only restores write here, so a spawn pays nothing. An entity whose slot has since been reused in more than
/// [`REMEMBERED`] other timelines may be taken for a stranger, but no stranger is ever taken for it.
#[derive(Clone, Debug)]
pub(crate) struct Lineage {
    origin: Timeline,
    present: Timeline,
    forks: Vec<Fork>,
    /// Oldest first, for the few slots that were used in several timelines before their last fork.
    earlier: BTreeMap<u32, Vec<Stretch>>,
}

impl Lineage {
    pub(crate) fn new() -> Self {
        let origin = Timeline::new();
        Self { origin, present: origin, forks: Vec::new(), earlier: BTreeMap::new() }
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
        next_ids.for_each(|id| self.fork_slot(id.index(), id.generation()));
    }

    /// A new timeline that goes on from `past`, given the latest generation that each slot had
    /// issued by then. `slots` is how many this world has now.
    pub(crate) fn resumed_from(&self, past: &Self, latest: &[u32], slots: u32) -> Self {
        let mut resumed = Self { present: Timeline::new(), ..past.clone() };
        let slots = latest.len().max(self.forks.len()).max(past.forks.len()).max(slots as usize);
        resumed.cover(slots);
        for slot in 0..slots {
            if let Some(next) = latest.get(slot).copied().unwrap_or(0).checked_add(1) {
                resumed.fork_slot(slot as u32, next);
            }
        }
        // The past may be another world's, which still issues the slots beyond these.
        Self { origin: self.origin, ..resumed }
    }

    fn timeline_at(&self, slot: u32, generation: u32) -> Timeline {
        let Some(fork) = self.forks.get(slot as usize) else { return self.origin };
        if generation >= fork.generation {
            return fork.onward;
        }
        let mut stretches = self.earlier.get(&slot).into_iter().flatten();
        stretches.find(|stretch| generation < stretch.end).map_or(fork.before, |stretch| stretch.timeline)
    }

    /// Gives a slot's generations, from this one on, to the present timeline.
    fn fork_slot(&mut self, slot: u32, generation: u32) {
        self.cover(slot as usize + 1);
        let fork = Fork { generation, before: self.timeline_at(slot, generation - 1), onward: self.present };
        let last = std::mem::replace(&mut self.forks[slot as usize], fork);
        if generation < last.generation {
            self.earlier.entry(slot).and_modify(|stretches| stretches.retain(|stretch| stretch.end < generation));
        } else if generation > last.generation && last.generation > 1 {
            let stretches = self.earlier.entry(slot).or_default();
            if stretches.len() == REMEMBERED {
                stretches.remove(0);
            }
            stretches.push(Stretch { end: last.generation, timeline: last.before });
        }
    }

    fn cover(&mut self, slots: usize) {
        if slots > self.forks.len() {
            self.forks.resize(slots, Fork { generation: 0, before: self.origin, onward: self.origin });
        }
    }
}
