//! The summaries that keep every distinct value, so that the next is at hand when one goes.

use std::collections::BTreeMap;

use super::{Aggregate, Rollup};

/// The [`Aggregate`] for the least value, or `None` if there are no members. A change costs O(log n).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Min<T>(pub T);

/// The [`Aggregate`] for the greatest value, or `None` if there are no members. A change costs O(log n).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Max<T>(pub T);

/// The [`Aggregate`] for the value that all members share, as for a field that edits a selection. The output is `None`
/// if there are no members. A change costs O(log n).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[expect(clippy::exhaustive_enums, reason = "values are alike or they are not")]
pub enum Common<T> {
    /// A member's value, or the one that all have.
    Value(T),
    /// They differ.
    Mixed,
}

/// How often each value is there.
#[derive(Debug)]
pub struct Multiset<T>(BTreeMap<T, usize>);

impl<T> Default for Multiset<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T: Ord + Clone> Multiset<T> {
    fn add(&mut self, value: &T) {
        *self.0.entry(value.clone()).or_default() += 1;
    }

    fn remove(&mut self, value: &T) {
        match self.0.get_mut(value) {
            Some(count @ 2..) => *count -= 1,
            _ => _ = self.0.remove(value),
        }
    }
}

macro_rules! impl_extreme {
    ($Extreme:ident, $end:ident) => {
        impl<T: Ord + Clone + Send + Sync + 'static> Aggregate for $Extreme<T> {
            type State = Multiset<T>;
            type Output = Option<T>;

            fn add_to(&self, values: &mut Multiset<T>) {
                values.add(&self.0);
            }

            fn remove_from(&self, values: &mut Multiset<T>) {
                values.remove(&self.0);
            }

            fn output(values: &Multiset<T>) -> Option<T> {
                values.0.keys().$end().cloned()
            }
        }

        impl<T: Ord + Clone + Send + Sync + 'static> Rollup for $Extreme<T> {
            fn from_output(output: &Option<T>) -> Option<Self> {
                output.clone().map(Self)
            }
        }
    };
}

impl_extreme!(Min, next);
impl_extreme!(Max, next_back);

impl<T: Ord + Clone + Send + Sync + 'static> Aggregate for Common<T> {
    type State = Multiset<Self>;
    type Output = Option<Self>;

    fn add_to(&self, values: &mut Multiset<Self>) {
        values.add(self);
    }

    fn remove_from(&self, values: &mut Multiset<Self>) {
        values.remove(self);
    }

    fn output(values: &Multiset<Self>) -> Option<Self> {
        if values.0.len() > 1 { Some(Self::Mixed) } else { values.0.keys().next().cloned() }
    }
}

impl<T: Ord + Clone + Send + Sync + 'static> Rollup for Common<T> {
    fn from_output(output: &Option<Self>) -> Option<Self> {
        output.clone()
    }
}
