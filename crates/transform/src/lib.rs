//! Where things are: [`Transform`] and [`Pose`].

#![forbid(unsafe_code)]

mod pose;
mod transform;

pub use glam;
pub use pose::Pose;
pub use transform::Transform;
