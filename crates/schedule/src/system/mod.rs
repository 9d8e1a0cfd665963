//! From a plain function to something that a schedule can place and run.

mod body;
mod builder;
mod function;
mod label;

pub(crate) use body::{Body, SharedBody};
pub(crate) use builder::{Gate, Placement};
pub use builder::{IntoSystem, System};
pub use function::{Condition, SystemFn};
pub use label::Label;
pub(crate) use label::find_by_name;
