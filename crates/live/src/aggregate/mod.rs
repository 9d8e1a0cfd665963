//! Summaries that can take a member back.

mod extremes;
mod sum;

pub use extremes::{Common, Max, Min};
pub use sum::{Sum, Summand};

/// What one member gives to a summary of many: [`Sum`], [`Min`], [`Max`], [`Common`], a tuple of up to four, an
/// `Option` that gives nothing when it is `None`, or a type of your own. A count is `Sum(1)`.
///
/// The output must depend only on the members that are there, and not on the order in which they came and went.
///
/// ```
/// use mirrorset_live::Aggregate;
///
/// #[derive(PartialEq)]
/// struct Mean(u32);
///
/// impl Aggregate for Mean {
///     /// The sum and the count.
///     type State = (u64, u64);
///     type Output = Option<u64>;
///
///     fn add_to(&self, (sum, count): &mut (u64, u64)) {
///         (*sum, *count) = (*sum + u64::from(self.0), *count + 1);
///     }
///
///     fn remove_from(&self, (sum, count): &mut (u64, u64)) {
///         (*sum, *count) = (*sum - u64::from(self.0), *count - 1);
///     }
///
///     fn output(&(sum, count): &(u64, u64)) -> Option<u64> {
///         sum.checked_div(count)
///     }
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not say how to combine it with others",
    note = "wrap the value in `Sum`, `Min`, `Max` or `Common`, or implement `Aggregate`"
)]
pub trait Aggregate: PartialEq + Send + Sync + 'static {
    /// What is kept of the members. The default has none.
    type State: Default + Send + Sync;
    /// The summary.
    type Output: Clone + PartialEq + Send + Sync + 'static;

    /// Adds this member.
    fn add_to(&self, state: &mut Self::State);

    /// Takes back this member, which was added.
    fn remove_from(&self, state: &mut Self::State);

    /// The summary of the members that are there.
    fn output(state: &Self::State) -> Self::Output;
}

/// An [`Aggregate`] that can be [rolled up](crate::Along::rollup) a tree.
pub trait Rollup: Aggregate + Sized {
    /// What a subtree with this summary gives to its parent's.
    fn from_output(output: &Self::Output) -> Option<Self>;
}

impl<A: Aggregate> Aggregate for Option<A> {
    type State = A::State;
    type Output = A::Output;

    fn add_to(&self, state: &mut A::State) {
        self.iter().for_each(|member| member.add_to(state));
    }

    fn remove_from(&self, state: &mut A::State) {
        self.iter().for_each(|member| member.remove_from(state));
    }

    fn output(state: &A::State) -> A::Output {
        A::output(state)
    }
}

impl<A: Rollup> Rollup for Option<A> {
    fn from_output(output: &A::Output) -> Option<Self> {
        Some(A::from_output(output))
    }
}

impl Aggregate for () {
    type State = ();
    type Output = ();

    fn add_to(&self, (): &mut ()) {}

    fn remove_from(&self, (): &mut ()) {}

    fn output((): &()) {}
}

macro_rules! impl_tuple_aggregate {
    ($($A:ident $field:tt),+) => {
        impl<$($A: Aggregate),+> Aggregate for ($($A,)+) {
            type State = ($($A::State,)+);
            type Output = ($($A::Output,)+);

            fn add_to(&self, state: &mut Self::State) {
                $(self.$field.add_to(&mut state.$field);)+
            }

            fn remove_from(&self, state: &mut Self::State) {
                $(self.$field.remove_from(&mut state.$field);)+
            }

            fn output(state: &Self::State) -> Self::Output {
                ($($A::output(&state.$field),)+)
            }
        }

        impl<$($A: Rollup),+> Rollup for ($($A,)+) {
            fn from_output(output: &Self::Output) -> Option<Self> {
                Some(($($A::from_output(&output.$field)?,)+))
            }
        }
    };
}

impl_tuple_aggregate!(A 0, B 1);
impl_tuple_aggregate!(A 0, B 1, C 2);
impl_tuple_aggregate!(A 0, B 1, C 2, D 3);

/// A running summary, and how many members it has.
pub(crate) struct Accumulator<A: Aggregate> {
    state: A::State,
    members: usize,
}

impl<A: Aggregate> Default for Accumulator<A> {
    fn default() -> Self {
        Self { state: A::State::default(), members: 0 }
    }
}

impl<A: Aggregate> Accumulator<A> {
    pub(crate) fn add(&mut self, member: &A) {
        member.add_to(&mut self.state);
        self.members += 1;
    }

    pub(crate) fn remove(&mut self, member: &A) {
        member.remove_from(&mut self.state);
        self.members -= 1;
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.members == 0
    }

    pub(crate) fn output(&self) -> A::Output {
        A::output(&self.state)
    }
}
