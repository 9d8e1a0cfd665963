use std::convert::Infallible;
use std::ops::Range;
use std::slice;

use super::{Record, Standing};
use crate::entity::Entity;
use crate::rows::Rows;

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

/// The changed rows among 64 neighbours.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Span {
    pub(super) word: u32,
    pub(super) dirty: u64,
    pub(super) added: u64,
}

impl Span {
    #[inline]
    fn change_at(self, bit: usize) -> (usize, ChangeKind) {
        let kind = if self.added >> bit & 1 == 1 { ChangeKind::Added } else { ChangeKind::Changed };
        (self.word as usize * WORD_ROWS + bit, kind)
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

/// The positions of a word's set bits, from the lowest.
#[inline]
pub(super) fn set_bits(mut word: u64) -> impl Iterator<Item = usize> {
    // Counted first, so that a vector can make room once.
    (0..word.count_ones()).map(move |_| {
        let bit = word.trailing_zeros() as usize % WORD_ROWS;
        word &= word.wrapping_sub(1);
        bit
    })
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

/// The result of one read without old values. A reader keeps it, to reuse its memory.
#[derive(Debug, Default)]
pub(crate) struct Unread {
    pub(super) records: Vec<Record<Infallible>>,
    /// Changes straight from the journal, which need no lookup.
    pub(super) spans: Vec<Span>,
}

impl Unread {
    #[inline]
    pub(crate) fn iter<'a>(&'a self, rows: &'a Rows) -> UnreadIter<'a> {
        UnreadIter {
            rows,
            records: self.records.iter(),
            reissued: None,
            spans: self.spans.iter(),
            span: Span::default(),
        }
    }
}

/// Yields each change with the entity's present row.
#[derive(Clone, Debug)]
pub(crate) struct UnreadIter<'a> {
    rows: &'a Rows,
    records: slice::Iter<'a, Record<Infallible>>,
    /// The addition that follows the removal of a reissued id.
    reissued: Option<(Entity, usize)>,
    spans: slice::Iter<'a, Span>,
    span: Span,
}

impl UnreadIter<'_> {
    #[inline]
    fn next_recorded(&mut self) -> Option<(Entity, ChangeKind, Option<usize>)> {
        if let Some((entity, row)) = self.reissued.take() {
            return Some((entity, ChangeKind::Added, Some(row)));
        }
        self.records.find_map(|&Record { entity, standing, .. }| match (standing, self.rows.find(entity)) {
            (Standing::Unseen, None) => None,
            (Standing::Unseen, row) => Some((entity, ChangeKind::Added, row)),
            (Standing::Seen, row @ Some(_)) => Some((entity, ChangeKind::Changed, row)),
            (Standing::Seen | Standing::Severed, row) => {
                self.reissued = row.map(|row| (entity, row));
                Some((entity, ChangeKind::Removed, None))
            }
        })
    }
}

impl Iterator for UnreadIter<'_> {
    type Item = (Entity, ChangeKind, Option<usize>);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some((row, kind)) = self.span.next() {
                return Some((self.rows.owners()[row], kind, Some(row)));
            }
            if let Some(change) = self.next_recorded() {
                return Some(change);
            }
            self.span = *self.spans.next()?;
        }
    }

    #[inline]
    fn fold<B, F: FnMut(B, Self::Item) -> B>(mut self, mut state: B, mut visit: F) -> B {
        while let Some(change) = self.next_recorded() {
            state = visit(state, change);
        }
        let owners = self.rows.owners();
        for span in std::iter::once(self.span).chain(self.spans.copied()) {
            // After a bulk write, counting through the rows beats finding each one's bit.
            if span.dirty == u64::MAX {
                for (bit, &owner) in owners[span.word as usize * WORD_ROWS..][..WORD_ROWS].iter().enumerate() {
                    let (row, kind) = span.change_at(bit);
                    state = visit(state, (owner, kind, Some(row)));
                }
            } else {
                for (row, kind) in span {
                    state = visit(state, (owners[row], kind, Some(row)));
                }
            }
        }
        state
    }
}
