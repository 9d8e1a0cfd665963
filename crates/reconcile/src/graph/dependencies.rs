//! What an input says that it reads.

use std::any::TypeId;

use mirrorset_ecs::{Access, Entity, ReadOnlyTerm, Source, World};

use super::links::{LinkIndex, new_index};
use crate::collections::{Row, RowSet};

/// Whom a change to one entity's value makes due.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reach {
    /// That entity.
    Own,
    /// Those that reached it through a link.
    Linked,
    Everyone,
}

/// Which changes matter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Notice {
    /// A value's coming and going.
    Presence,
    /// Writes too.
    Writes,
}

/// A query that is used only for which entities match it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Filter {
    pub(crate) id: TypeId,
    pub(crate) access: fn() -> Vec<Access>,
    /// Adds the row of every match.
    pub(crate) find_all: fn(&World, &mut RowSet),
    /// Adds those of these rows whose entities match.
    pub(crate) find_among: fn(&World, &RowSet, &mut RowSet),
}

impl Filter {
    pub(crate) fn of<F: ReadOnlyTerm + 'static>() -> Self {
        Self { id: TypeId::of::<F>(), access: Access::of::<F>, find_all: find_all::<F>, find_among: find_among::<F> }
    }
}

fn find_all<F: ReadOnlyTerm>(world: &World, matches: &mut RowSet) {
    let mut matches = matches.filler();
    world.query::<(Entity, F)>().for_each(|(entity, _)| matches.insert(Row::of(entity)));
}

fn find_among<F: ReadOnlyTerm>(world: &World, rows: &RowSet, matches: &mut RowSet) {
    let query = world.query::<F>();
    matches.extend(rows.iter().filter(|row| world.entity_at(row.0).is_some_and(|entity| query.get(entity).is_some())));
}

/// What an input cannot do without, and its type's name.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Need {
    Entity(&'static str),
    /// An item of a keyed list of this type.
    Item(TypeId, &'static str),
}

/// All that something reads.
#[derive(Clone, Debug, Default)]
pub struct Dependencies {
    pub(crate) sources: Vec<(Source, Reach, Notice)>,
    pub(crate) counts: Vec<Filter>,
    pub(crate) needs: Vec<Need>,
    /// Set if it reaches other entities or nodes.
    pub(super) link_index: Option<fn() -> Box<dyn LinkIndex>>,
    /// It names other nodes.
    pub(crate) nodes: bool,
    /// It reads whether its instance is exiting, and so runs during an exit.
    pub(crate) exit: bool,
}

impl Dependencies {
    /// Must be said by whatever adds to [`Scope::reached`](super::Scope::reached).
    pub(crate) fn follow_links(&mut self) {
        self.link_index = Some(new_index);
    }

    /// The same, for a binding that names other nodes.
    pub(crate) fn with_nodes(mut self) -> Self {
        self.nodes = true;
        self.follow_links();
        self
    }

    pub(crate) fn add(&mut self, source: Source, reach: Reach, notice: Notice) {
        match self.sources.iter_mut().find(|(known, known_reach, _)| (*known, *known_reach) == (source, reach)) {
            Some((.., known)) => *known = notice.max(*known),
            None => self.sources.push((source, reach, notice)),
        }
    }

    pub(crate) fn add_filter(&mut self, filter: Filter) {
        (filter.access)().into_iter().for_each(|access| self.add(access.source, Reach::Own, Notice::Presence));
    }
}
