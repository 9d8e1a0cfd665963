use super::Row;

const BITS: usize = u64::BITS as usize;

/// A set of rows, as a bit for each. It gives them in rising order, and passes over 4,096 absent ones at a step.
#[derive(Clone, Default)]
pub(crate) struct RowSet {
    words: Vec<u64>,
    /// A bit for each word that is not zero.
    summary: Vec<u64>,
    len: usize,
}

/// An index's word, and its bit in that word.
#[inline]
fn locate(index: usize) -> (usize, u64) {
    (index / BITS, 1 << (index % BITS))
}

/// Clears the lowest bit that is set, and gives its position.
#[inline]
fn take_lowest(bits: &mut u64) -> usize {
    let position = bits.trailing_zeros() as usize;
    *bits &= bits.wrapping_sub(1);
    position
}

impl RowSet {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline]
    pub(crate) fn contains(&self, row: Row) -> bool {
        let (word, bit) = locate(row.index());
        self.words.get(word).is_some_and(|bits| bits & bit != 0)
    }

    #[inline(always)]
    pub(crate) fn insert(&mut self, row: Row) {
        let (word, bit) = locate(row.index());
        self.len += usize::from(self.add(word, bit) & bit == 0);
    }

    #[inline]
    pub(crate) fn remove(&mut self, row: Row) {
        let (word, bit) = locate(row.index());
        let Some(bits) = self.words.get_mut(word).filter(|bits| **bits & bit != 0) else { return };
        *bits &= !bit;
        self.len -= 1;
        if *bits == 0 {
            let (group, bit) = locate(word);
            self.summary[group] &= !bit;
        }
    }

    #[inline(never)]
    pub(crate) fn remove_each(&mut self, rows: &[Row]) {
        if !self.is_empty() {
            rows.iter().for_each(|&row| self.remove(row));
        }
    }

    pub(crate) fn insert_all(&mut self, other: &Self) {
        for (word, bits) in other.occupied_words() {
            self.len += (bits & !self.add(word, bits)).count_ones() as usize;
        }
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        if std::mem::take(&mut self.len) > 0 {
            for (group, occupied) in self.summary.iter_mut().enumerate() {
                while *occupied != 0 {
                    self.words[group * BITS + take_lowest(occupied)] = 0;
                }
            }
        }
    }

    #[inline]
    pub(crate) fn iter(&self) -> impl Iterator<Item = Row> {
        self.iter_from_word(0)
    }

    /// The lowest row, given that none is below `floor`.
    pub(crate) fn first_from(&self, floor: Row) -> Option<Row> {
        self.iter_from_word(floor.index() / BITS).next()
    }

    /// The highest row below `end` that is not in the set.
    pub(crate) fn last_absent_below(&self, end: usize) -> Option<Row> {
        (0..end.div_ceil(BITS)).rev().find_map(|word| {
            let below_end = u64::MAX >> ((word + 1) * BITS).saturating_sub(end);
            let absent = !self.words.get(word).copied().unwrap_or(0) & below_end;
            Some(Row((word * BITS) as u32 + absent.checked_ilog2()?))
        })
    }

    /// Starts a little before the word, where its bit of the summary does.
    #[inline]
    fn iter_from_word(&self, word: usize) -> impl Iterator<Item = Row> {
        let mut words = self.occupied_words_from(word / BITS);
        let (mut word, mut bits) = (0, 0);
        std::iter::from_fn(move || {
            if bits == 0 {
                (word, bits) = words.next()?;
            }
            Some(Row((word * BITS + take_lowest(&mut bits)) as u32))
        })
    }

    #[inline]
    fn occupied_words(&self) -> impl Iterator<Item = (usize, u64)> {
        self.occupied_words_from(0)
    }

    #[inline]
    fn occupied_words_from(&self, mut next_group: usize) -> impl Iterator<Item = (usize, u64)> {
        let (summary, mut occupied) = (if self.is_empty() { &[][..] } else { &self.summary }, 0);
        std::iter::from_fn(move || {
            while occupied == 0 {
                occupied = *summary.get(next_group)?;
                next_group += 1;
            }
            let word = (next_group - 1) * BITS + take_lowest(&mut occupied);
            Some((word, self.words[word]))
        })
    }

    /// Sets some bits of a word, and returns what it held.
    #[inline(always)]
    fn add(&mut self, word: usize, bits: u64) -> u64 {
        if word >= self.words.len() {
            self.grow_past(word);
        }
        let (group, bit) = locate(word);
        self.summary[group] |= bit;
        let old = self.words[word];
        self.words[word] = old | bits;
        old
    }

    #[cold]
    fn grow_past(&mut self, word: usize) {
        self.words.resize((word + 1).next_multiple_of(16), 0);
        self.summary.resize(self.words.len().div_ceil(BITS), 0);
    }
}

impl Extend<Row> for RowSet {
    #[inline]
    fn extend<I: IntoIterator<Item = Row>>(&mut self, rows: I) {
        rows.into_iter().for_each(|row| self.insert(row));
    }
}
