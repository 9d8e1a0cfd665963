//! The mock tree and the test kit.

mod conformance;
mod faulty;
mod finding;
mod fixture;
mod inboxes;
mod node_tree;
mod oracle;
mod physics;
mod recorder;
mod soak;
mod text;
mod tree;
