//! Sets of rows, as words of 64 bits.

use std::ops::Range;

pub(super) const WORD_ROWS: usize = u64::BITS as usize;

/// What happened to an entity's value between two reads, net.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(clippy::exhaustive_enums, reason = "a value can only appear, change or go")]
pub enum ChangeKind {
    /// The reader had not seen a value, and there is one now.
    Added,
    /// The value was written, though perhaps with an equal one.
    Changed,
    /// The reader had seen a value, and it is gone.
    Removed,
}

/// The changed rows among 64 neighbours. `added` is a subset of `dirty`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Span {
    pub(super) word: usize,
    pub(super) dirty: u64,
    pub(super) added: u64,
}

impl Span {
    #[inline]
    pub(super) fn of_row(row: usize, added: bool) -> Self {
        let bit = row % WORD_ROWS;
        Self { word: row / WORD_ROWS, dirty: 1 << bit, added: u64::from(added) << bit }
    }

    #[inline]
    pub(super) fn all_added((word, mask): (usize, u64)) -> Self {
        Self { word, dirty: mask, added: mask }
    }

    #[inline]
    pub(super) fn change_at(self, bit: usize) -> (usize, ChangeKind) {
        let kind = if self.added >> bit & 1 == 1 { ChangeKind::Added } else { ChangeKind::Changed };
        (self.word * WORD_ROWS + bit, kind)
    }
}

impl Iterator for Span {
    type Item = (usize, ChangeKind);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        if self.dirty == 0 {
            return None;
        }
        let bit = self.dirty.trailing_zeros();
        self.dirty &= self.dirty - 1;
        Some(self.change_at(bit as usize))
    }
}

/// Splits a range of rows into words, each with the mask of its rows in the range.
#[inline]
pub(super) fn word_masks(rows: Range<usize>) -> impl Iterator<Item = (usize, u64)> {
    let words = if rows.is_empty() { 0..0 } else { rows.start / WORD_ROWS..rows.end.div_ceil(WORD_ROWS) };
    words.map(move |word| {
        let below = rows.start.saturating_sub(word * WORD_ROWS);
        let above = ((word + 1) * WORD_ROWS).saturating_sub(rows.end);
        (word, u64::MAX << below & u64::MAX >> above)
    })
}
