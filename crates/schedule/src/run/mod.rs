//! Puts systems in order, works out which may overlap, and runs them.

mod graph;

mod entry;
mod executor;
mod order;

mod plan;

pub(crate) use entry::Entry;
pub use executor::Executor;
pub(crate) use plan::Plan;
