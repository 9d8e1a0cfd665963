use crate::id::ObjectId;

/// Why the graph rejected a write or a read. The graph is as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GraphError {
    /// The graph was closed before the call.
    #[error("the graph is closed")]
    Closed,
    /// The object was removed, or its pool was dropped.
    #[error("object {0} is not alive")]
    NoSuchObject(ObjectId),
    /// The link would make an object its own ancestor.
    #[error("object {child} cannot go under {parent}: it would be its own ancestor")]
    Cycle {
        /// The object that was to move.
        child: ObjectId,
        /// Its intended parent: itself, or one of its descendants.
        parent: ObjectId,
    },
    /// The object to remove from a parent is not under that parent.
    #[error("object {child} is not a child of {parent}")]
    NotAChild {
        /// The parent that was named.
        parent: ObjectId,
        /// The object that was to leave.
        child: ObjectId,
    },
}
