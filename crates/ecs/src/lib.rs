//! A sparse-set entity component system in which reading what changed costs only what changed.
//!
//! Start at [`World`]. A component is any `Send + Sync + 'static` type. A [`Query`] joins
//! components, a [`ChangeReader`] or [`DiffReader`] follows them, [`Commands`] queue changes for
//! later, and a [`Relation`] links entities into ordered trees.
//!
//! A call takes constant time, amortised, unless its documentation gives another cost.

// In layers: a module imports only from those above it.
#[cfg(feature = "__atomic_file")]
#[doc(hidden)]
pub mod atomic_file;
mod cache;
mod hash;
mod panics;
mod tuples;

mod entity;
pub mod forest;

mod error;
mod relation;
mod rows;

mod change;

mod storage;

mod registry;
mod store;

mod bundle;
mod query;

mod world;

mod commands;
mod reader;
#[doc(hidden)]
pub mod rewind;
pub mod share;

pub mod handle;

pub use bundle::Bundle;
#[doc(hidden)]
pub use cache::prefetch;
pub use change::{ChangeKind, Mut};
pub use commands::{CommandError, Commands, Rejected};
pub use entity::{Entity, ParseEntityError};
pub use error::WorldError;
pub use query::{
    Access, AccessMode, Filtered, Has, Or, Parent, Query, QueryIter, QueryPart, ReadOnlyTerm, Side, SliceTerm, Term,
    With, Without,
};
#[doc(hidden)]
pub use reader::Touched;
pub use reader::{Change, ChangeReader, Diff, DiffReader, SourceReader};
pub use registry::{Registration, Registry, RegistryError};
pub use relation::{ChildOf, Hierarchy, OnDespawn, Relation};
pub use rewind::error::RewindError;
pub use storage::{Component, Source, SourceKind};
pub use world::{World, WorldId};
