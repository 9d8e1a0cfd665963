use std::error::Error;
use std::fmt;

use crate::id::ObjectId;

/// Why the graph refused a write or a read. The graph is as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GraphError {
    /// The graph was closed before the call.
    Closed,
    /// The object was removed, or its pool was dropped.
    NoSuchObject(ObjectId),
    /// The link would make an object its own ancestor.
    Cycle {
        /// The object that was to move.
        child: ObjectId,
        /// Its intended parent: itself, or one of its descendants.
        parent: ObjectId,
    },
    /// The object to remove from a parent is not under that parent.
    NotAChild {
        /// The parent that was named.
        parent: ObjectId,
        /// The object that was to leave.
        child: ObjectId,
    },
}

impl fmt::Display for GraphError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Closed => f.write_str("the graph is closed"),
            Self::NoSuchObject(object) => write!(f, "object {object} is not alive"),
            Self::Cycle { child, parent } => {
                write!(f, "object {child} cannot go under {parent}: it would be its own ancestor")
            }
            Self::NotAChild { parent, child } => write!(f, "object {child} is not a child of {parent}"),
        }
    }
}

impl Error for GraphError {}
