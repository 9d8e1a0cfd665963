use mirrorset_ecs::prefetch;

use super::{BATCH, Row, RowSet};

/// A value for each row of a table. It grows with the rows that are written.
pub struct PerRow<T>(Vec<T>);

impl<T> Default for PerRow<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Default> PerRow<T> {
    #[inline]
    pub fn get(&self, row: Row) -> Option<&T> {
        self.0.get(row.index())
    }

    #[inline]
    pub fn get_mut(&mut self, row: Row) -> Option<&mut T> {
        self.0.get_mut(row.index())
    }

    /// The row's value, which starts as the default.
    #[inline]
    pub fn at(&mut self, row: Row) -> &mut T {
        if row.index() >= self.0.len() {
            self.grow_past(row.index());
        }
        &mut self.0[row.index()]
    }

    /// Stores the value of a row in a table of `rows` rows. Growing once, to just that size, wastes no memory.
    #[inline]
    pub fn set(&mut self, row: Row, value: T, rows: usize) {
        match self.0.get_mut(row.index()) {
            Some(old) => *old = value,
            None => {
                if row.index() != self.0.len() || self.0.len() == self.0.capacity() {
                    self.make_room(row.index(), rows);
                }
                self.0.push(value);
            }
        }
    }

    /// Makes room for this many rows in all.
    #[inline]
    pub fn reserve_for(&mut self, rows: usize) {
        self.0.reserve(rows.saturating_sub(self.0.len()));
    }

    #[inline]
    pub fn prefetch(&self, row: Row) {
        self.get(row).inspect(|&value| prefetch(value));
    }

    #[inline]
    pub fn reset(&mut self, row: Row) {
        if let Some(value) = self.get_mut(row) {
            *value = T::default();
        }
    }

    pub fn reset_each(&mut self, rows: &RowSet) {
        // Those at the end go without being visited.
        self.0.truncate(rows.last_absent_below(self.0.len()).map_or(0, |last| last.index() + 1));
        if !self.0.is_empty() {
            rows.iter().map_while(|row| self.get_mut(row).map(std::mem::take)).for_each(drop);
        }
    }

    /// Frees all but the first `rows`.
    pub fn trim(&mut self, rows: usize) {
        self.0.truncate(rows);
        self.0.shrink_to_fit();
    }

    /// Fills some of the spare capacity too, so that rows which come in order seldom get here.
    #[inline(never)]
    fn grow_past(&mut self, index: usize) {
        self.reserve_for(index + 1);
        self.0.resize_with(self.0.capacity().min(index + BATCH), T::default);
    }

    #[cold]
    fn make_room(&mut self, index: usize, rows: usize) {
        self.reserve_for(rows);
        self.0.resize_with(index, T::default);
    }
}
