//! Queries: which entities match a tuple of terms, and what each yields.

mod access;
mod component;
mod filter;
mod handle;
mod iter;
mod partition;
mod plan;
mod split;
mod term;
mod tuple;

pub(crate) use access::check_terms;
pub use access::{Access, AccessMode};
pub use filter::{Filtered, Has, Or, Parent, With, Without};
pub use handle::Query;
pub use iter::QueryIter;
pub use partition::Side;
pub use split::QueryPart;
pub use term::{ReadOnlyTerm, SliceTerm, Term};
