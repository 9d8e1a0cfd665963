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
