use std::convert::Infallible;
use std::sync::Arc;

use parking_lot::Mutex;
use slotmap::{DefaultKey, DenseSlotMap};

use super::backlog::Backlog;
use super::unread::{Span, word_masks};
use super::{ChangeKind, Journal, Record, Standing, Unread};
use crate::entity::Entity;
use crate::rows::Rows;

/// The backlog of each reader of one column.
struct Roster<T> {
    plain: DenseSlotMap<DefaultKey, Backlog<Infallible>>,
    with_values: DenseSlotMap<DefaultKey, Backlog<T>>,
}

#[derive(Clone, Copy, Debug)]
enum Seat {
    Plain(DefaultKey),
    WithValues(DefaultKey),
}

trait AnyRoster: Send + Sync {
    fn vacate(&self, seat: Seat);
}

impl<T: Send> AnyRoster for Mutex<Roster<T>> {
    fn vacate(&self, seat: Seat) {
        let mut roster = self.lock();
        match seat {
            Seat::Plain(key) => drop(roster.plain.remove(key)),
            Seat::WithValues(key) => {
                let backlog = roster.with_values.remove(key);
                // An old value may itself own a reader of this column.
                drop(roster);
                drop(backlog);
            }
        }
    }
}

/// A reader's seat in a roster. Dropping it frees the backlog at once, without the world.
pub(crate) struct Subscription {
    roster: Arc<dyn AnyRoster>,
    seat: Seat,
}

impl Drop for Subscription {
    fn drop(&mut self) {
        self.roster.vacate(self.seat);
    }
}

/// A column's journal and its readers. Reads share the world, so they lock, once each. Writes have
/// the column to themselves, and never do.
pub(crate) struct Tracker<T> {
    journal: Mutex<Journal<T>>,
    roster: Arc<Mutex<Roster<T>>>,
}

impl<T> Tracker<T> {
    pub(crate) fn new(rows: usize) -> Self {
        let roster = Roster { plain: DenseSlotMap::new(), with_values: DenseSlotMap::new() };
        Self { journal: Mutex::new(Journal::new(rows)), roster: Arc::new(Mutex::new(roster)) }
    }

    #[inline]
    pub(crate) fn has_readers(&self) -> bool {
        Arc::strong_count(&self.roster) > 1
    }

    #[inline]
    pub(crate) fn journal_mut(&mut self) -> &mut Journal<T> {
        self.journal.get_mut()
    }

    /// Seats a reader. One that wants old values says how to copy them.
    pub(crate) fn subscribe(&mut self, rows: &Rows, clone: Option<fn(&T) -> T>) -> Subscription
    where
        T: Send + 'static,
    {
        let (journal, mut roster) = (self.journal.get_mut(), self.roster.lock());
        let seat = match clone {
            None => Seat::Plain(roster.plain.insert(Backlog::default())),
            Some(clone) => {
                // Rows marked so far have no old value to go with them.
                roster.flush(journal, rows, None, &mut Vec::new());
                journal.clone = Some(clone);
                Seat::WithValues(roster.with_values.insert(Backlog::default()))
            }
        };
        Subscription { roster: self.roster.clone(), seat }
    }

    /// Fills `unread` with what a reader without old values has not seen.
    pub(crate) fn collect(&self, subscription: &Subscription, rows: &Rows, unread: &mut Unread) {
        let Seat::Plain(key) = subscription.seat else { unreachable!("the reader asked for no old values") };
        let (mut journal, mut roster) = (self.journal.lock(), self.roster.lock());
        unread.records.clear();
        unread.spans.clear();
        let backlog = &roster.plain[key];
        // Old values run user code, which may panic: then the changes must wait in the backlog.
        if backlog.started && backlog.is_empty() && journal.clone.is_none() {
            if !journal.is_empty() {
                journal.net_out_reinsertions(rows);
                unread.records.extend(removals(&journal));
                roster.flush(&mut journal, rows, Some(key), &mut unread.spans);
            }
            return;
        }
        roster.flush(&mut journal, rows, None, &mut unread.spans);
        unread.spans.clear();
        let backlog = &mut roster.plain[key];
        if std::mem::replace(&mut backlog.started, true) {
            backlog.drain_into(rows, &mut unread.records);
        } else {
            let all = word_masks(0..rows.owners().len());
            unread.spans.extend(all.map(|(word, mask)| Span { word: word as u32, dirty: mask, added: mask }));
        }
    }

