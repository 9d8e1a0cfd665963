//! Entity ids, and the bookkeeping that says which are alive.

mod allocator;
mod id;
mod pool;
mod records;

pub(crate) use allocator::Allocator;
pub use id::Entity;
pub(crate) use pool::IdPool;
pub(crate) use records::Records;
