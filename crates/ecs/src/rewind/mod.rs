//! What snapshots, undo and saved worlds need of a world: its ids and the order of its rows.
//!
//! This is for Mirrorset's own crates, and may change in any release. Programs use it through
//! `mirrorset-history`, which adds the values and the links.
//!
//! A *restore* ([`Outline::restore`], [`Trail::rewind`]) takes ids back, so that a replay gets the
//! same ones. Readers see a reissued id as a removal and an addition. An [`IdKeeper`] takes none back:
//! it keeps slots vacant, so that their entities can return.

pub(crate) mod error;
mod keeper;
mod order;
mod outline;
mod overwrite;
mod population;
mod restored;
mod shadow;
mod trail;

pub use keeper::IdKeeper;
pub use outline::Outline;
pub use restored::Restored;
pub use shadow::Report;
pub use trail::Trail;

pub use crate::entity::Timeline;
