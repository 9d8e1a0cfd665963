//! Where things are, and values that are inherited down a hierarchy.
//!
//! A [`Transform`] places an entity in its parent. A [`Propagator`] turns those into
//! [`GlobalTransform`]s, at the cost of what moved, and does the same for any value that implements
//! [`Inherit`]. [`reparent_in_place`] changes an entity's parent without moving it.

#![forbid(unsafe_code)]

// In layers: a module imports only from those above it.
mod inherit;
mod pose;
mod transform;

mod axes;
mod global;

mod frames;
mod propagate;
mod reparent;

pub use frames::{Frame, Frames};
pub use glam;
pub use global::GlobalTransform;
pub use inherit::Inherit;
pub use pose::Pose;
pub use propagate::Propagator;
pub use reparent::{ReparentError, reparent_in_place};
pub use transform::Transform;
