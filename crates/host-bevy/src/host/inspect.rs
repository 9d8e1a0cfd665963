use bevy_ecs::prelude::*;
use mirrorset::reconcile::{Description, Inspect, NodeId};

use super::BevyHost;

impl Inspect for BevyHost {
    fn children(&self, parent: Option<NodeId>) -> Vec<NodeId> {
        let children = self.living_entity(parent).and_then(|parent| self.world.get::<Children>(parent));
        children.into_iter().flatten().filter_map(|&child| self.node(child)).collect()
    }

    /// Components need not be `Debug`, so this has only what the node's keys read from its entity.
    fn describe(&self, node: NodeId) -> Option<Description> {
        let record = self.nodes.get(node)?;
        let (entity, bare) = (self.world.get_entity(record.entity).ok()?, Description::new(&record.kind));
        Some(record.bindings.iter().fold(bare, |description, binding| binding.describe(entity, description)))
    }

    fn node_count(&self) -> usize {
        self.living_nodes().len()
    }
}
