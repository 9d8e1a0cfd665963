//! Collision events.
//!
//! Rapier ends a removed collider's collisions at its next step, which may be frames away, when the
//! view has forgotten whose it was. So the host keeps who touches whom, and ends them at once.

use mirrorset_reconcile::{HostResult, Listen, NodeId};
use rapier3d::prelude::CollisionEvent;

use super::RapierHost;
use crate::error::PhysicsError;
use crate::objects::Phase;
use crate::vocabulary::{Collision, CollisionEnded, CollisionStarted, Object};

impl RapierHost {
    pub(super) fn note_collision(&mut self, event: CollisionEvent) {
        let phase = if event.started() { Phase::Started } else { Phase::Ended };
        if let Some((a, b)) = self.node_of_collider(event.collider1()).zip(self.node_of_collider(event.collider2())) {
            self.tell(phase, a, b);
            self.tell(phase, b, a);
        }
    }

    pub(super) fn end_collisions(&mut self, node: NodeId) {
        while let Some(&other) = self.tree.collider(node).ok().and_then(|collider| collider.touching.last()) {
            self.tell(Phase::Ended, node, other);
            self.tell(Phase::Ended, other, node);
        }
    }

    /// The collider if it listens, or else its body if that does.
    pub(super) fn listener(&self, phase: Phase, collider: NodeId, body: Option<NodeId>) -> Option<NodeId> {
        let listens = |&node: &NodeId| self.tree.node(node).is_ok_and(|node| node.listens[phase as usize]);
        std::iter::once(collider).chain(body).find(listens)
    }

    /// Tells one side, unless it knows already.
    fn tell(&mut self, phase: Phase, node: NodeId, other: NodeId) {
        let Ok(collider) = self.tree.collider_mut(node) else { return };
        let is_news = match phase {
            Phase::Started => collider.touching.insert(other),
            Phase::Ended => collider.touching.swap_remove(&other),
        };
        let body = collider.attachment.and_then(|attachment| attachment.body);
        let Some(listener) = self.listener(phase, node, body).filter(|_| is_news) else { return };
        let (mut sink, collision) = (self.reports.sink(self.push), Collision::new(node, other));
        match phase {
            Phase::Started => sink.event(listener, &CollisionStarted, &collision),
            Phase::Ended => sink.event(listener, &CollisionEnded, &collision),
        }
    }

    fn listen_for(&mut self, phase: Phase, node: NodeId) -> HostResult {
        let listener = self.tree.node_mut(node)?;
        if let found @ (Object::Group | Object::Joint) = listener.kind() {
            return Err(PhysicsError::WrongKind { expected: Object::Collider, found }.into());
        }
        listener.listens[phase as usize] = true;
        self.edited.extend(self.tree.colliders_within(node));
        Ok(())
    }
}

impl Listen<CollisionStarted> for RapierHost {
    fn listen(&mut self, node: NodeId, _: &CollisionStarted) -> HostResult {
        self.listen_for(Phase::Started, node)
    }
}

impl Listen<CollisionEnded> for RapierHost {
    fn listen(&mut self, node: NodeId, _: &CollisionEnded) -> HostResult {
        self.listen_for(Phase::Ended, node)
    }
}
