//! Values and lists that follow a world, at the cost of what changed.
//!
//! An [`Input`] names something to read, and so what to depend on. A type that implements [`Derive`] names a value that
//! a [`Formula`] works out from inputs: a total, an index, a sum up a tree. A [`List`] says which entities to show, in
//! what order and groups, and through what window.
//!
//! Neither is ever stale, and there is no call to update them. Views read both; so does any other code, through a
//! [`DerivedReader`] or a [`ListReader`].

#![forbid(unsafe_code)]

// In layers: a module imports only from those above it. The hidden ones are for Mirrorset's own crates, with no promise
// of compatibility.
#[doc(hidden)]
#[expect(missing_debug_implementations, reason = "not part of the API")]
pub mod collections;
mod error;
#[doc(hidden)]
pub mod text;

mod aggregate;
mod entity_set;
mod order;

#[doc(hidden)]
#[expect(missing_debug_implementations, clippy::exhaustive_enums, reason = "not part of the API")]
pub mod graph;
mod input;

mod derived;

mod list;

pub use aggregate::{Aggregate, Common, Max, Min, Rollup, Sum, Summand};
pub use derived::{
    Along, Children, Count, Depth, Derive, Derived, DerivedReader, Formula, Is, Lookup, Referrers, Values,
};
pub use entity_set::EntitySet;
pub use error::LiveError;
pub use input::{In, Input, InputFn, InputFnWith, Link, Res, Via};
pub use list::{
    Absence, Group, Grouped, IntoRowFn, List, ListExtent, ListReader, ListRow, RowFn, RowId, RowPosition, Rows, among,
    given, not_among,
};
pub use order::{Compared, TotalOrder};

/// For Mirrorset's own crates. A module keeps these names out of a user's glob import.
#[doc(hidden)]
pub mod internal {
    pub use crate::derived::{AsKey, Pointer};
    pub use crate::input::{Read, Reading, dependencies_of, reading};
    pub use crate::list::{Edits, ListOwner, Lists, Placed, Rank};
}
