use std::convert::Infallible;
use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};
use slotmap::DefaultKey;

use super::backlog::Backlog;
use super::roster::Roster;
use super::{Journal, Owners, Record, Severed, Standing, Unread};
use crate::panics::drop_each;
use crate::rows::Rows;

#[derive(Clone, Copy, Debug)]
enum Seat {
    Plain(DefaultKey),
    WithValues(DefaultKey),
}

trait AnyRoster: Send + Sync {
    fn vacate(&self, seat: Seat);
}

impl<T: Send + Sync> AnyRoster for Mutex<Roster<T>> {
    fn vacate(&self, seat: Seat) {
        let mut roster = self.lock();
        match seat {
            Seat::Plain(key) => drop(roster.plain.remove(key)),
            Seat::WithValues(key) => {
                let backlog = roster.with_values.remove(key);
                // An old value may itself own a reader of this column.
                drop(roster);
                drop_each(backlog.into_iter().flat_map(Backlog::into_old_values));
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
        Self { journal: Mutex::new(Journal::new(rows)), roster: Arc::new(Mutex::new(Roster::new())), revision: 1 }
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

    #[inline]
    pub(crate) fn keeps_old_values(&mut self) -> bool {
        self.journal.get_mut().keeps_old_values()
    }

    /// Seats a reader that wants no old values.
    pub(crate) fn subscribe(&mut self) -> Subscription
    where
        T: Send + Sync + 'static,
    {
        let seat = Seat::Plain(self.roster.lock().plain.insert(Backlog::default()));
        Subscription { roster: self.roster.clone(), seat, revision: 0 }
    }

    /// Seats a reader that wants old values.
    pub(crate) fn subscribe_with_values(&mut self, rows: &Rows) -> Subscription
    where
        T: Clone + Send + Sync + 'static,
    {
        // Rows marked so far have no old value to go with them.
        let key = self.flush(Owners::Column(rows), None, &mut Unread::default()).seat_with_values();
        self.journal.get_mut().clone = Some(T::clone);
        Subscription { roster: self.roster.clone(), seat: Seat::WithValues(key), revision: 0 }
    }

    /// Whether nothing can have been written since a reader last read.
    #[inline]
    pub(crate) fn is_read_by(&self, subscription: &Subscription) -> bool {
        subscription.revision == self.revision
    }

    /// Fills `unread` with what a reader without old values has not seen.
    #[inline]
    pub(crate) fn collect(&self, subscription: &mut Subscription, owners: Owners<'_>, unread: &mut Unread) {
        unread.clear();
        if !self.is_read_by(subscription) {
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
            drop(journal);
            Roster::deliver(&mut roster, owners, None);
            read_backlog(&mut roster.plain[key], owners, unread);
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
        if self.is_read_by(subscription) {
            return;
        }
        let Seat::WithValues(key) = subscription.seat else { unreachable!("the reader asked for old values") };
        scratch.clear();
        let mut roster = self.flush(Owners::Column(rows), Some(key), scratch);
        let backlog = &mut roster.with_values[key];
        if std::mem::replace(&mut backlog.started, true) {
            records.extend(backlog.drain());
        } else {
            records.extend(rows.owners().iter().map(|&entity| Record::without_value(entity, Standing::Unseen)));
        }
        subscription.revision = self.revision;
    }

    /// Makes the unread removals of these ids final, so that a reissued id is a new entity.
    pub(crate) fn sever(&mut self, owners: Owners<'_>, severed: Severed<'_>) {
        let mut roster = self.flush(owners, None, &mut Unread::default());
        roster.plain.values_mut().for_each(|backlog| backlog.sever(severed));
        roster.with_values.values_mut().for_each(|backlog| backlog.sever(severed));
    }

    /// Drops the tracker, and the old values that nobody read.
    pub(crate) fn close(self) {
        drop_each(self.journal.into_inner().old_values.into_inner());
    }

    /// Empties the journal into every backlog, and compacts that of the reader of old values who is `reading`.
    fn flush(
        &self,
        owners: Owners<'_>,
        reading: Option<DefaultKey>,
        scratch: &mut Unread,
    ) -> MutexGuard<'_, Roster<T>> {
        let (mut journal, mut roster) = (self.journal.lock(), self.roster.lock());
        roster.flush(&mut journal, owners, None, scratch);
        drop(journal);
        Roster::deliver(&mut roster, owners, reading);
        roster
    }
}

/// Reads a backlog that has had all of the journal.
fn read_backlog(backlog: &mut Backlog<Infallible>, owners: Owners<'_>, unread: &mut Unread) {
    unread.clear();
    if std::mem::replace(&mut backlog.started, true) {
        backlog.compact(owners, &mut Vec::new());
        backlog.drain().for_each(|record| unread.resolve(record, owners));
    } else {
        owners.list_all(&mut unread.spans);
    }
}
