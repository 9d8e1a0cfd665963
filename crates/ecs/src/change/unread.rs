use std::convert::Infallible;
use std::iter::{FusedIterator, once};
use std::slice;

use super::span::{Span, WORD_ROWS};
use super::{ChangeKind, Owners, Record, Standing};
use crate::entity::Entity;

/// A reader that is asked to free its memory keeps this many removals or spans, so that ordinary frames allocate nothing.
const KEPT_CAPACITY: usize = 4096;

/// The result of one read without old values. A reader keeps it, to reuse its memory.
#[derive(Debug, Default)]
pub(crate) struct Unread {
    pub(super) removed: Vec<Entity>,
    pub(super) spans: Vec<Span>,
}

impl Unread {
    #[inline]
    pub(super) fn clear(&mut self) {
        self.removed.clear();
        self.spans.clear();
    }

    /// Frees the memory of an unusually large read.
    #[inline]
    pub(crate) fn release(&mut self) {
        if self.removed.capacity().max(self.spans.capacity()) > KEPT_CAPACITY {
            *self = Self::default();
        }
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.removed.is_empty() && self.spans.iter().all(|span| span.dirty == 0)
    }

    #[inline]
    pub(crate) fn removed(&self) -> &[Entity] {
        &self.removed
    }

    /// Visits, a slice at a time, the owner of each row that was added, or with `written` of each that was written too.
    pub(crate) fn for_each_owner(&self, owners: Owners<'_>, written: bool, visit: &mut dyn FnMut(&[Entity])) {
        // Gathered in a loop of their own, scattered owners arrive from memory together.
        let (mut gathered, mut count) = ([Entity::DANGLING; WORD_ROWS], 0);
        for span in &self.spans {
            let dirty = if written { span.dirty } else { span.added };
            let is_whole = dirty == u64::MAX;
            if is_whole && count > 0 {
                visit(&gathered[..std::mem::take(&mut count)]);
            }
            if let (true, Owners::Column(rows)) = (is_whole, owners) {
                visit(&rows.owners()[span.word * WORD_ROWS..][..WORD_ROWS]);
                continue;
            }
            for (row, _) in (Span { dirty, ..*span }) {
                gathered[count] = owners.at(row);
                count += 1;
                if count == WORD_ROWS {
                    visit(&gathered[..std::mem::take(&mut count)]);
                }
            }
        }
        if count > 0 {
            visit(&gathered[..count]);
        }
    }

    /// Adds the net change since a record was made.
    #[inline]
    pub(super) fn resolve(&mut self, Record { entity, standing, .. }: Record<Infallible>, owners: Owners<'_>) {
        let row = owners.find(entity);
        if standing == Standing::Severed || standing == Standing::Seen && row.is_none() {
            self.removed.push(entity);
        }
        self.spans.extend(row.map(|row| Span::of_row(row, standing != Standing::Seen)));
    }

    #[inline]
    pub(crate) fn iter<'a>(&'a self, owners: Owners<'a>) -> UnreadIter<'a> {
        UnreadIter { owners, removed: self.removed.iter(), span: Span::default(), spans: self.spans.iter() }
    }
}

/// Yields the removals, and then each other change with the entity's present row.
#[derive(Clone, Debug)]
pub(crate) struct UnreadIter<'a> {
    owners: Owners<'a>,
    removed: slice::Iter<'a, Entity>,
    span: Span,
    spans: slice::Iter<'a, Span>,
}

impl Iterator for UnreadIter<'_> {
    type Item = (Entity, ChangeKind, Option<usize>);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some((row, kind)) = self.span.next() {
                return Some((self.owners.at(row), kind, Some(row)));
            }
            if let Some(&entity) = self.removed.next() {
                return Some((entity, ChangeKind::Removed, None));
            }
            self.span = *self.spans.next()?;
        }
    }

    /// Counts when asked, so that a read that never asks pays nothing.
    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let rows: usize = once(&self.span).chain(self.spans.clone()).map(|span| span.dirty.count_ones() as usize).sum();
        (self.removed.len() + rows, Some(self.removed.len() + rows))
    }

    #[inline]
    fn fold<B, F: FnMut(B, Self::Item) -> B>(self, mut state: B, mut visit: F) -> B {
        for &entity in self.removed {
            state = visit(state, (entity, ChangeKind::Removed, None));
        }
        let (mut span, mut spans) = (self.span, self.spans);
        loop {
            match self.owners {
                // After a bulk write, counting through the rows beats finding each one's bit.
                Owners::Column(rows) if span.dirty == u64::MAX => {
                    for (bit, &owner) in rows.owners()[span.word * WORD_ROWS..][..WORD_ROWS].iter().enumerate() {
                        let (row, kind) = span.change_at(bit);
                        state = visit(state, (owner, kind, Some(row)));
                    }
                }
                owners => {
                    for (row, kind) in span {
                        state = visit(state, (owners.at(row), kind, Some(row)));
                    }
                }
            }
            let Some(&next) = spans.next() else { return state };
            span = next;
        }
    }
}

impl ExactSizeIterator for UnreadIter<'_> {}

impl FusedIterator for UnreadIter<'_> {}
