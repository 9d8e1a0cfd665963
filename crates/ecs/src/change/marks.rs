use std::cell::Cell;
use std::ops::Range;

use super::span::{Span, WORD_ROWS, set_bits, word_masks};

const BLOCK_WORDS: usize = u64::BITS as usize;
const BLOCK_ROWS: usize = BLOCK_WORDS * WORD_ROWS;

/// How many of a summary's bits are listed without testing whether any are left.
const STRIDE: usize = 8;

/// The marks of 64 neighbouring rows, in one cache line. `added` is a subset of `dirty`.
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
    /// A bit for each word that has been marked, so that a read skips 4,096 clean rows at one step.
    summaries: Vec<Cell<u64>>,
    /// Scratch space for a drain.
    marked_words: Vec<u32>,
}

/// A row's word, and its bit in that word.
#[inline]
fn locate(row: usize) -> (usize, u64) {
    (row / WORD_ROWS, 1 << (row % WORD_ROWS))
}

impl Marks {
    pub(super) fn new(rows: usize) -> Self {
        let mut marks = Self { words: Vec::new(), summaries: Vec::new(), marked_words: Vec::new() };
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
        self.summaries.iter().all(|summary| summary.get() == 0)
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
        let (dirty, summary) = (&self.words[word].dirty, &self.summaries[word / BLOCK_WORDS]);
        dirty.update(|dirty| dirty | mask);
        summary.update(|summary| summary | 1 << (word % BLOCK_WORDS));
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
        let Word { dirty, added } = &mut self.words[word];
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

    pub(super) fn swap(&mut self, a: usize, b: usize) {
        let (from_a, from_b) = (self.take(a), self.take(b));
        self.put(a, from_b);
        self.put(b, from_a);
    }

    /// Visits the marked words in row order.
    pub(super) fn for_each_span(&self, mut visit: impl FnMut(Span)) {
        for (block, summary) in self.summaries.iter().enumerate().filter(|(_, summary)| summary.get() != 0) {
            for word in set_bits(summary.get()).map(|word| block * BLOCK_WORDS + word) {
                visit(Span { word, dirty: self.words[word].dirty.get(), added: self.words[word].added });
            }
        }
    }

    /// Moves the marks into `spans`, in row order.
    pub(super) fn drain_into(&mut self, spans: &mut Vec<Span>) {
        let count = self.take_summaries();
        spans.extend(self.marked_words[..count].iter().map(|&word| {
            let Word { dirty, added } = std::mem::take(&mut self.words[word as usize]);
            Span { word: word as usize, dirty: dirty.get(), added }
        }));
    }

    /// Lists the marked words, and returns how many there are.
    ///
    /// Changes fall at random, so a branch on each summary, or on each of its bits, would often be
    /// mispredicted. This tests summaries 64 at a time, and lists their bits by the stride.
    fn take_summaries(&mut self) -> usize {
        self.marked_words.resize(self.words.len() + STRIDE, 0);
        let mut count = 0;
        for (group, summaries) in self.summaries.chunks(BLOCK_WORDS).enumerate() {
            let marked = summaries.iter().rfold(0, |marked, summary| marked << 1 | u64::from(summary.get() != 0));
            for block in set_bits(marked) {
                let (mut bits, mut listed) = (summaries[block].take(), count);
                let first = ((group * BLOCK_WORDS + block) * BLOCK_WORDS) as u32;
                count += bits.count_ones() as usize;
                while bits != 0 {
                    for word in &mut self.marked_words[listed..][..STRIDE] {
                        *word = first + bits.trailing_zeros();
                        bits &= bits.wrapping_sub(1);
                    }
                    listed += STRIDE;
                }
            }
        }
        count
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
        let blocks = rows.div_ceil(BLOCK_ROWS);
        self.words.resize(blocks * BLOCK_WORDS, Word::default());
        self.summaries.resize(blocks, Cell::new(0));
    }
}
