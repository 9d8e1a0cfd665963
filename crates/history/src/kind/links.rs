use std::collections::HashMap;

use mirrorset_ecs::{Entity, Hierarchy, Relation, Source, World, WorldError};
use serde::{Deserialize, Serialize};

/// A parent and its children, in order.
pub(crate) type Family = (Entity, Vec<Entity>);

/// Where a child stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Place {
    pub(crate) parent: Entity,
    /// The sibling after it.
    pub(crate) before: Option<Entity>,
}

/// A child and the place it is to have: `None` for a root.
pub(crate) type Move = (Entity, Option<Place>);

/// The way to one relation of a world.
#[derive(Clone, Copy)]
pub(crate) struct Links {
    pub(crate) source: Source,
    pub(crate) hierarchy: fn(&World) -> Hierarchy<'_>,
    pub(crate) set_parent: fn(&mut World, Entity, Entity) -> Result<(), WorldError>,
    insert_before: fn(&mut World, Entity, Entity) -> Result<(), WorldError>,
    pub(crate) remove_parent: fn(&mut World, Entity) -> Option<Entity>,
}

impl Links {
    pub(crate) fn of<R: Relation>() -> Self {
        Self {
            source: Source::relation::<R>(),
            hierarchy: World::hierarchy::<R>,
            set_parent: World::set_parent::<R>,
            insert_before: World::insert_before::<R>,
            remove_parent: World::remove_parent::<R>,
        }
    }

    pub(crate) fn place_of(self, world: &World, child: Entity) -> Option<Place> {
        let hierarchy = (self.hierarchy)(world);
        Some(Place { parent: hierarchy.parent(child)?, before: hierarchy.next_sibling(child) })
    }

    /// The families of these parents, with the children that `include` accepts.
    pub(crate) fn families(
        self,
        world: &World,
        parents: impl Iterator<Item = Entity>,
        include: impl Fn(&Entity) -> bool,
    ) -> Vec<Family> {
        let hierarchy = (self.hierarchy)(world);
        let family = |parent| (parent, hierarchy.children(parent).filter(&include).collect::<Vec<_>>());
        parents.map(family).filter(|(_, children)| !children.is_empty()).collect()
    }

    /// Makes all the moves as if at once. Children that are not named keep their order.
    pub(crate) fn apply(self, world: &mut World, moves: &[Move]) {
        // With every mover unlinked first, no state on the way has a cycle that the result lacks.
        for &(child, _) in moves {
            (self.remove_parent)(world, child);
        }
        let mut waiting: HashMap<_, _> = moves.iter().filter_map(|&(child, place)| Some((child, place?))).collect();
        let mut run = Vec::new();
        for &(first, _) in moves {
            // A child can only go before a sibling that is in place, so a run is placed from its end.
            let mut next = Some(first);
            while let Some((child, place)) = next.and_then(|child| waiting.remove_entry(&child)) {
                run.push((child, place));
                next = place.before;
            }
            run.drain(..).rev().for_each(|(child, place)| self.place(world, child, place));
        }
    }

    /// Changes that history never saw can spoil a place. Without its sibling a child goes last, and
    /// without its parent, or with a cycle, it stays as it is.
    pub(crate) fn place(self, world: &mut World, child: Entity, Place { parent, before }: Place) {
        let sibling = before.filter(|&sibling| (self.hierarchy)(world).parent(sibling) == Some(parent));
        let _refused = match sibling {
            Some(sibling) => (self.insert_before)(world, child, sibling),
            None => (self.set_parent)(world, child, parent),
        };
    }
}
