//! The Roblox host, through its public API.

mod conformance;
mod files;
mod import;
mod loaded;
mod order;
mod properties;
mod real_files;
mod support;
