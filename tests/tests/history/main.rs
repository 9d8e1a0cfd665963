//! Snapshots, checkpoints, undo, saved worlds and deltas.

mod edits;
mod fixture;

mod bad_files;
mod checkpoints;
mod deltas;
mod host_movement;
mod neighbours;
mod properties;
mod saved;
mod snapshots;
mod undo;
mod values;
mod views;
