//! Writes a checked load into the world. Nothing here can fail.

use mirrorset_ecs::{ChildOf, Entity, World};

use super::graph::{Node, NodeId, ROOT};
use crate::components::{ArchetypeName, Extras, Name, SceneRoot};
use crate::schema::{Carrier, Schema};

/// A node, once it borrows neither the files nor the world.
pub(super) struct Placement {
    existing: Option<Entity>,
    /// `None` if it keeps the parent that it has.
    parent: Option<NodeId>,
}

impl From<Node<'_>> for Placement {
    fn from(Node { existing, asked, parent, .. }: Node<'_>) -> Self {
        Self { existing, parent: parent.filter(|_| existing.is_none() || asked.is_some()) }
    }
}

/// Returns the entity of each node.
pub(super) fn commit(schema: &Schema, world: &mut World, mut staged: World, nodes: &[Placement]) -> Vec<Entity> {
    let entity_of = |(node, placement): (NodeId, &Placement)| match placement.existing {
        Some(entity) => entity,
        None if node == ROOT => world.spawn((SceneRoot, Name::new(SceneRoot::NAME))),
        None => world.spawn(()),
    };
    let entities: Vec<_> = nodes.iter().enumerate().map(entity_of).collect();

    let own = [Carrier::of::<Name>(), Carrier::of::<ArchetypeName>(), Carrier::of::<Extras>()];
    for carrier in own.into_iter().chain(schema.carriers()) {
        (carrier.deliver)(&mut staged, world, &entities);
    }

    let links = nodes.iter().zip(&entities).filter_map(|(node, &child)| Some((child, entities[node.parent?])));
    let hierarchy = world.hierarchy::<ChildOf>();
    let moves: Vec<_> = links.filter(|&(child, parent)| hierarchy.parent(child) != Some(parent)).collect();
    // Old links go first: with them, a new one could close a cycle that the end result lacks.
    for &(child, _) in &moves {
        world.remove_parent::<ChildOf>(child);
    }
    for (child, parent) in moves {
        world.set_parent::<ChildOf>(child, parent).expect("the load was checked for cycles");
    }
    entities
}
