use std::cell::Cell;
use std::cmp::Ordering;

thread_local!(static COMPARISONS: Cell<usize> = const { Cell::new(0) });

/// A key that counts its comparisons.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counted(pub u64);

impl Ord for Counted {
    fn cmp(&self, other: &Self) -> Ordering {
        COMPARISONS.set(COMPARISONS.get() + 1);
        self.0.cmp(&other.0)
    }
}

impl PartialOrd for Counted {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// How many comparisons of [`Counted`] this thread has made since the last call.
pub fn take_comparisons() -> usize {
    COMPARISONS.take()
}
