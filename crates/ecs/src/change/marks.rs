use std::cell::Cell;
use std::ops::Range;

use super::unread::{Span, WORD_ROWS, set_bits, word_masks};

const BLOCK_WORDS: usize = u64::BITS as usize;
const BLOCK_ROWS: usize = BLOCK_WORDS * WORD_ROWS;

/// A bit for each of 4,096 neighbouring rows. `added` is a subset of `dirty`.
#[derive(Debug)]
struct Block {
    /// A bit for each word that has been marked, so that a read skips a clean block at one step.
    summary: Cell<u64>,
    dirty: [Cell<u64>; BLOCK_WORDS],
    added: [u64; BLOCK_WORDS],
}

/// Which rows of a column have been written or added.
///
/// Marking takes no branch: which way one went would depend on a row that is still on its way from
/// memory, and each wrong guess would stall the writes behind it.
#[derive(Debug)]
pub(super) struct Marks {
    blocks: Vec<Block>,
    any: Cell<bool>,
}

/// A row's block, its word in that block, and its bit in that word.
#[inline]
fn locate(row: usize) -> (usize, usize, u64) {
    (row / BLOCK_ROWS, row / WORD_ROWS % BLOCK_WORDS, 1 << (row % WORD_ROWS))
}

impl Marks {
    pub(super) fn new(rows: usize) -> Self {
        let mut marks = Self { blocks: Vec::new(), any: Cell::new(false) };
        marks.grow_to(rows);
        marks
    }

    /// How many rows can be marked.
    #[inline]
    pub(super) fn capacity(&self) -> usize {
        self.blocks.len() * BLOCK_ROWS
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        !self.any.get()
    }

    #[inline]
    pub(super) fn is_dirty(&self, row: usize) -> bool {
        let (block, word, bit) = locate(row);
        self.blocks[block].dirty[word].get() & bit != 0
    }

    #[inline]
    pub(super) fn mark(&self, row: usize) {
        self.mark_in_word(row / WORD_ROWS, 1 << (row % WORD_ROWS));
    }

    #[inline]
    pub(super) fn mark_in_word(&self, word: usize, mask: u64) {
        let (block, word) = (&self.blocks[word / BLOCK_WORDS], word % BLOCK_WORDS);
        block.dirty[word].update(|dirty| dirty | mask);
        block.summary.update(|summary| summary | 1 << word);
        self.any.set(true);
    }

    #[inline]
    pub(super) fn mark_added(&mut self, rows: Range<usize>) {
        if rows.end > self.capacity() {
            self.grow_to(rows.end);
        }
        for (word, mask) in word_masks(rows) {
            self.mark_in_word(word, mask);
            self.blocks[word / BLOCK_WORDS].added[word % BLOCK_WORDS] |= mask;
        }
    }

    /// Clears a row's marks, and returns whether it was dirty and whether it was added.
    #[inline]
    pub(super) fn take(&mut self, row: usize) -> (bool, bool) {
        let (block, word, bit) = locate(row);
        let Block { dirty, added, .. } = &mut self.blocks[block];
        let marks = (dirty[word].get() & bit != 0, added[word] & bit != 0);
        *dirty[word].get_mut() &= !bit;
        added[word] &= !bit;
        marks
    }

    /// Gives a clean row the marks that were taken from another.
    #[inline]
    pub(super) fn put(&mut self, row: usize, (dirty, added): (bool, bool)) {
        if dirty {
            let (block, word, bit) = locate(row);
            self.mark(row);
            self.blocks[block].added[word] |= if added { bit } else { 0 };
        }
    }

    /// Visits the marked words in row order.
    pub(super) fn for_each_span(&self, mut visit: impl FnMut(Span)) {
        for (first, block) in (0..).step_by(BLOCK_WORDS).zip(&self.blocks) {
            for word in set_bits(block.summary.get()) {
                visit(Span { word: first + word as u32, dirty: block.dirty[word].get(), added: block.added[word] });
            }
        }
    }

    /// Moves the marks into `spans`, in row order.
    pub(super) fn drain_into(&mut self, spans: &mut Vec<Span>) {
        for (index, block) in self.blocks.iter_mut().enumerate().filter(|(_, block)| block.summary.get() != 0) {
            spans.extend(set_bits(block.summary.take()).map(|word| Span {
                word: (index * BLOCK_WORDS + word) as u32,
                dirty: block.dirty[word].take(),
                added: std::mem::take(&mut block.added[word]),
            }));
        }
        self.any.set(false);
    }

    #[cold]
    fn grow_to(&mut self, rows: usize) {
        let clean = || Block { summary: Cell::new(0), dirty: [0; BLOCK_WORDS].map(Cell::new), added: [0; BLOCK_WORDS] };
        self.blocks.resize_with(rows.div_ceil(BLOCK_ROWS), clean);
    }
}
