use std::convert::Infallible;

use slotmap::{DefaultKey, DenseSlotMap};

use super::backlog::Backlog;
use super::log::Log;
use super::{Journal, Owners, Record, Standing, Unread};

pub(super) type Backlogs<Old> = DenseSlotMap<DefaultKey, Backlog<Old>>;

type Finish<T> = fn(&mut Backlogs<T>, &mut Journal<T>, Owners<'_>, &mut Unread);

/// The backlog of each reader of one column.
pub(super) struct Roster<T> {
    pub(super) plain: Backlogs<Infallible>,
    pub(super) with_values: Backlogs<T>,
    /// The end of a flush. A pointer, so that the code for old values is compiled only for the types
    /// whose old values somebody reads.
    finish: Finish<T>,
}

impl<T> Roster<T> {
    pub(super) fn new() -> Self {
        let finish: Finish<T> = |_, journal, _, unread| journal.log.drain_into(unread);
        Self { plain: Backlogs::new(), with_values: Backlogs::new(), finish }
    }

    pub(super) fn seat_with_values(&mut self) -> DefaultKey {
        self.finish = finish_with_values;
        self.with_values.insert(Backlog::default())
    }

    /// Copies the journal to every backlog but `reading`'s, then moves it into `unread`.
    ///
    /// If a `Clone` panics, the journal stays whole and is copied again, which backlogs allow.
    pub(super) fn flush(
        &mut self,
        journal: &mut Journal<T>,
        owners: Owners<'_>,
        reading: Option<DefaultKey>,
        unread: &mut Unread,
    ) {
        if !journal.log.is_empty() {
            share_plainly(&mut self.plain, &mut journal.log, owners, reading);
            (self.finish)(&mut self.with_values, journal, owners, unread);
            compact_long(&mut self.plain, owners);
        }
    }
}

fn share_plainly(backlogs: &mut Backlogs<Infallible>, log: &mut Log, owners: Owners<'_>, reading: Option<DefaultKey>) {
    log.net_out_reinsertions(owners);
    for (_, backlog) in backlogs.iter_mut().filter(|(key, backlog)| backlog.started && Some(*key) != reading) {
        log.copy_all_to(owners, backlog.next_batch());
    }
}

fn finish_with_values<T>(
    backlogs: &mut Backlogs<T>,
    journal: &mut Journal<T>,
    owners: Owners<'_>,
    unread: &mut Unread,
) {
    if let Some(clone) = journal.clone {
        let seen = |entity, old| Record { entity, standing: Standing::Seen, old: Some(old) };
        let mut started = backlogs.values_mut().filter(|backlog| backlog.started).peekable();
        while let Some(backlog) = started.next() {
            let (batch, old_values) = (backlog.next_batch(), journal.old_values.get_mut());
            if started.peek().is_some() {
                batch.extend(old_values.iter().map(|(entity, old)| seen(*entity, clone(old))));
            } else {
                batch.extend(old_values.drain(..).map(|(entity, old)| seen(entity, old)));
            }
            journal.log.copy_additions_to(owners, batch);
        }
    }
    journal.log.drain_into(unread);
    if backlogs.is_empty() {
        journal.clone = None;
    }
    journal.old_values.get_mut().clear();
    compact_long(backlogs, owners);
}

#[inline(never)]
fn compact_long<Old>(backlogs: &mut Backlogs<Old>, owners: Owners<'_>) {
    backlogs.values_mut().for_each(|backlog| backlog.compact_if_long(owners));
}
