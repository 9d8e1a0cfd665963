use std::num::NonZeroU32;

use super::overflow::{BAND_COLUMNS, Overflow, first_from};
use super::{Batch, Entity};
use crate::cache::prefetch;

#[derive(Clone, Copy, Debug, Default)]
struct Record {
    /// The owner's generation, or zero in a vacant slot.
    generation: u32,
    /// A bit for each of the first columns that holds a row of the owner.
    columns: u32,
}

/// Which entities are alive, and which columns hold each, so that a despawn visits only those.
#[derive(Debug, Default)]
pub(crate) struct Records {
    slots: Vec<Record>,
    overflow: Overflow,
    alive: usize,
}

impl Records {
    pub(crate) fn len(&self) -> usize {
        self.alive
    }

    #[inline]
    pub(crate) fn contains(&self, entity: Entity) -> bool {
        self.slots.get(entity.index() as usize).is_some_and(|slot| slot.generation == entity.generation())
    }

    #[inline]
    pub(crate) fn prefetch(&self, index: u32) {
        self.slots.get(index as usize).into_iter().for_each(prefetch);
    }

    /// The living owner of a slot.
    #[inline]
    pub(crate) fn owner(&self, index: u32) -> Option<Entity> {
        let generation = NonZeroU32::new(self.slots.get(index as usize)?.generation)?;
        Some(Entity::new(index, generation))
    }

    /// One past the highest slot that has had an owner.
    pub(crate) fn extent(&self) -> usize {
        self.slots.len()
    }

    /// A bit for each slot that has an owner, 64 to a word.
    pub(crate) fn occupancy(&self) -> impl Iterator<Item = u64> {
        let word = |slots: &[Record]| slots.iter().rfold(0, |word, slot| word << 1 | u64::from(slot.generation != 0));
        self.slots.chunks(u64::BITS as usize).map(word)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Entity> {
        (0..self.slots.len() as u32).filter_map(|index| self.owner(index))
    }

    #[inline]
    pub(crate) fn activate(&mut self, entity: Entity) {
        let index = entity.index() as usize;
        let record = Record { generation: entity.generation(), columns: 0 };
        match self.slots.get_mut(index) {
            Some(slot) => *slot = record,
            None => {
                self.slots.resize(index, Record::default());
                self.slots.push(record);
            }
        }
        self.alive += 1;
    }

    /// Activates new entities that all have rows in the same columns.
    pub(crate) fn activate_all(&mut self, batch: Batch<'_>, columns: &[usize]) {
        let entities = batch.entities;
        let bits = inline_bits(columns);
        batch.scatter(&mut self.slots, |entity, _| Record { generation: entity.generation(), columns: bits });
        for &column in columns.iter().filter(|&&column| column >= BAND_COLUMNS) {
            entities.iter().for_each(|&entity| self.toggle_column(entity, column));
        }
        self.alive += entities.len();
    }

    /// The entity must have left all its columns.
    #[inline]
    pub(crate) fn deactivate(&mut self, entity: Entity) {
        self.slots[entity.index() as usize] = Record::default();
        self.alive -= 1;
    }

    /// Notes that a living entity gained or lost its row in a column.
    #[inline]
    pub(crate) fn toggle_column(&mut self, entity: Entity, column: usize) {
        let index = entity.index() as usize;
        if column < BAND_COLUMNS {
            self.slots[index].columns ^= 1 << column;
        } else {
            self.overflow.toggle(index, column);
        }
    }

    /// Notes that entities gain rows in these distinct columns, up to the first that is dead or has
    /// one already. Returns how many came before it.
    pub(crate) fn enter_while_fresh(&mut self, entities: &[Entity], columns: &[usize]) -> usize {
        let bits = inline_bits(columns);
        let overflows = bits.count_ones() as usize != columns.len();
        let stale = if overflows {
            entities.iter().position(|&entity| {
                let lacks = |&column: &usize| self.next_column(entity, column) != Some(column);
                let is_fresh = self.contains(entity) && columns.iter().all(lacks);
                columns.iter().filter(|_| is_fresh).for_each(|&column| self.toggle_column(entity, column));
                !is_fresh
            })
        } else {
            let slots = self.slots.as_mut_slice();
            entities.iter().position(|entity| {
                let slot = slots.get_mut(entity.index() as usize);
                let fresh = slot.filter(|slot| slot.generation == entity.generation() && slot.columns & bits == 0);
                fresh.map(|slot| slot.columns |= bits).is_none()
            })
        };
        stale.unwrap_or(entities.len())
    }

    /// `None` for a column beyond the first band.
    #[inline]
    pub(crate) fn inline_bit(&mut self, column: usize) -> Option<ColumnBit<'_>> {
        (column < BAND_COLUMNS).then(|| ColumnBit { slots: &mut self.slots, bit: 1 << column })
    }

    /// Those of the first columns that hold a row of a living entity.
    #[inline]
    pub(crate) fn inline_columns(&self, entity: Entity) -> impl Iterator<Item = usize> + use<> {
        let mut bits = self.slots[entity.index() as usize].columns;
        std::iter::from_fn(move || {
            let column = NonZeroU32::new(bits)?.trailing_zeros();
            bits &= bits - 1;
            Some(column as usize)
        })
    }

    /// Whether a column beyond the first band may hold a row of the entity.
    #[inline]
    pub(crate) fn may_overflow(&self, entity: Entity) -> bool {
        self.overflow.reaches(entity.index() as usize)
    }

    /// The first column, at or after `from`, that holds a row of a living entity.
    #[inline]
    pub(crate) fn next_column(&self, entity: Entity, from: usize) -> Option<usize> {
        let index = entity.index() as usize;
        first_from(0, self.slots[index].columns, from).or_else(|| self.overflow.next_column(index, from))
    }
}

fn inline_bits(columns: &[usize]) -> u32 {
    columns.iter().filter(|&&column| column < BAND_COLUMNS).fold(0, |bits, column| bits | 1 << column)
}

/// One column's bit in every record, borrowed once for many changes.
pub(crate) struct ColumnBit<'a> {
    slots: &'a mut [Record],
    bit: u32,
}

impl ColumnBit<'_> {
    /// As [`Records::toggle_column`].
    #[inline]
    pub(crate) fn toggle(&mut self, entity: Entity) {
        self.slots[entity.index() as usize].columns ^= self.bit;
    }
}
