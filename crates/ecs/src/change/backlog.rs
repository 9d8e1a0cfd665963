use std::collections::BinaryHeap;

use super::Owners;
use crate::entity::Entity;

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

#[derive(Debug)]
pub(crate) struct Record<Old> {
    pub(crate) entity: Entity,
    pub(crate) standing: Standing,
    pub(crate) old: Option<Old>,
}

impl<Old> Record<Old> {
    pub(super) fn without_value(entity: Entity, standing: Standing) -> Self {
        Self { entity, standing, old: None }
    }
}

/// The changes that one reader has yet to read. An entity's first record is the one that counts,
/// so appending needs no lookup, and appending the same batch twice does no harm.
#[derive(Debug)]
pub(super) struct Backlog<Old> {
    /// Before its first read, which gives all that exists, a reader needs no records.
    pub(super) started: bool,
    records: Vec<Record<Old>>,
    may_repeat: bool,
    len_when_compact: usize,
}

impl<Old> Default for Backlog<Old> {
    fn default() -> Self {
        Self { started: false, records: Vec::new(), may_repeat: false, len_when_compact: 0 }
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
    pub(super) fn compact_if_long(&mut self, owners: Owners<'_>) {
        // Doubling keeps compaction amortised, and memory in proportion to the entities.
        if self.may_repeat && self.records.len() > 2 * self.len_when_compact + COMPACTION_FLOOR {
            self.compact(owners);
        }
    }

    /// Takes one record for each entity.
    pub(super) fn drain(&mut self, owners: Owners<'_>) -> impl Iterator<Item = Record<Old>> {
        if self.may_repeat {
            self.compact(owners);
        }
        self.len_when_compact = 0;
        self.records.drain(..)
    }

    pub(super) fn sever(&mut self, is_severed: &dyn Fn(Entity) -> bool) {
        for record in &mut self.records {
            if record.standing == Standing::Seen && is_severed(record.entity) {
                record.standing = Standing::Severed;
            }
        }
    }

    fn compact(&mut self, owners: Owners<'_>) {
        if cfg!(target_family = "wasm") {
            sort_compactly(&mut self.records);
        } else {
            self.records.sort_by_key(|record| record.entity);
        }
        self.records.dedup_by_key(|record| record.entity);
        self.records.retain(|record| record.standing != Standing::Unseen || owners.find(record.entity).is_some());
        self.may_repeat = false;
        self.len_when_compact = self.records.len();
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
