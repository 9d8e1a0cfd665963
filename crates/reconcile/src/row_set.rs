const WORD_ROWS: usize = u64::BITS as usize;

/// A bit for each row of a block, or each spot: small enough to stay in the cache.
#[derive(Default)]
pub(crate) struct RowSet(Vec<u64>);

impl RowSet {
    /// Says whether the row was absent.
    #[inline]
    pub(crate) fn insert(&mut self, row: u32) -> bool {
        let (word, bit) = locate(row);
        if word >= self.0.len() {
            self.grow_past(word);
        }
        let was_absent = self.0[word] & bit == 0;
        self.0[word] |= bit;
        was_absent
    }

    #[inline]
    pub(crate) fn contains(&self, row: u32) -> bool {
        let (word, bit) = locate(row);
        self.0.get(word).is_some_and(|word| word & bit != 0)
    }

    #[inline]
    pub(crate) fn remove(&mut self, row: u32) {
        let (word, bit) = locate(row);
        if let Some(word) = self.0.get_mut(word) {
            *word &= !bit;
        }
    }

    #[cold]
    fn grow_past(&mut self, word: usize) {
        self.0.resize(word + 1, 0);
    }
}

#[inline]
fn locate(row: u32) -> (usize, u64) {
    (row as usize / WORD_ROWS, 1 << (row as usize % WORD_ROWS))
}
