use std::error::Error;
use std::fmt;

use mirrorset_reconcile::{HostError, NodeId};

use crate::vocabulary::Object;

/// Why a [`RapierHost`](crate::RapierHost) refused something. [`HostError::downcast_ref`] finds it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PhysicsError {
    /// The host has no such node.
    UnknownNode(NodeId),
    /// The host has this node already.
    DuplicateNode(NodeId),
    /// A property, an event or a joint's end is for another kind of node.
    #[non_exhaustive]
    WrongKind {
        /// The kind that it is for.
        expected: Object,
        /// The node's kind.
        found: Object,
    },
    /// A node would be inside itself.
    Cycle,
    /// A value would break the simulation.
    #[non_exhaustive]
    BadValue {
        /// The value, as it prints.
        value: String,
        /// What it must be.
        requirement: &'static str,
    },
    /// Both ends of a joint are the same body.
    JoinedToItself,
    /// A step gave an object a state that is not finite, so rapier switched it off.
    Diverged,
}

impl fmt::Display for PhysicsError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownNode(node) => write!(f, "{node:?} does not exist"),
            Self::DuplicateNode(node) => write!(f, "{node:?} exists already"),
            Self::WrongKind { expected, found } => write!(f, "this needs a {expected:?}, but the node is a {found:?}"),
            Self::Cycle => f.write_str("a node cannot go inside itself"),
            Self::BadValue { value, requirement } => write!(f, "{value} must be {requirement}"),
            Self::JoinedToItself => f.write_str("both ends of the joint are the same body; bind one to another"),
            Self::Diverged => f.write_str("the simulation gave it a state that is not finite"),
        }
    }
}

impl Error for PhysicsError {}

impl From<PhysicsError> for HostError {
    fn from(error: PhysicsError) -> Self {
        Self::new(error)
    }
}

pub(crate) type Result<T = ()> = std::result::Result<T, PhysicsError>;
