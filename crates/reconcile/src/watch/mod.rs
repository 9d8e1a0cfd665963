//! Turns changes in the world into lists of entities that are due, one for each thing that depends on them.

mod dependency;
mod due;
mod links;
mod watchers;

pub use dependency::Dependencies;
pub(crate) use dependency::{Filter, Reach};
pub(crate) use due::{Agenda, DueRows, Visit};
pub(crate) use links::Links;
pub(crate) use watchers::{Tally, Watch, WatchId, Watchers, reader_from_now};
