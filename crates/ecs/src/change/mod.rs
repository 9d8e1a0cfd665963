//! Change tracking, in two stages.
//!
//! Writes go to a column's one [`Journal`], at the same cost however many readers there are. A
//! read empties the journal into the backlog of every other reader, so each keeps its own position.

mod backlog;
mod census;
mod guard;
mod journal;
mod log;
mod marks;
mod owners;
mod roster;
mod span;
mod tracker;
mod unread;

pub(crate) use backlog::{Record, Severed, Standing};
pub(crate) use census::Census;
pub use guard::Mut;
pub(crate) use journal::Journal;
pub(crate) use owners::Owners;
pub use span::ChangeKind;
pub(crate) use tracker::{Subscription, Tracker};
pub(crate) use unread::Unread;
