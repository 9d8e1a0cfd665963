//! Views that keep a host's tree of objects in step with a world, at the cost of what changed.
//!
//! A [`Template`] says what an entity's nodes are, a [`Rule`] says which entities get them, and a
//! [`View`] applies its rules to a [`Host`]. The [`mock`] host runs any view without a screen, and
//! [`testing`] has the tools to check one.

#![forbid(unsafe_code)]

// In layers: a module imports only from those above it.
mod ahead;
mod per_row;
mod row_set;
mod sort;
mod text;

mod host;

mod outcome;

mod courier;

mod stage;

mod departed;

mod context;
mod watch;

mod input;

mod binding;

mod shape;

mod template;

mod rule;

mod view;

pub mod mock;
pub mod remote;
pub mod testing;

#[cfg(feature = "transform")]
pub use binding::TransformPart;
pub use binding::{Conflict, IntoVerdict, NodeRef, Verdict};
pub use context::Context;
pub use host::{
    Cause, ChildOrder, Data, Description, Event, Get, Host, HostError, HostResult, Inspect, IntoValue, Listen, NodeId,
    NodeMap, NodeTree, Prop, Property, PushId, ReportQueue, Set, Signal, Sink, same,
};
pub use input::{Count, Exiting, Input, Item, Link, Res, Via};
pub use outcome::{Activity, CloseError, Fault, Problem, ViewError};
pub use rule::{Exit, Lost, Rule, TotalOrder};
pub use template::Template;
pub use view::View;
