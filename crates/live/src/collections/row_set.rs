use std::ops::Range;

use super::{BATCH, Row};

const BITS: usize = u64::BITS as usize;

/// A set of rows, as a bit for each. It gives them in rising order, and passes over 4,096 absent ones at a step.
#[derive(Clone, Default)]
pub struct RowSet {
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

/// The bits of a word that stand for rows below `end`.
fn below(word: usize, end: usize) -> u64 {
    u64::MAX.unbounded_shr(((word + 1) * BITS).saturating_sub(end).min(BITS) as u32)
}

/// Counting bits is slow without a processor's own instruction, which the default target lacks. Most words have one.
#[inline]
fn count(bits: u64) -> usize {
    if bits & bits.wrapping_sub(1) == 0 { usize::from(bits != 0) } else { bits.count_ones() as usize }
}

/// Clears the lowest bit that is set, and gives its position.
#[inline]
fn take_lowest(bits: &mut u64) -> usize {
    let position = bits.trailing_zeros() as usize % BITS;
    *bits &= bits.wrapping_sub(1);
    position
}

impl RowSet {
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline]
    pub fn contains(&self, row: Row) -> bool {
        let (word, bit) = locate(row.index());
        self.words.get(word).is_some_and(|bits| bits & bit != 0)
    }

    #[inline]
    pub fn insert(&mut self, row: Row) {
        let (word, bit) = locate(row.index());
        self.len += usize::from(self.add(word, bit) & bit == 0);
    }

    #[inline]
    pub fn remove(&mut self, row: Row) {
        let (word, bit) = locate(row.index());
        self.len -= usize::from(self.subtract(word, bit) != 0);
    }

    #[inline]
    pub fn filler(&mut self) -> Filler<'_> {
        Filler { set: self, word: 0, bits: 0 }
    }

    /// Adds rows that come in any order, and fastest if they follow each other.
    pub fn insert_slice(&mut self, rows: &[Row]) {
        let &[first, .., last] = rows else { return rows.iter().for_each(|&row| self.insert(row)) };
        // With no early exit the comparison vectorises.
        let strays =
            || rows.iter().zip(0..rows.len() as u32).fold(0, |any, (row, step)| any | row.0 ^ (first.0 + step));
        if last.index() == first.index() + rows.len() - 1 && strays() == 0 {
            self.insert_range(first.index()..last.index() + 1);
            return;
        }
        self.make_room(rows.iter().fold(0, |highest, row| highest.max(row.0)) as usize / BITS);
        let (words, summary, mut repeats) = (&mut self.words[..], &mut self.summary[..], 0);
        for row in rows {
            let (word, bit) = locate(row.index());
            repeats += usize::from(words[word] & bit != 0);
            words[word] |= bit;
            let (group, bit) = locate(word);
            summary[group] |= bit;
        }
        self.len += rows.len() - repeats;
    }

    pub fn insert_range(&mut self, rows: Range<usize>) {
        for word in rows.start / BITS..rows.end.div_ceil(BITS) {
            let bits = below(word, rows.end) & !below(word, rows.start);
            if bits != 0 {
                self.len += count(bits & !self.add(word, bits));
            }
        }
    }

    #[inline]
    pub fn insert_all(&mut self, other: &Self) {
        if !other.is_empty() {
            self.insert_words(other);
        }
    }

    fn insert_words(&mut self, other: &Self) {
        for (word, bits) in other.occupied_words() {
            self.len += count(bits & !self.add(word, bits));
        }
    }

    pub fn remove_all(&mut self, other: &Self) {
        if !self.is_empty() {
            for (word, bits) in other.occupied_words() {
                self.len -= count(self.subtract(word, bits));
            }
        }
    }

    #[inline]
    pub fn clear(&mut self) {
        if std::mem::take(&mut self.len) > 0 {
            for (group, occupied) in self.summary.iter_mut().enumerate() {
                while *occupied != 0 {
                    self.words[group * BITS + take_lowest(occupied)] = 0;
                }
            }
        }
    }

    #[inline]
    pub fn iter(&self) -> Rows<'_> {
        Rows { words: self.occupied_words(), first: 0, bits: 0 }
    }

    /// The lowest row, given that none is below `floor`.
    #[inline]
    pub fn first_from(&self, floor: Row) -> Option<Row> {
        let words = Words { next_group: floor.index() / BITS / BITS, ..self.occupied_words() };
        Rows { words, first: 0, bits: 0 }.next()
    }

    /// The highest row below `end` that is not in the set.
    pub fn last_absent_below(&self, end: usize) -> Option<Row> {
        (0..end.div_ceil(BITS)).rev().find_map(|word| {
            let absent = !self.words.get(word).copied().unwrap_or(0) & below(word, end);
            Some(Row((word * BITS) as u32 + absent.checked_ilog2()?))
        })
    }

    #[inline]
    fn occupied_words(&self) -> Words<'_> {
        Words { set: self, next_group: if self.is_empty() { usize::MAX } else { 0 }, occupied: 0 }
    }

    /// Sets some bits of a word, and returns what it held.
    #[inline]
    fn add(&mut self, word: usize, bits: u64) -> u64 {
        let Some(held) = self.words.get_mut(word) else { return self.add_beyond(word, bits) };
        let old = std::mem::replace(held, *held | bits);
        let (group, bit) = locate(word);
        self.summary[group] |= bit;
        old
    }

    #[cold]
    #[inline(never)]
    fn add_beyond(&mut self, word: usize, bits: u64) -> u64 {
        self.make_room(word);
        self.add(word, bits)
    }

    #[inline]
    fn make_room(&mut self, word: usize) {
        if word >= self.words.len() {
            self.words.resize((word + 1).next_multiple_of(16), 0);
            self.summary.resize(self.words.len().div_ceil(BITS), 0);
        }
    }

    /// Clears some bits of a word, and returns those that were set.
    #[inline]
    fn subtract(&mut self, word: usize, bits: u64) -> u64 {
        let Some(held) = self.words.get_mut(word) else { return 0 };
        let old = std::mem::replace(held, *held & !bits);
        if old & !bits == 0 {
            let (group, bit) = locate(word);
            self.summary[group] &= !bit;
        }
        old & bits
    }
}