    /// Fills the empty `records` with what a reader of old values has not seen.
    pub(crate) fn collect_with_values(
        &self,
        subscription: &Subscription,
        rows: &Rows,
        scratch: &mut Unread,
        records: &mut Vec<Record<T>>,
    ) {
        let Seat::WithValues(key) = subscription.seat else { unreachable!("the reader asked for old values") };
        let (mut journal, mut roster) = (self.journal.lock(), self.roster.lock());
        scratch.spans.clear();
        roster.flush(&mut journal, rows, None, &mut scratch.spans);
        let backlog = &mut roster.with_values[key];
        if std::mem::replace(&mut backlog.started, true) {
            backlog.drain_into(rows, records);
        } else {
            records.extend(rows.owners().iter().map(|&entity| Record::without_value(entity, Standing::Unseen)));
        }
    }

    /// Makes the unread removals of these ids final, so that a reissued id is a new entity.
    pub(crate) fn sever(&mut self, rows: &Rows, is_severed: &dyn Fn(Entity) -> bool) {
        let mut roster = self.roster.lock();
        roster.flush(self.journal.get_mut(), rows, None, &mut Vec::new());
        roster.plain.values_mut().for_each(|backlog| backlog.sever(is_severed));
        roster.with_values.values_mut().for_each(|backlog| backlog.sever(is_severed));
    }
}

fn removals<T>(journal: &Journal<T>) -> impl Iterator<Item = Record<Infallible>> {
    journal.removed().iter().map(|&entity| Record::without_value(entity, Standing::Seen))
}

impl<T> Roster<T> {
    /// Copies the journal to every backlog but `reading`'s, then moves its marks into `spans`.
    ///
    /// If a `Clone` panics, the journal stays whole and is copied again, which backlogs allow.
    fn flush(&mut self, journal: &mut Journal<T>, rows: &Rows, reading: Option<DefaultKey>, spans: &mut Vec<Span>) {
        if journal.is_empty() {
            return;
        }
        journal.net_out_reinsertions(rows);
        let owners = rows.owners();
        for (_, backlog) in self.plain.iter_mut().filter(|(key, backlog)| backlog.started && Some(*key) != reading) {
            let batch = backlog.next_batch();
            batch.extend(removals(journal));
            journal.for_each_span(|span| {
                batch.extend(span.map(|(row, kind)| {
                    let standing = if kind == ChangeKind::Added { Standing::Unseen } else { Standing::Seen };
                    Record::without_value(owners[row], standing)
                }));
            });
        }
        self.share_old_values(journal, rows);
        journal.drain_marks(spans);
        if self.with_values.is_empty() {
            journal.clone = None;
        }
        journal.old_values.get_mut().clear();
        self.plain.values_mut().for_each(|backlog| backlog.compact_if_long(rows));
        self.with_values.values_mut().for_each(|backlog| backlog.compact_if_long(rows));
    }

    fn share_old_values(&mut self, journal: &mut Journal<T>, rows: &Rows) {
        let Some(clone) = journal.clone else { return };
        let seen = |entity, old| Record { entity, standing: Standing::Seen, old: Some(old) };
        let mut backlogs = self.with_values.values_mut().filter(|backlog| backlog.started).peekable();
        while let Some(backlog) = backlogs.next() {
            let batch = backlog.next_batch();
            let old_values = journal.old_values.get_mut();
            if backlogs.peek().is_some() {
                batch.extend(old_values.iter().map(|(entity, old)| seen(*entity, clone(old))));
            } else {
                batch.extend(old_values.drain(..).map(|(entity, old)| seen(entity, old)));
            }
            journal.for_each_span(|span| {
                let added = span.filter(|&(_, kind)| kind == ChangeKind::Added);
                batch.extend(added.map(|(row, _)| Record::without_value(rows.owners()[row], Standing::Unseen)));
            });
        }
    }
}
