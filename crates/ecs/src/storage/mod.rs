//! One column for each component, resource and relation, and the groups that align them.

mod column;
mod group;
mod source;
mod table;
mod values;

pub(crate) use column::Column;
pub(crate) use group::Groups;
pub(crate) use source::RESOURCE_OWNER;
pub use source::{Component, Source, SourceKind};
pub(crate) use table::Table;
pub(crate) use values::Values;
