//! Sort keys that order in other ways than their values do.

use std::cmp::Ordering;

/// A float as a sort key. NaN comes after every number, and the two zeros tie.
#[derive(Clone, Copy, Debug, Default)]
pub struct TotalOrder<F = f32>(pub F);

impl<F: Copy + Into<f64>> Ord for TotalOrder<F> {
    fn cmp(&self, other: &Self) -> Ordering {
        let (a, b): (f64, f64) = (self.0.into(), other.0.into());
        a.partial_cmp(&b).unwrap_or_else(|| a.is_nan().cmp(&b.is_nan()))
    }
}

impl<F: Copy + Into<f64>> PartialOrd for TotalOrder<F> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<F: Copy + Into<f64>> PartialEq for TotalOrder<F> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<F: Copy + Into<f64>> Eq for TotalOrder<F> {}

/// A sort key with its own comparison, which may be chosen as the program runs. All the keys of one list must use the
/// same at any one time.
///
/// ```
/// use mirrorset_live::Compared;
///
/// let by_length = |word| Compared::by(word, |a: &&str, b| a.len().cmp(&b.len()));
/// assert!(by_length("zoo") < by_length("aviary"));
/// assert!(Compared::descending(2) < Compared::descending(1));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Compared<K> {
    key: K,
    compare: fn(&K, &K) -> Ordering,
}

impl<K> Compared<K> {
    /// Orders by `compare`, which must be a total order.
    pub fn by(key: K, compare: fn(&K, &K) -> Ordering) -> Self {
        Self { key, compare }
    }
}

impl<K: Ord> Compared<K> {
    /// Least first.
    pub fn ascending(key: K) -> Self {
        Self::by(key, K::cmp)
    }

    /// Greatest first.
    pub fn descending(key: K) -> Self {
        Self::by(key, |a, b| b.cmp(a))
    }
}

impl<K> Ord for Compared<K> {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.compare)(&self.key, &other.key)
    }
}

impl<K> PartialOrd for Compared<K> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<K> PartialEq for Compared<K> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<K> Eq for Compared<K> {}
