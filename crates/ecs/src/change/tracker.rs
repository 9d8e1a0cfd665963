use std::convert::Infallible;
use std::sync::Arc;

use parking_lot::Mutex;
use slotmap::{DefaultKey, DenseSlotMap};

use super::backlog::Backlog;
use super::{ChangeKind, Journal, Owners, Record, Standing, Unread};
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
    /// The tracker's revision at the last read, or zero before the first.
    revision: u64,
}

impl Drop for Subscription {
    fn drop(&mut self) {
        self.roster.vacate(self.seat);
    }
}

/// A column's journal and its readers. Reads share the world, so they lock if there may be
/// something new. Writes have the column to themselves, and never do.
pub(crate) struct Tracker<T> {
    journal: Mutex<Journal<T>>,
    roster: Arc<Mutex<Roster<T>>>,
    /// Rises whenever the journal is lent for writing. While it stands, no reader has anything new.
    revision: u64,
}

impl<T> Tracker<T> {
    pub(crate) fn new(rows: usize) -> Self {
        let roster = Roster { plain: DenseSlotMap::new(), with_values: DenseSlotMap::new() };
        Self { journal: Mutex::new(Journal::new(rows)), roster: Arc::new(Mutex::new(roster)), revision: 1 }
    }

    #[inline]
    pub(crate) fn has_readers(&self) -> bool {
        Arc::strong_count(&self.roster) > 1
    }

    #[inline]
    pub(crate) fn journal_mut(&mut self) -> &mut Journal<T> {
        self.revision += 1;
        self.journal.get_mut()
    }

    /// Seats a reader. One that wants old values says how to copy them.
    pub(crate) fn subscribe(&mut self, owners: Owners<'_>, clone: Option<fn(&T) -> T>) -> Subscription
    where
        T: Send + 'static,
    {
        let (journal, mut roster) = (self.journal.get_mut(), self.roster.lock());
        let seat = match clone {
            None => Seat::Plain(roster.plain.insert(Backlog::default())),
            Some(clone) => {
                // Rows marked so far have no old value to go with them.
                roster.flush(journal, owners, None, &mut Unread::default());
                journal.clone = Some(clone);
                Seat::WithValues(roster.with_values.insert(Backlog::default()))
            }
        };
        Subscription { roster: self.roster.clone(), seat, revision: 0 }
    }

    /// Fills `unread` with what a reader without old values has not seen.
    #[inline]
    pub(crate) fn collect(&self, subscription: &mut Subscription, owners: Owners<'_>, unread: &mut Unread) {
        unread.clear();
        if subscription.revision != self.revision {
            self.collect_new(subscription, owners, unread);
        }
    }

    #[inline(never)]
    fn collect_new(&self, subscription: &mut Subscription, owners: Owners<'_>, unread: &mut Unread) {
        let Seat::Plain(key) = subscription.seat else { unreachable!("the reader asked for no old values") };
        let (mut journal, mut roster) = (self.journal.lock(), self.roster.lock());
        let backlog = &roster.plain[key];
        // Old values run user code, which may panic: then the changes must wait in the backlog.
        if backlog.started && backlog.is_empty() && journal.clone.is_none() {
            roster.flush(&mut journal, owners, Some(key), unread);
        } else {
            roster.flush(&mut journal, owners, None, unread);
            unread.clear();
            let backlog = &mut roster.plain[key];
            if std::mem::replace(&mut backlog.started, true) {
                backlog.drain(owners).for_each(|record| unread.resolve(record, owners));
            } else {
                owners.list_all(&mut unread.spans);
            }
        }
        subscription.revision = self.revision;
    }

    /// Fills the empty `records` with what a reader of old values has not seen.
    pub(crate) fn collect_with_values(
        &self,
        subscription: &mut Subscription,
        rows: &Rows,
        scratch: &mut Unread,
        records: &mut Vec<Record<T>>,
    ) {
        if subscription.revision == self.revision {
            return;
        }
        let Seat::WithValues(key) = subscription.seat else { unreachable!("the reader asked for old values") };
        let (mut journal, mut roster) = (self.journal.lock(), self.roster.lock());
        scratch.clear();
        roster.flush(&mut journal, Owners::Column(rows), None, scratch);
        let backlog = &mut roster.with_values[key];
        if std::mem::replace(&mut backlog.started, true) {
            records.extend(backlog.drain(Owners::Column(rows)));
        } else {
            records.extend(rows.owners().iter().map(|&entity| Record::without_value(entity, Standing::Unseen)));
        }
        subscription.revision = self.revision;
    }

    /// Makes the unread removals of these ids final, so that a reissued id is a new entity.
    pub(crate) fn sever(&mut self, owners: Owners<'_>, is_severed: &dyn Fn(Entity) -> bool) {
        let mut roster = self.roster.lock();
        roster.flush(self.journal.get_mut(), owners, None, &mut Unread::default());
        roster.plain.values_mut().for_each(|backlog| backlog.sever(is_severed));
        roster.with_values.values_mut().for_each(|backlog| backlog.sever(is_severed));
    }
}

impl<T> Roster<T> {
    /// Copies the journal to every backlog but `reading`'s, then moves it into `unread`.
    ///
    /// If a `Clone` panics, the journal stays whole and is copied again, which backlogs allow.
    fn flush(
        &mut self,
        journal: &mut Journal<T>,
        owners: Owners<'_>,
        reading: Option<DefaultKey>,
        unread: &mut Unread,
    ) {
        if journal.is_empty() {
            return;
        }
        journal.net_out_reinsertions(owners);
        for (_, backlog) in self.plain.iter_mut().filter(|(key, backlog)| backlog.started && Some(*key) != reading) {
            let batch = backlog.next_batch();
            batch.extend(journal.removed().iter().map(|&entity| Record::without_value(entity, Standing::Seen)));
            journal.for_each_span(|span| {
                batch.extend(span.map(|(row, kind)| {
                    let standing = if kind == ChangeKind::Added { Standing::Unseen } else { Standing::Seen };
                    Record::without_value(owners.at(row), standing)
                }));
            });
        }
        self.share_old_values(journal, owners);
        journal.drain_into(unread);
        if self.with_values.is_empty() {
            journal.clone = None;
        }
        journal.old_values.get_mut().clear();
        self.plain.values_mut().for_each(|backlog| backlog.compact_if_long(owners));
        self.with_values.values_mut().for_each(|backlog| backlog.compact_if_long(owners));
    }

    fn share_old_values(&mut self, journal: &mut Journal<T>, owners: Owners<'_>) {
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
                batch.extend(added.map(|(row, _)| Record::without_value(owners.at(row), Standing::Unseen)));
            });
        }
    }
}
