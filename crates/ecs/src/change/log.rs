use super::marks::Marks;
use super::span::Span;
use super::{ChangeKind, Owners, Record, Standing, Unread};
use crate::entity::Entity;

/// The part of a [`Journal`](super::Journal) that does not depend on the type of the values.
#[derive(Debug)]
pub(super) struct Log {
    pub(super) marks: Marks,
    /// Entities that had a row at the last read, and lost it.
    removed: Vec<Entity>,
}

impl Log {
    pub(super) fn new(rows: usize) -> Self {
        Self { marks: Marks::new(rows), removed: Vec::new() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.removed.is_empty() && self.marks.is_empty()
    }

    /// Notes that `owner` lost its row, which is now empty.
    #[inline]
    pub(super) fn note_vacated(&mut self, row: usize, owner: Entity) {
        let was_added = !self.marks.is_empty() && self.marks.take(row).1;
        if !was_added {
            self.removed.push(owner);
        }
    }

    /// Notes that `row` went and `last` took its place.
    #[inline]
    pub(super) fn note_removed(&mut self, row: usize, last: usize, owner: Entity) {
        self.note_vacated(row, owner);
        if !self.marks.is_empty() {
            self.marks.shift(last, row);
        }
    }

    /// Turns each removal that was followed by an insertion into one plain write.
    pub(super) fn net_out_reinsertions(&mut self, owners: Owners<'_>) {
        // An insertion leaves a mark.
        if self.marks.is_empty() {
            return;
        }
        self.removed.retain(|&entity| {
            let Some(row) = owners.find(entity) else { return true };
            self.marks.take(row);
            self.marks.mark(row);
            false
        });
    }

    /// Appends a record of each change, without its old value.
    pub(super) fn copy_all_to<Old>(&self, owners: Owners<'_>, records: &mut Vec<Record<Old>>) {
        records.extend(self.removed.iter().map(|&entity| Record::without_value(entity, Standing::Seen)));
        self.copy_rows_to(owners, records, |span| span);
    }

    /// Appends a record of each addition.
    pub(super) fn copy_additions_to<Old>(&self, owners: Owners<'_>, records: &mut Vec<Record<Old>>) {
        self.copy_rows_to(owners, records, |span| Span { dirty: span.added, ..span });
    }

    /// Moves the marks and the removals into `unread`.
    pub(super) fn drain_into(&mut self, unread: &mut Unread) {
        self.marks.drain_into(&mut unread.spans);
        if unread.removed.is_empty() {
            std::mem::swap(&mut unread.removed, &mut self.removed);
        } else {
            unread.removed.append(&mut self.removed);
        }
    }

    fn copy_rows_to<Old>(&self, owners: Owners<'_>, records: &mut Vec<Record<Old>>, select: impl Fn(Span) -> Span) {
        self.marks.for_each_span(|span| {
            for (row, kind) in select(span) {
                let standing = if kind == ChangeKind::Added { Standing::Unseen } else { Standing::Seen };
                records.push(Record::without_value(owners.at(row), standing));
            }
        });
    }
}
