//! What a host implements, and what it tells a view.

mod batch;
mod compare;
mod error;
mod inspect;
mod key;
mod map;
mod node;
mod report;
mod traits;
mod tree;
mod value;

pub(crate) use batch::{Provenance, ValueBatch, ValueSlot};
pub(crate) use compare::is_unchanged;
pub use error::{HostError, HostResult};
pub(crate) use inspect::{Described, exact};
pub use inspect::{Description, Inspect};
pub(crate) use key::AnyData;
pub use key::{Data, Event, Prop, Property, Signal, same};
pub use map::NodeMap;
pub use node::{NodeId, PushId};
pub(crate) use report::{News, Receiver};
pub use report::{ReportQueue, Sink};
pub use traits::{Adopt, Cause, ChildOrder, Get, Host, Listen, Set};
pub use tree::NodeTree;
pub use value::IntoValue;
