//! Spawning, placing and despawning nodes, and noticing when bevy does.

use std::iter::successors;

use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use mirrorset::reconcile::{Host, HostResult, NodeId, PushId, Sink};

use super::{BevyHost, Record};
use crate::error::NodeError;
use crate::inbox::{ViewNode, note_disturbance};
use crate::kind::NodeKind;

impl Host for BevyHost {
    type Kind = NodeKind;

    fn create(&mut self, node: NodeId, kind: &NodeKind, _: Option<NodeId>) -> HostResult {
        if self.nodes.is_empty() {
            self.observe(note_disturbance);
        }
        let entity = kind.spawn(&mut self.world, ViewNode { node, inbox: self.inbox.clone() });
        self.nodes.insert(node, Record { entity, kind: kind.name(), parent: None, bindings: Vec::new() });
        Ok(())
    }

    fn place(&mut self, node: NodeId, parent: Option<NodeId>, before: Option<NodeId>) -> HostResult {
        let [Some(child), Some(target)] = [Some(node), parent].map(|node| self.living_entity(node)) else {
            return Err(NodeError::Despawned.into());
        };
        let changes_parent = self.parent_of(child) != Some(target);
        let is_above_target = || successors(Some(target), |&entity| self.parent_of(entity)).any(|it| it == child);
        if changes_parent && self.world.entity(child).contains::<Children>() && is_above_target() {
            return Err(NodeError::Cycle.into());
        }
        self.nodes.place(node, parent, before)?;
        self.nodes.try_get_mut(node)?.parent = Some(target);
        if changes_parent {
            self.world.entity_mut(child).insert(ChildOf(target));
        }
        // Bevy puts a new child last.
        if !changes_parent || before.is_some() {
            self.reordered.insert(parent);
        }
        Ok(())
    }

    fn destroy(&mut self, node: NodeId) -> HostResult {
        if let Some(record) = self.nodes.remove(node) {
            let _already_lost = self.world.try_despawn(record.entity);
        }
        Ok(())
    }

    fn poll(&mut self, sink: &mut Sink<'_>) {
        self.settle_hierarchy();
        // Changes go first, so that a handler sees what the user saw.
        for (_, watcher) in &mut self.watchers {
            watcher(&mut self.world, sink);
        }
        self.inbox.reports.drain_into(sink);
    }

    fn begin(&mut self, push: PushId) {
        *self.inbox.applied.lock() = push;
    }

    fn commit(&mut self) -> HostResult {
        self.settle_hierarchy();
        Ok(())
    }
}

impl BevyHost {
    /// Despawns every node, wherever bevy has moved it.
    pub(crate) fn despawn_all(&mut self) {
        for entity in self.living_nodes() {
            let _gone_with_its_parent = self.world.try_despawn(entity);
        }
    }

    /// Asks the world, and so costs the nodes of every view.
    pub(super) fn living_nodes(&self) -> Vec<Entity> {
        let Some(mut nodes) = self.world.try_query::<(Entity, &ViewNode, Has<Disabled>)>() else { return Vec::new() };
        nodes.iter(&self.world).filter_map(|(entity, node, _)| node.id_in(&self.inbox).and(Some(entity))).collect()
    }

    pub(super) fn living_entity(&self, node: Option<NodeId>) -> Option<Entity> {
        node.map_or(Some(self.root), |node| self.entity(node)).filter(|&entity| self.world.get_entity(entity).is_ok())
    }

    fn parent_of(&self, entity: Entity) -> Option<Entity> {
        self.world.get(entity).map(ChildOf::parent)
    }

    fn settle_hierarchy(&mut self) {
        let disturbed = std::mem::take(&mut *self.inbox.disturbed.lock());
        disturbed.into_iter().for_each(|node| self.check_place(node));
        while let Some(parent) = self.reordered.pop_first() {
            self.copy_order(parent);
        }
    }

    /// Reports a node that is not where the view left it.
    fn check_place(&mut self, node: NodeId) {
        let Some(entity) = self.entity(node) else { return };
        let (is_lost, parent) = (self.node(entity).is_none(), self.parent_of(entity));
        let Some(record) = self.nodes.get_mut(node) else { return };
        if is_lost {
            self.inbox.sink().lost(node);
        } else if std::mem::replace(&mut record.parent, parent) != parent {
            self.inbox.sink().reparented(node);
        } else {
            // If it went away and came back, it is now last.
            self.reordered.insert(self.nodes.parent(node));
            return;
        }
        self.nodes.remove_parent(node);
    }

    /// Children that are bevy's own keep their positions.
    fn copy_order(&mut self, parent: Option<NodeId>) {
        let ordered: Vec<Entity> = self.nodes.children(parent).filter_map(|child| self.entity(child)).collect();
        let Some(mut children) = self.living_entity(parent).and_then(|it| self.world.get_mut::<Children>(it)) else {
            return;
        };
        // The risk in the name is that of changing the members, and this only permutes them.
        let children = children.collection_mut_risky();
        if children.len() == ordered.len() {
            *children = ordered;
        } else {
            let own: EntityHashSet = ordered.iter().copied().collect();
            let positions = children.iter_mut().filter(|child| own.contains(*child));
            positions.zip(ordered).for_each(|(position, child)| *position = child);
        }
    }
}
