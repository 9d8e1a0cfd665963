//! What the host keeps for its nodes, beside what rapier holds.

mod body;
mod collider;
mod joint;
mod tree;

pub(crate) use body::{Body, SleepRule};
pub(crate) use collider::{Attachment, Collider};
pub(crate) use joint::Joint;
pub(crate) use tree::{Phase, State, Tree};
