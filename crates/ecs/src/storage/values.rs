use crate::cache::prefetch;
use crate::change::{Journal, Mut, Owners, Severed, Subscription, Tracker, Unread};
use crate::entity::Entity;
use crate::rows::Rows;

/// The typed half of a column: its values in row order, and their tracker while anyone reads it.
pub(crate) struct Values<T> {
    items: Vec<T>,
    tracker: Option<Box<Tracker<T>>>,
}

impl<T> Default for Values<T> {
    fn default() -> Self {
        Self { items: Vec::new(), tracker: None }
    }
}

impl<T> Values<T> {
    #[inline]
    pub(crate) fn items(&self) -> &[T] {
        &self.items
    }

    #[inline]
    pub(crate) fn tracker(&self) -> Option<&Tracker<T>> {
        self.tracker.as_deref()
    }

    /// Whether a reader wants the values that are overwritten or removed.
    #[inline]
    pub(crate) fn keeps_old_values(&mut self) -> bool {
        self.tracker.as_mut().is_some_and(|tracker| tracker.keeps_old_values())
    }

    pub(crate) fn tracker_or_start(&mut self) -> &mut Tracker<T> {
        self.tracker.get_or_insert_with(|| Box::new(Tracker::new(self.items.len())))
    }

    /// Stops tracking once the last reader is gone. That may drop old values, and a `Drop` may
    /// panic, so it must come before a change and never in the middle of one.
    #[inline]
    pub(crate) fn shed_idle_tracker(&mut self) {
        if self.tracker.as_ref().is_some_and(|tracker| !tracker.has_readers()) {
            self.stop_tracking();
        }
    }

    #[cold]
    fn stop_tracking(&mut self) {
        self.tracker.take().into_iter().for_each(|tracker| tracker.close());
    }

    /// The values, with the journal in which every write to them must be noted.
    #[inline]
    pub(crate) fn parts_mut(&mut self) -> (&mut [T], Option<&Journal<T>>) {
        (&mut self.items, self.tracker.as_mut().map(|tracker| &*tracker.journal_mut()))
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, row: usize, owner: Entity) -> Mut<'_, T> {
        let (items, journal) = self.parts_mut();
        Mut::new(&mut items[row], journal, row, owner)
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, value: T) {
        let row = self.items.len();
        self.items.push(value);
        if let Some(tracker) = &mut self.tracker {
            tracker.journal_mut().note_added(row);
        }
    }

    /// The values, past their tracker: a batch that appends must call [`AnyValues::note_appended`].
    #[inline]
    pub(crate) fn items_untracked(&mut self) -> &mut Vec<T> {
        &mut self.items
    }

    /// Overwrites a row. Returns the old value unless a reader needs it.
    #[inline]
    pub(crate) fn overwrite(&mut self, row: usize, owner: Entity, value: T) -> Option<T> {
        let old = std::mem::replace(&mut self.items[row], value);
        match &mut self.tracker {
            Some(tracker) => tracker.journal_mut().note_overwritten(row, owner, old),
            None => Some(old),
        }
    }

    /// Removes a row by moving the last one into its place. Returns the value unless a reader
    /// needs it, which is never so for a row that has just been marked as written.
    #[inline(always)]
    pub(crate) fn swap_remove(&mut self, row: usize, owner: Entity) -> Option<T> {
        let value = self.items.swap_remove(row);
        match &mut self.tracker {
            Some(tracker) => tracker.journal_mut().note_removed(row, self.items.len(), owner, value),
            None => Some(value),
        }
    }
}

/// What can be done to [`Values`] without knowing their type.
pub(crate) trait AnyValues {
    fn swap(&mut self, a: usize, b: usize);
    /// Removes the owner's row, if it has one. Runs the value's `Drop` last, so that a panic there finds the column whole.
    fn discard(&mut self, rows: &mut Rows, owner: Entity);
    fn prefetch(&self, row: usize);
    fn note_appended(&mut self, start: usize, count: usize);
    fn subscribe(&mut self) -> Subscription;
    fn is_read_by(&self, subscription: &Subscription) -> bool;
    fn collect_unread(&self, subscription: &mut Subscription, rows: &Rows, unread: &mut Unread);
    fn sever(&mut self, rows: &Rows, severed: Severed<'_>);
}

impl<T: Send + Sync + 'static> AnyValues for Values<T> {
    fn swap(&mut self, a: usize, b: usize) {
        self.items.swap(a, b);
        if let Some(tracker) = &mut self.tracker {
            tracker.journal_mut().swap(a, b);
        }
    }

    fn discard(&mut self, rows: &mut Rows, owner: Entity) {
        if self.tracker.is_some() || !rows.is_flat() {
            self.discard_with_calls(rows, owner);
        } else if let Some(row) = rows.swap_remove(owner) {
            self.items.swap_remove(row);
        }
    }

    fn prefetch(&self, row: usize) {
        self.items.get(row).into_iter().for_each(prefetch);
    }

    fn note_appended(&mut self, start: usize, count: usize) {
        // Queries index the values by row, unchecked.
        assert!(self.items.len() == start + count, "a batch appends one value for each entity");
        if let Some(tracker) = &mut self.tracker {
            tracker.journal_mut().note_all_added(start..self.items.len());
        }
    }

    fn subscribe(&mut self) -> Subscription {
        self.tracker_or_start().subscribe()
    }

    fn is_read_by(&self, subscription: &Subscription) -> bool {
        self.tracker().is_some_and(|tracker| tracker.is_read_by(subscription))
    }

    fn collect_unread(&self, subscription: &mut Subscription, rows: &Rows, unread: &mut Unread) {
        let tracker = self.tracker().expect("a column is tracked while it has a reader");
        tracker.collect(subscription, Owners::Column(rows), unread);
    }

    fn sever(&mut self, rows: &Rows, severed: Severed<'_>) {
        if let Some(tracker) = &mut self.tracker {
            tracker.sever(Owners::Column(rows), severed);
        }
    }
}

impl<T> Values<T> {
    /// Apart, so that the usual case calls nothing, and so saves no registers.
    #[inline(never)]
    fn discard_with_calls(&mut self, rows: &mut Rows, owner: Entity) {
        match (rows.swap_remove(owner), self.tracker.as_deref_mut().map(Tracker::journal_mut)) {
            // A value that nobody wants need not be read, which would be a cache miss.
            (Some(row), Some(journal)) if !journal.keeps_old_values() => {
                journal.note_dropped(row, self.items.len() - 1, owner);
                self.items.swap_remove(row);
            }
            (row, _) => drop(row.and_then(|row| self.swap_remove(row, owner))),
        }
        self.shed_idle_tracker();
    }
}
