//! The bevy host, in apps without a window.

mod conformance;
mod events;
mod hierarchy;
mod keys;
mod mirrors;
mod prelude;
mod support;
mod surface;
mod two_way;
mod views;
