//! From a plain function to something that a schedule can place and run.

mod body;
mod builder;
mod function;
mod gate;
mod label;
mod stored;

pub(crate) use body::{Body, SharedBody, Storage};
pub(crate) use builder::Placement;
pub use builder::{IntoSystem, System};
pub use function::{Condition, SystemFn};
pub(crate) use gate::{Gate, Occasion, SetTurn, Trigger};
pub use label::Label;
pub(crate) use label::find_by_name;
pub use stored::Stored;
