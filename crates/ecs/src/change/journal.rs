use std::cell::{Cell, RefCell};
use std::ops::Range;

use super::unread::{Span, WORD_ROWS, word_masks};
use crate::entity::Entity;
use crate::rows::Rows;

/// The marks of 64 neighbouring rows. `added` is a subset of `dirty`.
#[derive(Clone, Debug, Default)]
struct Word {
    dirty: Cell<u64>,
    added: u64,
    listed: Cell<bool>,
}

/// What has happened to a column since any reader last read it.
///
/// Marks are kept by row and travel with their rows. Guards of many rows share the journal, hence
/// the cells.
pub(crate) struct Journal<T> {
    words: Vec<Word>,
    /// The words that have been marked, so that a read never scans the column.
    listed: RefCell<Vec<u32>>,
    /// Entities that had a row at the last read, and lost it.
    removed: Vec<Entity>,
    /// Set while a reader wants old values.
    pub(super) clone: Option<fn(&T) -> T>,
    /// The value at the last read of each row that has been written or removed since.
    pub(super) old_values: RefCell<Vec<(Entity, T)>>,
}

#[inline]
fn locate(row: usize) -> (usize, u64) {
    (row / WORD_ROWS, 1 << (row % WORD_ROWS))
}

impl<T> Journal<T> {
    pub(super) fn new(rows: usize) -> Self {
        Self {
            words: vec![Word::default(); rows.div_ceil(WORD_ROWS)],
            listed: RefCell::default(),
            removed: Vec::new(),
            clone: None,
            old_values: RefCell::default(),
        }
    }

    /// An empty journal of the same column, in which another thread can note writes.
    pub(crate) fn fork(&self) -> Self {
        Self { clone: self.clone, ..Self::new(self.words.len() * WORD_ROWS) }
    }

    /// Notes a fork's writes as if they were made now. The old values of rows that were dirty
    /// already stay in the fork, so no `Drop` runs here.
    pub(crate) fn absorb(&self, fork: &Self, rows: &Rows) {
        let was_clean = |(owner, _): &mut (Entity, T)| rows.find(*owner).is_some_and(|row| !self.is_dirty(row));
        self.old_values.borrow_mut().extend(fork.old_values.borrow_mut().extract_if(.., was_clean));
        fork.for_each_span(|span| self.mark(span.word as usize, span.dirty));
    }

    /// Notes a write that is about to happen.
    #[inline]
    pub(crate) fn note_write(&self, row: usize, owner: Entity, value: &T) {
        let (word, bit) = locate(row);
        if let Some(clone) = self.clone
            && !self.is_dirty(row)
        {
            self.keep_old(owner, clone(value));
        }
        self.mark(word, bit);
    }

    /// Notes that the first `values.len()` rows are about to be written.
    pub(crate) fn note_prefix_write(&self, owners: &[Entity], values: &[T]) {
        if self.clone.is_some() {
            for (row, (&owner, value)) in owners.iter().zip(values).enumerate() {
                self.note_write(row, owner, value);
            }
        } else {
            word_masks(0..values.len()).for_each(|(word, mask)| self.mark(word, mask));
        }
    }

    /// Takes a row's old value, and hands it back unless a reader needs it.
    #[inline]
    pub(crate) fn note_overwritten(&mut self, row: usize, owner: Entity, old: T) -> Option<T> {
        let unwanted = self.offer_old(row, owner, old);
        let (word, bit) = locate(row);
        self.mark(word, bit);
        unwanted
    }

    #[inline]
    pub(crate) fn note_added(&mut self, rows: Range<usize>) {
        let words = rows.end.div_ceil(WORD_ROWS);
        if words > self.words.len() {
            self.words.resize(words, Word::default());
        }
        for (word, mask) in word_masks(rows) {
            self.mark(word, mask);
            self.words[word].added |= mask;
        }
    }

    /// Notes that `row` went and `last` took its place. Hands the value back unless a reader needs it.
    pub(crate) fn note_removed(&mut self, row: usize, last: usize, owner: Entity, value: T) -> Option<T> {
        let unwanted = self.offer_old(row, owner, value);
        let (_, added) = self.take_marks(row);
        if !added {
            self.removed.push(owner);
        }
        let moved = self.take_marks(last);
        self.put_marks(row, moved);
        unwanted
    }

    pub(crate) fn swap(&mut self, a: usize, b: usize) {
        let (from_a, from_b) = (self.take_marks(a), self.take_marks(b));
        self.put_marks(a, from_b);
        self.put_marks(b, from_a);
    }

    #[inline]
    pub(super) fn is_empty(&mut self) -> bool {
        self.listed.get_mut().is_empty() && self.removed.is_empty()
    }

    /// Turns each removal that was followed by an insertion into one plain write.
    pub(super) fn net_out_reinsertions(&mut self, rows: &Rows) {
        self.removed.retain(|&entity| {
            let Some((word, bit)) = rows.find(entity).map(locate) else { return true };
            self.words[word].added &= !bit;
            false
        });
    }

    pub(super) fn removed(&self) -> &[Entity] {
        &self.removed
    }

    /// Moves the marks into `spans`, and forgets the removals.
    pub(super) fn drain_marks(&mut self, spans: &mut Vec<Span>) {
        spans.extend(self.listed.get_mut().drain(..).map(|index| {
            let word = std::mem::take(&mut self.words[index as usize]);
            Span { word: index, dirty: word.dirty.get(), added: word.added }
        }));
        self.removed.clear();
    }

    pub(super) fn for_each_span(&self, mut visit: impl FnMut(Span)) {
        for &index in self.listed.borrow().iter() {
            let word = &self.words[index as usize];
            visit(Span { word: index, dirty: word.dirty.get(), added: word.added });
        }
    }

    #[inline]
    fn is_dirty(&self, row: usize) -> bool {
        let (word, bit) = locate(row);
        self.words[word].dirty.get() & bit != 0
    }

    #[inline]
    fn mark(&self, index: usize, mask: u64) {
        let word = &self.words[index];
        word.dirty.set(word.dirty.get() | mask);
        if !word.listed.replace(true) {
            self.listed.borrow_mut().push(index as u32);
        }
    }

    #[inline]
    fn offer_old(&mut self, row: usize, owner: Entity, old: T) -> Option<T> {
        if self.clone.is_none() || self.is_dirty(row) {
            return Some(old);
        }
        self.keep_old(owner, old);
        None
    }

    #[inline(never)]
    fn keep_old(&self, owner: Entity, old: T) {
        self.old_values.borrow_mut().push((owner, old));
    }

    /// Clears a row's marks, and returns whether it was dirty and whether it was added.
    fn take_marks(&mut self, row: usize) -> (bool, bool) {
        let (index, bit) = locate(row);
        let word = &mut self.words[index];
        let marks = (word.dirty.get() & bit != 0, word.added & bit != 0);
        *word.dirty.get_mut() &= !bit;
        word.added &= !bit;
        marks
    }

    fn put_marks(&mut self, row: usize, (dirty, added): (bool, bool)) {
        let (index, bit) = locate(row);
        if dirty {
            self.mark(index, bit);
        }
        if added {
            self.words[index].added |= bit;
        }
    }
}
