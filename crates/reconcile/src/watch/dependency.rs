use std::any::TypeId;

use mirrorset_ecs::{Access, Entity, ReadOnlyTerm, Source, World};

use super::links::{LinkIndex, new_index};

/// Whose change makes whom due.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reach {
    /// An entity's value coming or going makes it due.
    Presence,
    /// Any change to an entity's value makes it due.
    Own,
    /// A change makes due the entities that reached this one through a link.
    Linked,
    /// A change makes every entity due.
    Global,
}

/// A query that is used only for which entities match it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Filter {
    pub(crate) id: TypeId,
    pub(crate) access: fn() -> Vec<Access>,
    /// Appends every match.
    pub(crate) collect: fn(&World, &mut Vec<Entity>),
    /// Appends whether each entity matches.
    pub(crate) test: fn(&World, &[Entity], &mut Vec<bool>),
}

impl Filter {
    pub(crate) fn of<F: ReadOnlyTerm + 'static>() -> Self {
        Self {
            id: TypeId::of::<F>(),
            access: Access::of::<F>,
            collect: |world, matches| world.query::<(Entity, F)>().for_each(|(entity, _)| matches.push(entity)),
            test: |world, entities, matches| {
                let query = world.query::<F>();
                matches.extend(entities.iter().map(|&entity| query.get(entity).is_some()));
            },
        }
    }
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
    pub(crate) sources: Vec<(Source, Reach)>,
    pub(crate) counts: Vec<Filter>,
    pub(crate) needs: Vec<Need>,
    /// Set if it reaches other entities.
    pub(super) link_index: Option<fn() -> Box<dyn LinkIndex>>,
    /// It reads which nodes the entities that it links to have.
    pub(crate) nodes: bool,
    /// It reads whether its row is exiting, and so runs during an exit.
    pub(crate) exit: bool,
}

impl Dependencies {
    /// Must be said by whatever puts entities in [`Scope::visited`](crate::input::Scope::visited).
    pub(crate) fn follow_links(&mut self) {
        self.link_index = Some(new_index);
    }

    /// The same, for a binding that also reads which nodes other entities have.
    pub(crate) fn with_nodes(mut self) -> Self {
        self.nodes = true;
        self.follow_links();
        self
    }

    pub(crate) fn add(&mut self, source: Source, reach: Reach) {
        if !self.sources.contains(&(source, reach)) {
            self.sources.push((source, reach));
        }
    }

    pub(crate) fn add_filter(&mut self, filter: Filter) {
        (filter.access)().into_iter().for_each(|access| self.add(access.source, Reach::Presence));
    }
}
