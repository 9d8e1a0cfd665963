//! What a system can ask for.

mod basic;
mod changes;
mod fetch;
mod resource;
mod tuple;

pub use basic::{HierarchyOf, Local};
pub use changes::{ChangedEntities, Changes, Diffs, ResourceChanged};
pub(crate) use fetch::Fetch;
pub use fetch::Param;
pub use resource::{Resource, ResourceMut};
