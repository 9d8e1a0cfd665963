//! What a system can ask for.

mod basic;
mod bundle;
mod changes;
mod derived;
mod events;
mod fetch;
mod keyed;
mod resource;
mod timers;
mod tuple;
mod turns;

pub use basic::{HierarchyOf, Local};
pub use bundle::{ParamBundle, ParamItem};
pub use changes::{ChangedEntities, Changes, Diffs, ResourceChanged};
pub use derived::DerivedValues;
pub use events::{EventReader, EventWriter};
pub use fetch::Param;
pub(crate) use fetch::{Fetch, Hook};
pub use keyed::Keyed;
pub use resource::{Resource, ResourceMut};
pub use timers::Timers;
pub use turns::Turns;
