//! Turns changes in the world into lists of entities that are due, one for each thing that depends on them.

mod agenda;
mod dependency;
mod due_entities;
mod due_rows;
mod links;
mod watchers;

pub(crate) use agenda::{Agenda, Visit};
pub use dependency::Dependencies;
pub(crate) use dependency::{Filter, Need, Reach};
pub(crate) use due_entities::Watch;
pub(crate) use due_rows::DueRows;
pub(crate) use links::Links;
pub(crate) use watchers::{Tally, WatchId, Watchers, reader_from_now};
