//! Loops over scattered rows spend most of their time waiting for memory, unless they ask for it early.

/// Far enough ahead for memory to answer, and near enough that the answer is still in the cache.
const DISTANCE: usize = 12;

/// The positions that a loop over `len` items should prefetch as it reaches `position`. Each is given once.
#[inline(always)]
pub(crate) fn ahead_of(position: usize, len: usize) -> impl Iterator<Item = usize> {
    let next = position + DISTANCE;
    (if position == 0 { 1 } else { next })..len.min(next + 1)
}
