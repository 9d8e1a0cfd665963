use std::error::Error;
use std::fmt;

use mirrorset_ecs::forest::LinkError;

/// Why a [`MockTree`](super::MockTree) refused a change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MockError {
    /// An instance has been destroyed.
    Destroyed,
    /// The move would break the tree.
    Link(LinkError),
    /// The root cannot be moved or destroyed, and has no siblings.
    Root,
}

impl fmt::Display for MockError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Destroyed => f.write_str("the instance has been destroyed"),
            Self::Link(error) => error.fmt(f),
            Self::Root => f.write_str("the root cannot be moved or destroyed"),
        }
    }
}

impl Error for MockError {}
