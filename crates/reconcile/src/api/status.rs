//! Asking a view about its nodes, and about where it differs from a fresh build.

use std::any::TypeId;

use mirrorset_ecs::Entity;

use super::View;
use crate::bind::NodeRef;
use crate::host::{Host, NodeId};
use crate::plan::Role;
use crate::tree::{Life, unshared};

impl<H: Host> View<H> {
    /// An entity's root node, under the first rule that shows it.
    pub fn node_of(&self, entity: Entity) -> Option<NodeId> {
        self.resolve(NodeRef::root(entity))
    }

    /// An entity's root node under each rule that shows it, and in each live list that does.
    pub fn nodes_of(&self, entity: Entity) -> impl Iterator<Item = NodeId> {
        let tree = &self.engine.tree;
        let plans = tree.order.iter().filter(|&&plan| matches!(tree[plan].plan.role, Role::Rule | Role::Row));
        let instances = plans.flat_map(move |&plan| tree.instances_for(plan, entity));
        instances
            .filter(|&instance| tree[instance].life == Life::Live)
            .filter_map(|instance| tree.node(instance.root()))
    }

    /// The nearest [local state](crate::Template::local) of the type `T`, at or around a node.
    pub fn local<T: 'static>(&self, node: NodeId) -> Option<&T> {
        self.engine.tree.local(self.engine.tree.locate(node)?)
    }

    /// The same state, for editing. The next push shows the change.
    pub fn local_mut<T: Clone + 'static>(&mut self, node: NodeId) -> Option<&mut T> {
        let state = self.engine.tree.find_state(self.engine.tree.locate(node)?, TypeId::of::<T>())?;
        self.engine.graph.observe_state(state);
        self.engine.has_work = true;
        Some(unshared(self.engine.tree.state_mut(state)))
    }

    /// The node that a reference names.
    pub fn resolve(&self, reference: NodeRef) -> Option<NodeId> {
        reference.resolve(&self.engine.tree, None)
    }

    /// The entity that a node belongs to. A node whose entity was despawned has none, from the next push on.
    pub fn entity_of(&self, node: NodeId) -> Option<Entity> {
        let tree = &self.engine.tree;
        tree[tree.locate(node)?.instance].living_entity()
    }

    /// How many nodes the view has in its host.
    pub fn node_count(&self) -> usize {
        self.engine.tree.node_count
    }

    /// Whether the next frame has work even if the world does not change, such as a timed exit, a retry or a hook.
    pub fn has_pending_work(&self) -> bool {
        self.engine.has_work || self.engine.inbox.hooks.has_calls()
    }

    /// The entities whose nodes are in an [exit](crate::Rule::exit).
    pub fn exiting(&self) -> impl Iterator<Item = Entity> {
        self.engine.selection.rules.values().flat_map(|members| members.exits.entities()).map(or_dangling)
    }

    /// Ends an entity's exit at the next push, and says whether it was in one.
    pub fn release(&mut self, entity: Entity) -> bool {
        let rules = self.engine.selection.rules.values();
        let mut exits = rules.flat_map(|members| members.exits.of(unless_dangling(entity))).peekable();
        let is_exiting = exits.peek().is_some();
        self.engine.tree.work.dropped.extend(exits);
        self.engine.has_work |= is_exiting;
        is_exiting
    }

    /// The entities that match a rule, but stay unmounted because the host lost their nodes. A
    /// [`Rule::once`](crate::Rule::once) shows as [`Entity::DANGLING`].
    pub fn unmounted(&self) -> impl Iterator<Item = Entity> {
        self.engine.selection.rules.values().flat_map(|members| members.losses.unmounted()).map(or_dangling)
    }

    /// Mounts an [unmounted](View::unmounted) entity again at the next push, and says whether it was one.
    pub fn remount(&mut self, entity: Entity) -> bool {
        let (entity, mut was_unmounted) = (unless_dangling(entity), false);
        for members in self.engine.selection.rules.values_mut() {
            if members.losses.forget(entity) {
                members.recheck(&mut self.engine.graph, entity);
                was_unmounted = true;
            }
        }
        self.engine.has_work |= was_unmounted;
        was_unmounted
    }

    /// The nodes that the host has moved. Each stays where it was put until the view gives it another parent, replaces
    /// it or its parent, changes its order among its siblings, or needs it back to place a node below it.
    ///
    /// If the view destroys the node that the host put it under, it is lost with that one.
    pub fn reparented(&self) -> impl Iterator<Item = NodeId> {
        self.engine.tree.displaced.iter().copied()
    }

    /// The nodes that show a user's edit which differs from the world's value. Visits every node.
    pub fn drafts(&self) -> impl Iterator<Item = NodeId> {
        let has_draft = |at| self.engine.bindings.drafts(at).next().is_some();
        self.engine.tree.nodes().filter(move |&(_, at)| has_draft(at)).map(|(node, _)| node)
    }

    /// Makes the next push show the world's values in place of a node's drafts.
    pub fn discard_drafts(&mut self, node: NodeId) {
        if let Some(at) = self.engine.tree.locate(node) {
            self.engine.has_work |= self.engine.bindings.discard_drafts(&mut self.engine.graph, at);
        }
    }
}

/// A rule that is mounted once has no entity, which the public calls write as the dangling id.
fn or_dangling(entity: Option<Entity>) -> Entity {
    entity.unwrap_or(Entity::DANGLING)
}

fn unless_dangling(entity: Entity) -> Option<Entity> {
    (entity != Entity::DANGLING).then_some(entity)
}
