use std::cell::Cell;
use std::ops::Range;

use super::span::{Span, WORD_ROWS, word_masks};

/// The marks grow by this many words at a time.
const GROWTH_WORDS: usize = 16;

/// The marks of 64 neighbouring rows. `added` is a subset of `dirty`.
#[derive(Clone, Debug, Default)]
struct Word {
    dirty: Cell<u64>,
    added: u64,
    is_listed: Cell<bool>,
}

/// Which rows of a column have been written or added.
///
/// Marking takes no branch: which way one went would depend on a row that is still on its way from
/// memory, and each wrong guess would stall the writes behind it.
#[derive(Debug)]
pub(super) struct Marks {
    words: Vec<Word>,
    /// The first `listed` are the words that may have been marked, so that a read visits no others.
    list: Vec<Cell<u32>>,
    listed: Cell<usize>,
}

/// A row's word, and its bit in that word.
#[inline]
fn locate(row: usize) -> (usize, u64) {
    (row / WORD_ROWS, 1 << (row % WORD_ROWS))
}

impl Marks {
    pub(super) fn new(rows: usize) -> Self {
        let mut marks = Self { words: Vec::new(), list: Vec::new(), listed: Cell::new(0) };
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
        self.listed.get() == 0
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

    /// The cheaper half of [`Self::mark`], for a row whose word is listed.
    #[inline]
    pub(super) fn mark_listed(&self, row: usize) {
        let (word, bit) = locate(row);
        self.words[word].dirty.update(|dirty| dirty | bit);
    }

    /// Lists the word of a row, marked or not.
    #[inline]
    pub(super) fn list_row(&self, row: usize) {
        let (number, _) = locate(row);
        self.list_word(number, &self.words[number]);
    }

    #[inline]
    pub(super) fn mark_in_word(&self, number: usize, mask: u64) {
        let word = &self.words[number];
        self.list_word(number, word);
        word.dirty.update(|dirty| dirty | mask);
    }

    /// Lists the words of these rows, marked or not.
    pub(super) fn list(&self, rows: Range<usize>) {
        word_masks(rows).for_each(|(number, _)| self.list_word(number, &self.words[number]));
    }

    #[inline]
    pub(super) fn mark_added(&mut self, row: usize) {
        let (word, bit) = locate(row);
        self.mark_added_in_word(word, bit);
    }

    pub(super) fn mark_all_added(&mut self, rows: Range<usize>) {
        word_masks(rows).for_each(|(word, mask)| self.mark_added_in_word(word, mask));
    }

    /// Clears a row's marks, and returns whether it was dirty and whether it was added.
    #[inline]
    pub(super) fn take(&mut self, row: usize) -> (bool, bool) {
        let (word, bit) = locate(row);
        let Word { dirty, added, .. } = &mut self.words[word];
        let marks = (dirty.get() & bit != 0, *added & bit != 0);
        *dirty.get_mut() &= !bit;
        *added &= !bit;
        marks
    }

    /// Gives a clean row the marks that were taken from another.
    #[inline]
    pub(super) fn put(&mut self, row: usize, (dirty, added): (bool, bool)) {
        if dirty {
            let (word, bit) = locate(row);
            self.words[word].added |= if added { bit } else { 0 };
            self.mark_in_word(word, bit);
        }
    }

    /// Moves a row's marks to a clean row.
    #[inline]
    pub(super) fn shift(&mut self, from: usize, to: usize) {
        if self.is_dirty(from) {
            let marks = self.take(from);
            self.put(to, marks);
        }
    }

    pub(super) fn swap(&mut self, a: usize, b: usize) {
        let (from_a, from_b) = (self.take(a), self.take(b));
        self.put(a, from_b);
        self.put(b, from_a);
    }

    /// Visits the listed words, in order of listing.
    pub(super) fn for_each_span(&self, mut visit: impl FnMut(Span)) {
        for word in self.list[..self.listed.get()].iter().map(|word| word.get() as usize) {
            visit(Span { word, dirty: self.words[word].dirty.get(), added: self.words[word].added });
        }
    }

    /// Moves the marks into `spans`, in the same order.
    pub(super) fn drain_into(&mut self, spans: &mut Vec<Span>) {
        let words = self.words.as_mut_slice();
        spans.extend(self.list[..self.listed.take()].iter().map(|word| word.get() as usize).map(|word| {
            let Word { dirty, added, .. } = std::mem::take(&mut words[word]);
            Span { word, dirty: dirty.get(), added }
        }));
    }

    #[inline]
    fn list_word(&self, number: usize, word: &Word) {
        let listed = self.listed.get();
        // The next entry is written either way, and counts only if the word is new.
        match self.list.get(listed) {
            Some(next) => next.set(number as u32),
            None => std::hint::cold_path(),
        }
        self.listed.set(listed + usize::from(!word.is_listed.replace(true)));
    }

    #[inline]
    fn mark_added_in_word(&mut self, word: usize, mask: u64) {
        if word >= self.words.len() {
            self.grow_to((word + 1) * WORD_ROWS);
        }
        self.words[word].added |= mask;
        self.mark_in_word(word, mask);
    }

    #[cold]
    fn grow_to(&mut self, rows: usize) {
        let words = rows.div_ceil(WORD_ROWS).next_multiple_of(GROWTH_WORDS);
        self.words.resize(words, Word::default());
        self.list.resize(words, Cell::new(0));
    }
}
