//! What a system can ask for.

mod basic;
mod changes;
mod fetch;
mod resource;
mod tuple;

pub use basic::{Links, Local};
pub use changes::{ChangedEntities, Changes, Diffs, ResChanged};
pub(crate) use fetch::Fetch;
pub use fetch::Param;
pub use resource::{Res, ResMut};
