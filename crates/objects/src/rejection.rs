use std::fmt;
use std::ops::Deref;

use crate::edit::Edit;
use crate::error::GraphError;

/// A queued or batched write that the graph rejected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rejection {
    /// What was asked.
    pub edit: Edit,
    /// Why it was rejected.
    pub cause: GraphError,
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` was rejected: {}", self.edit, self.cause)
    }
}

/// The writes rejected since the last [`Graph::take_rejections`](crate::Graph::take_rejections), in queue
/// order. It is used as a slice.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Rejections {
    listed: Vec<Rejection>,
    omitted: u64,
}

impl Rejections {
    /// The most that are listed. Later ones are only counted, so a program that never asks for
    /// rejections holds bounded memory.
    pub const LIMIT: usize = 1 << 16;

    /// How many came after the first [`Rejections::LIMIT`].
    pub fn omitted(&self) -> u64 {
        self.omitted
    }

    /// Moves the later rejections to the end of these.
    pub(crate) fn append(&mut self, later: &mut Self) {
        let Self { listed, omitted } = std::mem::take(later);
        listed.into_iter().for_each(|Rejection { edit, cause }| self.record(edit, cause));
        self.omitted += omitted;
    }

    #[cold]
    pub(crate) fn record(&mut self, edit: Edit, cause: GraphError) {
        if self.listed.len() < Self::LIMIT {
            self.listed.push(Rejection { edit, cause });
        } else {
            self.omitted += 1;
        }
    }
}

impl Deref for Rejections {
    type Target = [Rejection];

    fn deref(&self) -> &[Rejection] {
        &self.listed
    }
}
