//! Sorting for lists of work.

/// Below this length a list is sorted in place, so that an ordinary frame allocates nothing.
const MERGE_FROM: usize = 4096;

/// Sorts a list and drops its repeats. A long one is most often a few sorted runs, which a stable
/// sort merges in linear time.
#[inline]
pub(crate) fn sort_distinct<T: Ord>(items: &mut Vec<T>) {
    match items.len() {
        0 | 1 => return,
        2..MERGE_FROM => items.sort_unstable(),
        _ => items.sort(),
    }
    items.dedup();
}
