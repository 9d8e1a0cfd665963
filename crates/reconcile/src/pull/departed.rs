//! The entities of nodes that are gone, while a report could still name those nodes.

use std::cell::OnceCell;

use mirrorset_ecs::rewind::Timeline;
use mirrorset_ecs::{Entity, World};

use crate::collections::{Map, Scratch};
use crate::host::{NodeId, PushId};
use crate::tree::{Flag, Tree};

/// How many instances to remember for a view that is not being pulled.
const LIMIT: usize = 1 << 20;

/// Nodes of one instance, whose ids follow each other.
struct Departure {
    first: NodeId,
    count: u32,
    entity: Entity,
    destroyed_in: PushId,
    /// The timeline in which the entity's id was issued. `None` if the entity is known to have been despawned.
    timeline: Option<Timeline>,
}

#[derive(Default)]
pub(crate) struct Departed {
    /// Oldest first.
    log: Vec<Departure>,
    /// Positions in the log. Few payloads name a node that is gone, so it is made only when one does.
    index: OnceCell<Map<NodeId, usize>>,
}

impl Departed {
    /// Notes the nodes that this push is about to destroy.
    pub(super) fn remember(&mut self, world: &World, tree: &Tree, push: PushId) {
        if self.log.len() > LIMIT {
            self.log.release();
        }
        self.index.take();
        self.log.extend(tree.work.retired.iter().filter_map(|retired| {
            let record = &tree[retired.top.instance];
            let entity = record.entity?;
            let timeline = (!record.is(Flag::Orphaned)).then(|| world.timeline_of(entity));
            Some(Departure { first: retired.node, count: retired.count.max(1), entity, destroyed_in: push, timeline })
        }));
    }

    /// The host has reported all that it did before applying this push.
    #[inline]
    pub(super) fn forget_through(&mut self, applied: PushId) {
        if self.log.first().is_some_and(|oldest| oldest.destroyed_in <= applied) {
            self.index.take();
            self.log.retain(|departure| departure.destroyed_in > applied);
            if self.log.is_empty() {
                self.log.release();
            }
        }
    }

    /// A node's entity, and whether its id may have been issued again since.
    pub(super) fn entity_of(&self, world: &World, node: NodeId) -> Option<(Entity, bool)> {
        let index = self.index.get_or_init(|| {
            // A node that the host refused to destroy is there several times, and the first counts.
            let departures = self.log.iter().enumerate().rev();
            departures.flat_map(|(at, it)| (0..it.count).map(move |part| (it.first.offset(part), at))).collect()
        });
        let Departure { entity, timeline, .. } = self.log[*index.get(&node)?];
        Some((entity, timeline != Some(world.timeline_of(entity))))
    }
}
