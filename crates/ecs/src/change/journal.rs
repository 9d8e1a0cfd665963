use std::cell::RefCell;
use std::ops::Range;

use super::log::Log;
use super::span::word_masks;
use crate::entity::Entity;
use crate::rows::Rows;

/// What has happened to a column since any reader last read it.
///
/// Marks are kept by row and travel with their rows. Guards of many rows share the journal, hence
/// the cells.
pub(crate) struct Journal<T> {
    pub(super) log: Log,
    /// Set while a reader wants old values.
    pub(super) clone: Option<fn(&T) -> T>,
    /// The value at the last read of each row that has been written or removed since.
    pub(super) old_values: RefCell<Vec<(Entity, T)>>,
}

impl<T> Journal<T> {
    pub(super) fn new(rows: usize) -> Self {
        Self { log: Log::new(rows), clone: None, old_values: RefCell::default() }
    }

    /// An empty journal of the same column, in which another thread can note writes.
    pub(crate) fn fork(&self) -> Self {
        Self { clone: self.clone, ..Self::new(self.log.marks.capacity()) }
    }

    /// Notes a fork's writes as if they were made now. The old values of rows that were dirty
    /// already stay in the fork, so no `Drop` runs here.
    pub(crate) fn absorb(&self, fork: &Self, rows: &Rows) {
        let was_clean =
            |(owner, _): &mut (Entity, T)| rows.find(*owner).is_some_and(|row| !self.log.marks.is_dirty(row));
        self.old_values.borrow_mut().extend(fork.old_values.borrow_mut().extract_if(.., was_clean));
        fork.log.marks.for_each_span(|span| self.log.marks.mark_in_word(span.word, span.dirty));
    }

    /// Prepares for writes to any of these rows. That must come before one is noted.
    pub(crate) fn expect_writes(&self, rows: Range<usize>) {
        self.log.marks.list(rows);
    }

    /// The same for one row.
    #[inline]
    pub(crate) fn expect_write(&self, row: usize) {
        self.log.marks.list_row(row);
    }

    /// Notes a write that is about to happen, to a row that is [expected](Self::expect_writes).
    #[inline]
    pub(super) fn note_write(&self, row: usize, owner: Entity, value: &T) {
        if let Some(clone) = self.clone {
            self.copy_if_clean(row, owner, value, clone);
        }
        self.log.marks.mark_listed(row);
    }

    /// Notes that the first `values.len()` rows are about to be written.
    pub(crate) fn note_prefix_write(&self, owners: &[Entity], values: &[T]) {
        if self.clone.is_some() {
            self.expect_writes(0..values.len());
            for (row, (&owner, value)) in owners.iter().zip(values).enumerate() {
                self.note_write(row, owner, value);
            }
        } else {
            word_masks(0..values.len()).for_each(|(word, mask)| self.log.marks.mark_in_word(word, mask));
        }
    }

    /// Takes a row's old value, and hands it back unless a reader needs it.
    #[inline]
    pub(crate) fn note_overwritten(&mut self, row: usize, owner: Entity, old: T) -> Option<T> {
        let unwanted = self.offer_old(row, owner, old);
        self.log.marks.mark(row);
        unwanted
    }

    #[inline]
    pub(crate) fn note_added(&mut self, row: usize) {
        self.log.marks.mark_added(row);
    }

    pub(crate) fn note_all_added(&mut self, rows: Range<usize>) {
        self.log.marks.mark_all_added(rows);
    }

    /// Notes that `row` went and `last` took its place. Hands the value back unless a reader needs it.
    #[inline(always)]
    pub(crate) fn note_removed(&mut self, row: usize, last: usize, owner: Entity, value: T) -> Option<T> {
        let unwanted = self.offer_old(row, owner, value);
        self.log.note_removed(row, last, owner);
        unwanted
    }

    /// The same, where no old values are kept.
    #[inline(always)]
    pub(crate) fn note_dropped(&mut self, row: usize, last: usize, owner: Entity) {
        self.log.note_removed(row, last, owner);
    }

    #[inline]
    pub(crate) fn keeps_old_values(&self) -> bool {
        self.clone.is_some()
    }

    pub(crate) fn swap(&mut self, a: usize, b: usize) {
        self.log.marks.swap(a, b);
    }

    #[inline]
    fn offer_old(&mut self, row: usize, owner: Entity, old: T) -> Option<T> {
        if self.clone.is_none() || self.log.marks.is_dirty(row) {
            return Some(old);
        }
        self.old_values.get_mut().push((owner, old));
        None
    }

    /// Out of line, so that a write with no old values to keep stays small enough to inline.
    #[cold]
    #[inline(never)]
    fn copy_if_clean(&self, row: usize, owner: Entity, value: &T, clone: fn(&T) -> T) {
        if !self.log.marks.is_dirty(row) {
            let old = clone(value);
            self.old_values.borrow_mut().push((owner, old));
        }
    }
}
