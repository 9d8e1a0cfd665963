//! The Roblox host, through its public API.

mod adoption;
mod classes;
mod conformance;
mod files;
mod import;
mod loaded;
mod order;
mod pivots;
mod properties;
mod real_files;
mod saving;
mod support;
