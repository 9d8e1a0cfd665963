//! Loops over scattered rows spend most of their time waiting for memory, unless they ask for it early.

use std::ops::Range;

/// Enough requests at once to keep memory busy, and few enough that the answers stay in the cache.
const BATCH: usize = 16;

/// The first items are wanted before a prefetch could answer.
const UNWAITED: usize = 4;

/// Some positions of a list to work on, and those to prefetch first.
pub(crate) struct Batch {
    /// The next batch, so that it arrives while this one is worked on. For the first, itself too.
    pub(crate) coming: Range<usize>,
    pub(crate) current: Range<usize>,
}

/// Splits a list of `len` items into batches.
#[inline(always)]
pub(crate) fn batches(len: usize) -> impl Iterator<Item = Batch> {
    (0..len.div_ceil(BATCH)).map(move |batch| {
        let current = batch * BATCH..len.min((batch + 1) * BATCH);
        Batch {
            coming: if batch == 0 { len.min(UNWAITED) } else { current.end }..len.min(current.end + BATCH),
            current,
        }
    })
}
