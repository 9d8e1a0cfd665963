//! Rules: which entities a template is mounted for, where, and in what order.

mod declaration;
mod losses;
mod members;
mod nest;
mod policy;
mod ranking;

pub use declaration::Rule;
pub(crate) use members::{Members, Turn};
pub(crate) use nest::Nests;
pub use policy::{Exit, Lost, TotalOrder};
