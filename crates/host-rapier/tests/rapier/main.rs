//! The rapier host, through real views.

mod bodies;
mod colliders;
mod collisions;
mod conformance;
mod disabled;
mod example;
mod history;
mod joints;
mod rays;
mod refusals;
mod rig;
mod sleep;
mod steps;

#[path = "../../examples/physics/scene.rs"]
mod scene;
#[path = "../../examples/physics/views.rs"]
mod views;
