//! Ordered parent-and-child relations between entities.

mod hierarchy;
mod kind;

pub use hierarchy::Hierarchy;
pub use kind::{ChildOf, OnDespawn, Relation};
