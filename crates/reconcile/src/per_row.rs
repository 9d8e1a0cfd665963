use mirrorset_ecs::prefetch;

/// A value for each row of a block, which starts as the default.
#[derive(Default)]
pub(crate) struct PerRow<T>(Vec<T>);

impl<T: Default> PerRow<T> {
    #[inline]
    pub(crate) fn get(&self, row: u32) -> Option<&T> {
        self.0.get(row as usize)
    }

    #[inline]
    pub(crate) fn at(&mut self, row: u32) -> &mut T {
        while row as usize >= self.0.len() {
            self.0.push(T::default());
        }
        &mut self.0[row as usize]
    }

    /// If it must grow, makes room for `rows` rows in all.
    #[inline(always)]
    pub(crate) fn set(&mut self, row: u32, value: T, rows: usize) {
        match self.0.get_mut(row as usize) {
            Some(old) => *old = value,
            None => {
                if row as usize != self.0.len() || self.0.len() == self.0.capacity() {
                    self.grow_to(row, rows);
                }
                self.0.push(value);
            }
        }
    }

    #[cold]
    fn grow_to(&mut self, row: u32, rows: usize) {
        self.reserve_for(rows);
        self.0.resize_with(row as usize, T::default);
    }

    #[inline]
    pub(crate) fn prefetch(&self, row: u32) {
        self.get(row).inspect(|&value| prefetch(value));
    }

    /// Makes room for this many rows in all.
    #[inline]
    pub(crate) fn reserve_for(&mut self, rows: usize) {
        self.0.reserve(rows.saturating_sub(self.0.len()));
    }

    #[inline]
    pub(crate) fn reset(&mut self, rows: &[u32]) {
        for &row in rows {
            if let Some(value) = self.0.get_mut(row as usize) {
                *value = T::default();
            }
        }
    }
}
