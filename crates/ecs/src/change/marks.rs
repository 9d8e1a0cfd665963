use std::cell::Cell;
use std::ops::Range;

use super::unread::{Span, WORD_ROWS, set_bits, word_masks};

/// The marks of 64 neighbouring rows. `added` is a subset of `dirty`.
#[derive(Clone, Debug, Default)]
struct Word {
    dirty: Cell<u64>,
    added: u64,
}

/// Which rows of a column have been written or added.
///
/// Marking takes no branch: which way one went would depend on a row that is still on its way from
/// memory, and each wrong guess would stall the writes behind it.
#[derive(Debug)]
pub(super) struct Marks {
    words: Vec<Word>,
    /// A bit for each word that has been marked, so that a read skips 4,096 clean rows at a step.
    summary: Vec<Cell<u64>>,
    any: Cell<bool>,
}

#[inline]
fn locate(position: usize) -> (usize, u64) {
    (position / WORD_ROWS, 1 << (position % WORD_ROWS))
}

impl Marks {
    pub(super) fn new(rows: usize) -> Self {
        let mut marks = Self { words: Vec::new(), summary: Vec::new(), any: Cell::new(false) };
        marks.grow_to(rows);
        marks
    }

    /// How many rows can be marked.
    #[inline]
    pub(super) fn capacity(&self) -> usize {
        self.words.len() * WORD_ROWS
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        !self.any.get()
    }

    #[inline]
    pub(super) fn is_dirty(&self, row: usize) -> bool {
        let (word, bit) = locate(row);
        self.words[word].dirty.get() & bit != 0
    }

    #[inline]
    pub(super) fn mark(&self, row: usize) {
        let (word, bit) = locate(row);
        self.mark_in_word(word, bit);
    }

    #[inline]
    pub(super) fn mark_in_word(&self, word: usize, mask: u64) {
        let (group, bit) = locate(word);
        let (dirty, summary) = (&self.words[word].dirty, &self.summary[group]);
        dirty.set(dirty.get() | mask);
        summary.set(summary.get() | bit);
        self.any.set(true);
    }

    #[inline]
    pub(super) fn mark_added(&mut self, rows: Range<usize>) {
        if rows.end > self.capacity() {
            self.grow_to(rows.end);
        }
        for (word, mask) in word_masks(rows) {
            self.mark_in_word(word, mask);
            self.words[word].added |= mask;
        }
    }

    /// Turns an addition into a plain write.
    pub(super) fn forget_added(&mut self, row: usize) {
        let (word, bit) = locate(row);
        self.words[word].added &= !bit;
    }

    /// Clears a row's marks, and returns whether it was dirty and whether it was added.
    #[inline]
    pub(super) fn take(&mut self, row: usize) -> (bool, bool) {
        let (word, bit) = locate(row);
        let word = &mut self.words[word];
        let marks = (word.dirty.get() & bit != 0, word.added & bit != 0);
        *word.dirty.get_mut() &= !bit;
        word.added &= !bit;
        marks
    }

    #[inline]
    pub(super) fn put(&mut self, row: usize, (dirty, added): (bool, bool)) {
        let (word, bit) = locate(row);
        if dirty {
            self.mark_in_word(word, bit);
        }
        if added {
            self.words[word].added |= bit;
        }
    }

    /// Visits the marked words in row order.
    pub(super) fn for_each_span(&self, mut visit: impl FnMut(Span)) {
        for (group, summary) in self.summary.iter().enumerate() {
            for word in set_bits(summary.get()).map(|bit| group * WORD_ROWS + bit) {
                visit(self.words[word].span(word));
            }
        }
    }

    /// Moves the marks into `spans`, in row order.
    pub(super) fn drain_into(&mut self, spans: &mut Vec<Span>) {
        let words = self.words.as_mut_slice();
        for (group, summary) in self.summary.iter().enumerate().filter(|(_, summary)| summary.get() != 0) {
            let marked = set_bits(summary.take()).map(|bit| group * WORD_ROWS + bit);
            marked.for_each(|word| spans.push(std::mem::take(&mut words[word]).span(word)));
        }
        self.any.set(false);
    }

    #[cold]
    fn grow_to(&mut self, rows: usize) {
        self.words.resize(rows.div_ceil(WORD_ROWS), Word::default());
        self.summary.resize(self.words.len().div_ceil(WORD_ROWS), Cell::new(0));
    }
}

impl Word {
    #[inline]
    fn span(&self, word: usize) -> Span {
        Span { word: word as u32, dirty: self.dirty.get(), added: self.added }
    }
}
