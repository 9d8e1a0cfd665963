use std::fmt;
use std::ops::Deref;

use crate::edit::Edit;
use crate::error::GraphError;

/// A queued or batched write that the graph refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Refusal {
    /// What was asked.
    pub edit: Edit,
    /// Why it was refused.
    pub cause: GraphError,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` was refused: {}", self.edit, self.cause)
    }
}

/// The writes refused since the last [`Graph::take_refusals`](crate::Graph::take_refusals), in queue
/// order. It is used as a slice.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Refusals {
    listed: Vec<Refusal>,
    omitted: u64,
}

impl Refusals {
    /// The most that are listed. Later ones are only counted, so a program that never asks for
    /// refusals holds bounded memory.
    pub const LIMIT: usize = 1 << 16;

    /// How many came after the first [`Refusals::LIMIT`].
    pub fn omitted(&self) -> u64 {
        self.omitted
    }

    /// Moves the later refusals to the end of these.
    pub(crate) fn append(&mut self, later: &mut Self) {
        let Self { listed, omitted } = std::mem::take(later);
        listed.into_iter().for_each(|Refusal { edit, cause }| self.record(edit, cause));
        self.omitted += omitted;
    }

    #[cold]
    pub(crate) fn record(&mut self, edit: Edit, cause: GraphError) {
        if self.listed.len() < Self::LIMIT {
            self.listed.push(Refusal { edit, cause });
        } else {
            self.omitted += 1;
        }
    }
}

impl Deref for Refusals {
    type Target = [Refusal];

    fn deref(&self) -> &[Refusal] {
        &self.listed
    }
}
