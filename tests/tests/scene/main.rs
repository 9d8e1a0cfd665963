//! The scene graph, scene files and the octree.

mod support;

mod dialect;
mod loading;
mod octree;
mod poses;
mod propagation;
mod real_files;
mod schema;
mod viewpoint;
