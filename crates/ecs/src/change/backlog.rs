use std::collections::BinaryHeap;
use std::mem::needs_drop;

use super::Owners;
use crate::entity::Entity;
use crate::hash::IdMap;

/// A backlog this short is not worth compacting.
const COMPACTION_FLOOR: usize = 64;

/// What a reader knew of an entity's row when it last read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    Unseen,
    Seen,
    /// Seen, but the id has since been freed for reissue: any row it has now is another entity's.
    Severed,
}

/// The despawned ids that may be issued again.
#[derive(Clone, Copy)]
pub(crate) enum Severed<'a> {
    /// Those that pass a test. Telling a reader costs its unread changes.
    Where(&'a dyn Fn(Entity) -> bool),
    /// These, and the later ids of their slots. Telling a reader costs their number, amortised.
    From(&'a [Entity]),
}

#[derive(Clone, Debug)]
pub(crate) struct Record<Old> {
    pub(crate) entity: Entity,
    pub(crate) standing: Standing,
    pub(crate) old: Option<Old>,
}

impl<Old> Record<Old> {
    pub(super) fn without_value(entity: Entity, standing: Standing) -> Self {
        Self { entity, standing, old: None }
    }

    fn sever(&mut self) {
        if self.standing == Standing::Seen {
            self.standing = Standing::Severed;
        }
    }
}

/// The changes that one reader has yet to read. An entity's first record is the one that counts,
/// so appending needs no lookup.
#[derive(Debug)]
pub(super) struct Backlog<Old> {
    /// Before its first read, which gives all that exists, a reader needs no records.
    pub(super) started: bool,
    records: Vec<Record<Old>>,
    /// Ids from [`Severed::From`] that the records do not show yet, each with the number of records before it.
    severed: Vec<(usize, Entity)>,
    may_repeat: bool,
    len_when_compact: usize,
}

impl<Old> Default for Backlog<Old> {
    fn default() -> Self {
        Self { started: false, records: Vec::new(), severed: Vec::new(), may_repeat: false, len_when_compact: 0 }
    }
}

impl<Old> Backlog<Old> {
    pub(super) fn is_empty(&self) -> bool {
        self.records.is_empty()
    }

    /// Where to append one batch, in which no entity repeats.
    pub(super) fn next_batch(&mut self) -> &mut Vec<Record<Old>> {
        self.may_repeat = !self.records.is_empty();
        &mut self.records
    }

    /// The journal must be empty: this forgets entities that came and went, and a removal that
    /// arrived afterwards would pass for that of an entity which the reader had seen.
    pub(super) fn compact_if_long(&mut self, owners: Owners<'_>, discarded: &mut Vec<Old>) {
        // Doubling keeps compaction amortised, and memory in proportion to the entities.
        if self.records.len() > 2 * self.len_when_compact + COMPACTION_FLOOR {
            self.compact(owners, discarded);
        }
    }

    /// Takes the records of a backlog that is [compact](Self::compact).
    pub(super) fn drain(&mut self) -> impl Iterator<Item = Record<Old>> {
        debug_assert!(!self.may_repeat);
        self.mark_severed();
        self.len_when_compact = 0;
        self.records.drain(..)
    }

    pub(super) fn sever(&mut self, severed: Severed<'_>) {
        match severed {
            Severed::Where(is_severed) => {
                self.records.iter_mut().filter(|record| is_severed(record.entity)).for_each(Record::sever);
            }
            Severed::From(ids) if !self.is_empty() => {
                self.severed.extend(ids.iter().map(|&id| (self.records.len(), id)));
                if self.severed.len() > self.records.len() {
                    self.mark_severed();
                }
            }
            Severed::From(_) => {}
        }
    }

    fn mark_severed(&mut self) {
        let Some(&(end, _)) = self.severed.last() else { return };
        // For each slot, the lowest id that was severed after the record at hand was made.
        let mut lowest = IdMap::<u32, u32>::default();
        for (position, record) in self.records[..end].iter_mut().enumerate().rev() {
            while let Some((_, id)) = self.severed.pop_if(|&mut (before, _)| before > position) {
                let generation = lowest.entry(id.index()).or_insert(u32::MAX);
                *generation = id.generation().min(*generation);
            }
            if lowest.get(&record.entity.index()).is_some_and(|&lowest| lowest <= record.entity.generation()) {
                record.sever();
            }
        }
    }

    /// Leaves one record for each entity. The values of the others go to `discarded`, so no user code runs.
    pub(super) fn compact(&mut self, owners: Owners<'_>, discarded: &mut Vec<Old>) {
        if !self.may_repeat {
            return;
        }
        self.mark_severed();
        if cfg!(target_family = "wasm") {
            sort_compactly(&mut self.records);
        } else {
            self.records.sort_by_key(|record| record.entity);
        }
        self.records.dedup_by(|later, first| {
            let repeats = later.entity == first.entity;
            if repeats && needs_drop::<Old>() {
                discarded.extend(later.old.take());
            }
            repeats
        });
        self.records.retain(|record| record.standing != Standing::Unseen || owners.find(record.entity).is_some());
        self.may_repeat = false;
        self.len_when_compact = self.records.len();
    }

    pub(super) fn into_old_values(self) -> impl Iterator<Item = Old> {
        self.records.into_iter().filter_map(|record| record.old)
    }
}

/// A stable sort by entity. The standard ones are kilobytes of code, which a page would have to load.
fn sort_compactly<Old>(records: &mut Vec<Record<Old>>) {
    let keys = records.iter().enumerate().map(|(position, record)| (record.entity, position));
    let order = keys.collect::<BinaryHeap<_>>().into_sorted_vec();
    let mut unsorted: Vec<_> = records.drain(..).map(Some).collect();
    records.extend(order.into_iter().filter_map(|(_, position)| unsorted[position].take()));
}

#[test]
fn the_compact_sort_keeps_each_entitys_records_in_order() {
    let record =
        |step: u32| Record { entity: Entity::first_in(step * 7 % 5), standing: Standing::Seen, old: Some(step) };
    let mut records: Vec<_> = (0..10).map(record).collect();
    sort_compactly(&mut records);
    assert!(records.iter().filter_map(|record| record.old).eq([0, 5, 3, 8, 1, 6, 4, 9, 2, 7]));
}