/// The words that are not zero, each with its position.
#[derive(Clone)]
struct Words<'a> {
    set: &'a RowSet,
    next_group: usize,
    /// What is left of the summary's word before that.
    occupied: u64,
}

impl Iterator for Words<'_> {
    type Item = (usize, u64);

    #[inline]
    fn next(&mut self) -> Option<(usize, u64)> {
        while self.occupied == 0 {
            self.occupied = *self.set.summary.get(self.next_group)?;
            self.next_group += 1;
        }
        let word = (self.next_group - 1) * BITS + take_lowest(&mut self.occupied);
        Some((word, self.set.words[word]))
    }
}

/// The rows of a set, in rising order.
#[derive(Clone)]
pub struct Rows<'a> {
    words: Words<'a>,
    /// The first row of the current word, and what is left of that word.
    first: u32,
    bits: u64,
}

impl Rows<'_> {
    /// Whether none is left.
    #[inline]
    pub fn is_done(&mut self) -> bool {
        if self.bits == 0
            && let Some((word, bits)) = self.words.next()
        {
            (self.first, self.bits) = ((word * BITS) as u32, bits);
        }
        self.bits == 0
    }

    /// Takes as many as fit, and says how many.
    #[inline]
    pub fn next_batch(&mut self, batch: &mut [Row; BATCH]) -> usize {
        if self.bits == u64::MAX {
            (*batch, self.bits) = (std::array::from_fn::<_, BITS, _>(|bit| Row(self.first + bit as u32)), 0);
            return BATCH;
        }
        let mut rest = self.clone();
        let count = batch.iter_mut().zip(&mut rest).map(|(slot, row)| *slot = row).count();
        *self = rest;
        count
    }
}

impl Iterator for Rows<'_> {
    type Item = Row;

    #[inline]
    fn next(&mut self) -> Option<Row> {
        if self.bits == 0 {
            let (word, bits) = self.words.next()?;
            (self.first, self.bits) = ((word * BITS) as u32, bits);
        }
        Some(Row(self.first + take_lowest(&mut self.bits) as u32))
    }
}

/// Adds rows to a set, faster than one by one where neighbours come together. They are there once it is dropped.
pub struct Filler<'a> {
    set: &'a mut RowSet,
    word: usize,
    bits: u64,
}

impl Filler<'_> {
    #[inline]
    pub fn insert(&mut self, row: Row) {
        let (word, bit) = locate(row.index());
        if word != self.word {
            self.flush();
            (self.word, self.bits) = (word, 0);
        }
        self.bits |= bit;
    }

    #[inline]
    fn flush(&mut self) {
        match self.bits {
            0 => {}
            bit if bit.is_power_of_two() => self.set.len += usize::from(self.set.add(self.word, bit) & bit == 0),
            bits => self.set.len += count(bits & !self.set.add(self.word, bits)),
        }
    }
}

impl Drop for Filler<'_> {
    #[inline]
    fn drop(&mut self) {
        self.flush();
    }
}

impl Extend<Row> for RowSet {
    #[inline]
    fn extend<I: IntoIterator<Item = Row>>(&mut self, rows: I) {
        let mut filler = self.filler();
        for row in rows {
            filler.insert(row);
        }
    }
}
