//! Asking a view about its nodes, and about where it differs from a fresh build.

use mirrorset_ecs::Entity;

use super::View;
use crate::binding::NodeRef;
use crate::host::{Host, NodeId};
use crate::stage::{Origin, Presence, RowId};

impl<H: Host> View<H> {
    /// An entity's root node, under the first rule that shows it.
    pub fn node_of(&self, entity: Entity) -> Option<NodeId> {
        self.resolve(NodeRef::root(entity))
    }

    /// The node that a reference names.
    pub fn resolve(&self, reference: NodeRef) -> Option<NodeId> {
        reference.resolve(&self.engine.stage, None)
    }

    /// The entity that a node belongs to. A node whose entity was despawned has none, from the next push on.
    pub fn entity_of(&self, node: NodeId) -> Option<Entity> {
        let stage = &self.engine.stage;
        let row = stage.origin_of(node).map(Origin::row).filter(|&row| !stage.is_orphaned(row))?;
        Some(stage.row(row).entity).filter(|&entity| entity != Entity::DANGLING)
    }

    /// How many nodes the view has in its host.
    pub fn node_count(&self) -> usize {
        self.engine.stage.nodes.len()
    }

    /// Whether the next push has work even if the world does not change, such as a timed exit or a retry.
    pub fn has_pending_work(&self) -> bool {
        self.engine.pending
    }

    /// The entities whose nodes are in an [exit](crate::Rule::exit).
    pub fn exiting(&self) -> impl Iterator<Item = Entity> {
        self.engine.members.iter().flat_map(|members| {
            members.exits.keys().map(|&row| self.engine.stage.row(RowId { block: members.block, row }).entity)
        })
    }

    /// Ends an entity's exit at the next push, and says whether it was in one.
    pub fn release(&mut self, entity: Entity) -> bool {
        let mut released = false;
        for members in &mut self.engine.members {
            let block = &self.engine.stage.blocks[members.block];
            for row in block.rows_of(entity).filter(|&row| block.rows[row as usize].presence == Presence::Exiting) {
                members.drop_row(row);
                released = true;
            }
        }
        self.engine.pending |= released;
        released
    }

    /// The entities that match a rule, but stay unmounted because the host lost their nodes. A
    /// [`Rule::once`](crate::Rule::once) shows as [`Entity::DANGLING`].
    pub fn unmounted(&self) -> impl Iterator<Item = Entity> {
        self.engine.members.iter().flat_map(|members| members.losses.benched.iter().copied())
    }

    /// Mounts an [unmounted](View::unmounted) entity again at the next push, and says whether it was one.
    pub fn remount(&mut self, entity: Entity) -> bool {
        self.engine.pending = true;
        let members = self.engine.members.iter_mut();
        members.fold(false, |any, members| members.remount(&mut self.engine.watchers, entity) | any)
    }

    /// The nodes that the host has moved. Each stays there until the view gives it another parent.
    pub fn reparented(&self) -> impl Iterator<Item = NodeId> {
        self.engine.stage.nodes.adrift.keys().copied()
    }

    /// The nodes that show a user's edit which differs from the world's value. Visits every node.
    pub fn drafts(&self) -> impl Iterator<Item = NodeId> {
        self.nodes().filter(|&(_, origin)| self.draft_keys(origin).next().is_some()).map(|(node, _)| node)
    }

    /// Makes the next push show the world's values in place of a node's drafts.
    pub fn discard_drafts(&mut self, node: NodeId) {
        if let Some(origin) = self.engine.stage.origin_of(node) {
            self.engine.discard_drafts(origin);
        }
    }

    pub(crate) fn nodes(&self) -> impl Iterator<Item = (NodeId, Origin)> {
        let wanted = &self.engine.stage.wanted;
        (0..wanted.len()).filter_map(|spot| Some((wanted.node(spot)?, wanted.origin(spot))))
    }

    pub(crate) fn draft_keys(&self, origin: Origin) -> impl Iterator<Item = &dyn std::fmt::Debug> {
        let bindings = &self.engine.bindings[self.engine.logic(origin).bindings.clone()];
        bindings.iter().filter_map(move |bound| bound.worker.logic.draft(origin.row))
    }
}
