//! Change tracking, in two stages.
//!
//! Writes go to a column's one [`Journal`], at the same cost however many readers there are. A
//! read empties the journal into the backlog of every other reader, so each keeps its own position.

mod backlog;
mod guard;
mod journal;
mod marks;
mod tracker;
mod unread;

pub(crate) use backlog::{Record, Standing};
pub use guard::Mut;
pub(crate) use journal::Journal;
pub(crate) use tracker::{Subscription, Tracker};
pub use unread::ChangeKind;
pub(crate) use unread::{Unread, UnreadIter};
