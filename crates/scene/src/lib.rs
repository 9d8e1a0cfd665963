//! Scenes as large as a galaxy: files to load them from, an octree, and camera-relative positions.
//!
//! A [`Schema`] loads [`SceneFile`]s into a world. An [`Octree`] follows the world, and marks what a
//! [`Sight`] takes in as [`Visible`]. A [`Viewpoint`] measures [`Position`]s from a camera without
//! losing the metres among the parsecs.

#![forbid(unsafe_code)]

// In layers: a module imports only from those above it.
mod error;
mod fold;
mod magnitude;
mod position;

mod encoding;
mod json;
mod octree;

mod components;
mod file;

mod saved;
mod schema;

mod load;

pub use components::{ArchetypeName, Categories, Color, Extras, Name, SceneRoot, Size};
pub use error::{Location, SceneError, SceneErrorKind, Warning};
pub use file::SceneFile;
pub use json::{Value, ValueError, ValueKind};
pub use load::LoadedScene;
pub use magnitude::AbsoluteMagnitude;
pub use octree::{Cell, Frustum, Located, Luminous, Octree, Seen, Sight, Visible};
pub use position::{GlobalPosition, Position, Viewpoint};
pub use schema::{Archetype, Schema, SchemaError};
