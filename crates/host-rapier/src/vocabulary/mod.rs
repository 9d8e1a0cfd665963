//! The kinds, keys and values that a physics view is written in. None of them is a type of rapier's.

mod events;
mod keys;
mod values;

pub use events::{Collision, CollisionEnded, CollisionStarted};
pub use keys::*;
pub use values::{BodyType, Drive, JointType, Object, Shape};
