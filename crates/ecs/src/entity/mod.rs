//! Entity ids, and the bookkeeping that says which are alive.

mod allocator;
mod batch;
mod id;
mod lineage;
mod overflow;
mod pool;
mod records;
#[cfg(feature = "serde")]
mod serde;

pub(crate) use allocator::{Allocator, Keep, Reserves};
pub(crate) use batch::Batch;
pub use id::{Entity, ParseEntityError};
pub(crate) use lineage::Lineage;
pub use lineage::Timeline;
pub(crate) use overflow::BAND_COLUMNS;
pub(crate) use pool::IdPool;
pub(crate) use records::{ColumnBit, Records};
