//! Drives the inspector's page on the mock.

mod edits;
mod entities;
mod random;
mod support;
mod systems;
mod timeline;
mod views;
