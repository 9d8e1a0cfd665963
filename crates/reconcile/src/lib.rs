//! Views that keep a host's tree of objects in step with a world, at the cost of what changed.
//!
//! A [`Template`] says what an entity's nodes are, a [`Rule`] says which entities get them, and a
//! [`View`] applies its rules to a [`Host`]. The [`mock`] host runs any view without a screen, and
//! [`testing`] has the tools to check one.

#![forbid(unsafe_code)]

// In layers: a module imports only from those above it.
use mirrorset_live::collections;
mod text;

mod host;
mod outcome;
mod plan;

mod tree;

mod graph;
mod trace;

mod select;
mod sender;

mod bind;
mod commit;

mod pull;

mod engine;

mod api;

pub mod mock;
pub mod remote;
pub mod testing;

pub use api::{
    Appearance, BindingStats, Explanation, NodeOrigin, PropertyOrigin, Reason, Rule, RuleHandle, Template, Trace,
    TracedCall, View,
};
#[cfg(feature = "transform")]
pub use bind::TransformPart;
pub use bind::{Conflict, IntoVerdict, NodeRef, Verdict};
pub use graph::{Exiting, Item, LocalState, Owner};
pub use host::{
    Adopt, Cause, ChildOrder, Data, Description, Event, Get, Host, HostError, HostResult, Inspect, IntoValue, Listen,
    NodeId, NodeMap, NodeTree, Prop, Property, PushId, ReportQueue, Set, Signal, Sink, same,
};
#[doc(inline)]
pub use mirrorset_live::{Count, Input, Link, Res, TotalOrder, Via};
pub use outcome::{Activity, CloseError, Fault, Problem, ViewError};
pub use pull::{Context, Lost};
pub use select::Exit;
