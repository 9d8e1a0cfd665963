//! The scene graph, scene files and the octree.

mod support;

mod datasets;
mod dialect;
mod gaia_sky;
mod loading;
mod mounting;
mod octree;
mod poses;
mod propagation;
mod real_files;
mod saving;
mod schema;
mod slips;
mod viewpoint;
mod world_space;
