use std::collections::VecDeque;
use std::convert::Infallible;
use std::sync::Arc;

use parking_lot::MutexGuard;
use slotmap::{DefaultKey, DenseSlotMap};

use super::backlog::Backlog;
use super::log::Log;
use super::{Journal, Owners, Record, Standing, Unread};
use crate::panics::drop_each;

pub(super) type Backlogs<Old> = DenseSlotMap<DefaultKey, Backlog<Old>>;

/// The two steps that old values need. They are pointers, so that their code is compiled only for the
/// types whose old values somebody reads.
struct OldValueSteps<T> {
    take: fn(&mut Roster<T>, &mut Journal<T>, Owners<'_>),
    deliver: fn(&mut MutexGuard<'_, Roster<T>>, Owners<'_>, Option<DefaultKey>),
}

/// The backlog of each reader of one column.
///
/// No user code runs while it is locked, since a value's `Clone` or `Drop` may use a reader of this column.
pub(super) struct Roster<T> {
    pub(super) plain: Backlogs<Infallible>,
    pub(super) with_values: Backlogs<T>,
    /// Batches of old values that several backlogs are to get, oldest first.
    undelivered: VecDeque<(DefaultKey, Arc<Vec<Record<T>>>)>,
    /// Old values that are to be dropped.
    discarded: Vec<T>,
    steps: Option<OldValueSteps<T>>,
}

impl<T> Roster<T> {
    pub(super) fn new() -> Self {
        let (plain, with_values, undelivered, discarded) = Default::default();
        Self { plain, with_values, undelivered, discarded, steps: None }
    }

    pub(super) fn seat_with_values(&mut self) -> DefaultKey
    where
        T: Clone,
    {
        self.steps = Some(OldValueSteps { take: take_old_values, deliver: deliver_old_values });
        self.with_values.insert(Backlog::default())
    }

    /// Copies the journal to every backlog but `reading`'s, then moves it into `unread`. If it kept
    /// old values, [`Roster::deliver`] must follow.
    pub(super) fn flush(
        &mut self,
        journal: &mut Journal<T>,
        owners: Owners<'_>,
        reading: Option<DefaultKey>,
        unread: &mut Unread,
    ) {
        if !journal.log.is_empty() {
            share_plainly(&mut self.plain, &mut journal.log, owners, reading);
            if let Some(steps) = &self.steps {
                (steps.take)(self, journal, owners);
            }
            journal.log.drain_into(unread);
            compact_long(&mut self.plain, owners, &mut Vec::new());
        }
    }

    /// Clones and drops the old values of a flush, unlocking meanwhile, and compacts `reading`'s backlog.
    /// After a panic, the next call goes on from there.
    pub(super) fn deliver(roster: &mut MutexGuard<'_, Self>, owners: Owners<'_>, reading: Option<DefaultKey>) {
        if let Some(steps) = &roster.steps {
            (steps.deliver)(roster, owners, reading);
        }
    }
}

fn share_plainly(backlogs: &mut Backlogs<Infallible>, log: &mut Log, owners: Owners<'_>, reading: Option<DefaultKey>) {
    log.net_out_reinsertions(owners);
    for (_, backlog) in backlogs.iter_mut().filter(|(key, backlog)| backlog.started && Some(*key) != reading) {
        log.copy_all_to(owners, backlog.next_batch());
    }
}

fn take_old_values<T>(roster: &mut Roster<T>, journal: &mut Journal<T>, owners: Owners<'_>) {
    if journal.clone.is_none() {
        return;
    }
    let Roster { with_values, undelivered, discarded, .. } = roster;
    let mut move_to = |batch: &mut Vec<Record<T>>| {
        let seen = |(entity, old)| Record { entity, standing: Standing::Seen, old: Some(old) };
        batch.extend(journal.old_values.get_mut().drain(..).map(seen));
        journal.log.copy_additions_to(owners, batch);
    };
    let readers = with_values.values().filter(|backlog| backlog.started).count();
    let started = with_values.iter_mut().filter(|(_, backlog)| backlog.started);
    if readers == 0 {
        discarded.extend(journal.old_values.get_mut().drain(..).map(|(_, old)| old));
    } else if readers == 1 && undelivered.is_empty() {
        started.for_each(|(_, backlog)| move_to(backlog.next_batch()));
    } else {
        let mut batch = Vec::new();
        move_to(&mut batch);
        undelivered.extend(started.map(|(key, _)| key).zip(std::iter::repeat_n(Arc::new(batch), readers)));
    }
    if with_values.is_empty() {
        journal.clone = None;
    }
}

fn deliver_old_values<T: Clone>(
    roster: &mut MutexGuard<'_, Roster<T>>,
    owners: Owners<'_>,
    reading: Option<DefaultKey>,
) {
    while let Some((key, batch)) = roster.undelivered.pop_front() {
        let (is_due, records) = match Arc::try_unwrap(batch) {
            Ok(records) => (true, records),
            Err(shared) => {
                // It stays in the queue meanwhile, where another read may come to deliver it first.
                roster.undelivered.push_front((key, Arc::clone(&shared)));
                let (copy, shared) = MutexGuard::unlocked(roster, move || (Vec::clone(&shared), shared));
                let is_due =
                    roster.undelivered.pop_front_if(|due| due.0 == key && Arc::ptr_eq(&due.1, &shared)).is_some();
                roster.discarded.extend(Arc::into_inner(shared).into_iter().flatten().filter_map(|record| record.old));
                (is_due, copy)
            }
        };
        match roster.with_values.get_mut(key).filter(|_| is_due) {
            Some(backlog) => backlog.next_batch().extend(records),
            None => roster.discarded.extend(records.into_iter().filter_map(|record| record.old)),
        }
    }
    let Roster { with_values, discarded, .. } = &mut **roster;
    compact_long(with_values, owners, discarded);
    if let Some(key) = reading {
        with_values[key].compact(owners, discarded);
    }
    if !discarded.is_empty() {
        let discarded = std::mem::take(discarded);
        MutexGuard::unlocked(roster, || drop_each(discarded));
    }
}

#[inline(never)]
fn compact_long<Old>(backlogs: &mut Backlogs<Old>, owners: Owners<'_>, discarded: &mut Vec<Old>) {
    backlogs.values_mut().for_each(|backlog| backlog.compact_if_long(owners, discarded));
}
