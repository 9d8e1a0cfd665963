use std::fmt;

use crate::id::ObjectId;

/// One write to the graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Edit {
    /// Makes `child` the last child of `parent`, with its subtree.
    SetParent {
        /// The object that moves.
        child: ObjectId,
        /// Its new parent.
        parent: ObjectId,
    },
    /// Makes `child` a root, provided that it is under `parent`.
    RemoveChild {
        /// The parent that it must have.
        parent: ObjectId,
        /// The object that leaves.
        child: ObjectId,
    },
    /// Makes `child` a root, whether or not it has a parent.
    RemoveParent {
        /// The object that leaves.
        child: ObjectId,
    },
}

impl fmt::Display for Edit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::SetParent { child, parent } => write!(f, "set_parent({child}, {parent})"),
            Self::RemoveChild { parent, child } => write!(f, "remove_child({parent}, {child})"),
            Self::RemoveParent { child } => write!(f, "remove_parent({child})"),
        }
    }
}
