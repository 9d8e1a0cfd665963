//! What an input says that it reads.

use std::any::{TypeId, type_name};

use mirrorset_ecs::{Access, Entity, ReadOnlyTerm, Source, World};

use super::Declaration;
use super::links::{LinkIndex, new_index};
use crate::collections::{Row, RowSet};

/// Whom a change to one entity's value makes due.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// That entity.
    Own,
    /// Those that reached it through a link.
    Linked,
    Everyone,
}

/// Which changes matter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Notice {
    /// A value's coming and going.
    Presence,
    /// Writes too.
    Writes,
}

/// A query that is used only for which entities match it.
#[derive(Clone, Copy, Debug)]
pub struct Filter {
    pub id: TypeId,
    pub name: &'static str,
    pub access: fn() -> Vec<Access>,
    /// Adds the row of every match.
    pub find_all: fn(&World, &mut RowSet),
    /// Adds those of these rows whose entities match.
    pub find_among: fn(&World, &RowSet, &mut RowSet),
}

impl Filter {
    pub fn of<F: ReadOnlyTerm + 'static>() -> Self {
        Self {
            id: TypeId::of::<F>(),
            name: type_name::<F>(),
            access: Access::of::<F>,
            find_all: find_all::<F>,
            find_among: find_among::<F>,
        }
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
pub enum Need {
    Entity(&'static str),
    /// An item of a keyed list of this type.
    Item(TypeId, &'static str),
    /// State of this type, on the node or one around it.
    State(TypeId, &'static str),
}

/// All that something reads.
#[derive(Clone, Debug, Default)]
pub struct Dependencies {
    pub sources: Vec<(Source, Reach, Notice)>,
    pub derived: Vec<(Declaration, Reach)>,
    pub needs: Vec<Need>,
    /// The needs of inputs that are optional.
    pub wishes: Vec<Need>,
    /// Set if it reaches other entities or nodes.
    pub(super) link_index: Option<fn() -> Box<dyn LinkIndex>>,
    /// It names other nodes.
    pub nodes: bool,
    /// It reads whether its instance is exiting, and so runs during an exit.
    pub exit: bool,
    /// The same for an instance that is hidden and kept.
    pub pause: bool,
}

impl Reach {
    /// `linked` says that the entity read is another than the one that is then due.
    pub fn of(linked: bool) -> Self {
        if linked { Self::Linked } else { Self::Own }
    }
}

impl Dependencies {
    /// Must be said by whatever adds to [`Scope::reached`](super::Scope::reached).
    pub fn follow_links(&mut self) {
        self.link_index = Some(new_index);
    }

    /// The same, for a binding that names other nodes.
    pub fn with_nodes(mut self) -> Self {
        self.nodes = true;
        self.follow_links();
        self
    }

    pub fn add(&mut self, source: Source, reach: Reach, notice: Notice) {
        match self.sources.iter_mut().find(|(known, known_reach, _)| (*known, *known_reach) == (source, reach)) {
            Some((.., known)) => *known = notice.max(*known),
            None => self.sources.push((source, reach, notice)),
        }
    }

    pub fn add_state<T: 'static>(&mut self) {
        self.needs.push(Need::State(TypeId::of::<T>(), type_name::<T>()));
        self.follow_links();
    }

    pub fn add_filter(&mut self, filter: Filter) {
        (filter.access)().into_iter().for_each(|access| self.add(access.source, Reach::Own, Notice::Presence));
    }

    /// Adds all that another reads.
    pub fn extend(&mut self, other: &Self) {
        other.sources.iter().for_each(|&(source, reach, notice)| self.add(source, reach, notice));
        self.derived.extend(&other.derived);
        self.needs.extend(&other.needs);
        self.wishes.extend(&other.wishes);
        self.link_index = self.link_index.or(other.link_index);
        self.exit |= other.exit;
    }
}
