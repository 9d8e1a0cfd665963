//! Puts systems in order, works out which may overlap, and runs them.

mod graph;
mod wrap;

mod entry;
mod executor;
mod sets;
mod transition;

mod order;
mod plan;

pub(crate) use entry::Entry;
pub use executor::Executor;
pub(crate) use plan::{Plan, Runner};
pub(crate) use transition::StateMachine;
pub use wrap::SystemRun;
pub(crate) use wrap::Wrapper;
