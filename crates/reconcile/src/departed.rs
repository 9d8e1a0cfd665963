//! The entities of nodes that are gone, while a report could still name those nodes.

use std::collections::HashMap;

use mirrorset_ecs::rewind::Timeline;
use mirrorset_ecs::{Entity, World};

use crate::host::{NodeId, PushId};
use crate::stage::Stage;

/// How many to remember for a view that is not being pulled.
const LIMIT: usize = 1 << 20;

struct Departure {
    entity: Entity,
    destroyed_in: PushId,
    /// The timeline in which this entity's id was issued. `None` if that was despawned.
    timeline: Option<Timeline>,
}

#[derive(Default)]
pub(crate) struct Departed(HashMap<NodeId, Departure>);

impl Departed {
    /// Notes the nodes that this push is about to destroy.
    pub(crate) fn remember(&mut self, world: &World, stage: &Stage, push: PushId) {
        if self.0.len() > LIMIT {
            self.0.clear();
        }
        for retired in &stage.nodes.retired {
            // If the host has refused to destroy it before, its row may be another's by now.
            let timeline = (!stage.is_orphaned(retired.origin.row())).then(|| world.timeline_of(retired.entity));
            let new = Departure { entity: retired.entity, destroyed_in: push, timeline };
            self.0.entry(retired.node).or_insert(new).destroyed_in = push;
        }
    }

    /// The host has reported all that it did before applying this push.
    #[inline]
    pub(crate) fn forget_through(&mut self, applied: PushId) {
        if !self.0.is_empty() {
            // Going through a map costs its capacity, which one great clear-out would leave high for good.
            self.0.shrink_to(2 * self.0.len() + 1024);
            self.0.retain(|_, departure| departure.destroyed_in > applied);
        }
    }

    /// A node's entity, and whether its id may have been issued again since.
    pub(crate) fn entity_of(&self, world: &World, node: NodeId) -> Option<(Entity, bool)> {
        self.0
            .get(&node)
            .map(|&Departure { entity, timeline, .. }| (entity, timeline != Some(world.timeline_of(entity))))
    }
}
