//! Makes, moves and removes rapier's objects.

use mirrorset_reconcile::{ChildOrder, Host, HostResult, NodeId, PushId, Sink};
use rapier3d::prelude::{ColliderBuilder, RigidBodyBuilder, RigidBodyHandle};

use super::RapierHost;
use crate::error::{PhysicsError, Result};
use crate::objects::{Attachment, Body, Collider, Joint, Phase, State};
use crate::vocabulary::Object;

impl Host for RapierHost {
    type Kind = Object;

    fn create(&mut self, node: NodeId, kind: &Object, parent: Option<NodeId>) -> HostResult {
        self.tree.add(node, parent, || match kind {
            Object::Group => State::Group,
            Object::Body => {
                let handle = self.physics.insert_body(RigidBodyBuilder::dynamic());
                self.body_nodes.insert(handle.0, Some(node));
                self.unsettled.insert(node);
                State::Body(Body { handle, ..Body::default() })
            }
            Object::Collider => State::Collider(Collider::default()),
            Object::Joint => State::Joint(Joint::default()),
        })?;
        // Rapier's results depend on the order of insertion, which is thus the order of creation.
        if matches!(kind, Object::Collider | Object::Joint) {
            self.edited.insert(node);
        }
        Ok(())
    }

    fn place(&mut self, node: NodeId, parent: Option<NodeId>, _before: Option<NodeId>) -> HostResult {
        if self.tree.place(node, parent)? && self.tree.body(node).is_err() {
            self.edited.extend(self.tree.colliders_within(node));
        }
        Ok(())
    }

    fn destroy(&mut self, node: NodeId) -> HostResult {
        match self.tree.node(node)?.kind() {
            Object::Group => {}
            Object::Body => self.remove_body(node)?,
            Object::Collider => self.remove_collider(node)?,
            Object::Joint => self.remove_joint(node).and(self.release_ends(node))?,
        }
        self.tree.remove(node);
        Ok(())
    }

    fn poll(&mut self, sink: &mut Sink<'_>) {
        // Poses come first, so that a collision's handler sees where things are.
        self.report_movement(sink);
        self.reports.drain_into(sink);
    }

    fn child_order(&self) -> ChildOrder {
        ChildOrder::Unordered
    }

    fn begin(&mut self, push: PushId) {
        self.push = push;
    }

    fn commit(&mut self) -> HostResult {
        for node in std::mem::take(&mut self.edited) {
            let outcome = match self.tree.node(node).map(|node| node.kind()) {
                Ok(Object::Collider) => self.update_collider(node),
                Ok(Object::Joint) => self.update_joint(node),
                _ => Ok(()),
            };
            if let Err(error) = outcome {
                self.fail(node, error);
            }
        }
        self.update_sleep();
        Ok(())
    }
}

impl RapierHost {
    pub(super) fn fail(&self, node: NodeId, error: PhysicsError) {
        self.reports.sink(self.push).failed(Some(node), error.into());
    }

    pub(super) fn is_disabled(&self, body: Option<NodeId>) -> bool {
        body.is_some_and(|body| self.tree.body(body).is_ok_and(|body| body.is_disabled))
    }

    /// Makes a joint's bodies forget it.
    pub(super) fn release_ends(&mut self, joint: NodeId) -> Result {
        for end in self.tree.joint(joint)?.bodies.into_iter().flatten() {
            if let Ok(body) = self.tree.body_mut(end) {
                body.joints.swap_remove(&joint);
                self.unsettled.insert(end);
            }
        }
        Ok(())
    }

    fn remove_body(&mut self, node: NodeId) -> Result {
        let handle = self.tree.body(node)?.handle;
        // Any colliders left have moved out in this push, and join their new bodies when it ends.
        for collider in self.physics.bodies[handle].colliders().to_vec() {
            self.node_of_collider(collider).map_or(Ok(()), |collider| self.remove_collider(collider))?;
        }
        self.physics.remove_body(handle);
        self.body_nodes.remove(handle.0, None);
        self.travelling.swap_remove(&node);
        Ok(())
    }

    fn update_collider(&mut self, node: NodeId) -> Result {
        let (body, collider) = (self.tree.body_above(node), self.tree.collider(node)?);
        if self.is_disabled(body) {
            return self.remove_collider(node);
        }
        if collider.attachment.is_some_and(|attachment| attachment.body != body || collider.shape.is_none()) {
            self.remove_collider(node)?;
        }
        let is_heard = [Phase::Started, Phase::Ended].iter().any(|&phase| self.listener(phase, node, body).is_some());
        let parent = body.map(|body| self.tree.body(body)).transpose()?.map(|body| body.handle);
        let collider = self.tree.collider_mut(node)?;
        if let Some(attachment) = collider.attachment {
            collider.apply(&mut self.physics.colliders[attachment.handle], is_heard);
        } else if let Some((_, shape)) = &collider.shape {
            let mut real = ColliderBuilder::new(shape.clone()).build();
            collider.apply(&mut real, is_heard);
            let handle = self.physics.insert_collider(real, parent);
            collider.attachment = Some(Attachment { handle, body });
            self.collider_nodes.insert(handle.0, Some(node));
        }
        Ok(())
    }

    fn remove_collider(&mut self, node: NodeId) -> Result {
        self.end_collisions(node);
        if let Some(Attachment { handle, .. }) = self.tree.collider_mut(node)?.attachment.take() {
            self.physics.remove_collider(handle);
            self.collider_nodes.remove(handle.0, None);
        }
        Ok(())
    }

    fn update_joint(&mut self, node: NodeId) -> Result {
        let joint = self.tree.joint(node)?;
        self.unsettled.extend(joint.bodies.into_iter().flatten());
        let enabled = |body| self.tree.body(body).ok().filter(|body| !body.is_disabled);
        let [first, second] = joint.bodies.map(|body| Some(enabled(body?)?.handle));
        let (bodies, data) = (first.zip(second), joint.build());
        // Edited in place, a joint keeps the impulses that steady the solver.
        if let Some(real) = joint.handle.and_then(|handle| self.physics.impulse_joints.get_mut(handle, true))
            && bodies == Some((real.body1(), real.body2()))
            && real.data.locked_axes == data.locked_axes
            && real.data.contacts_enabled() == data.contacts_enabled()
        {
            real.data = data;
            return Ok(());
        }
        self.remove_joint(node)?;
        let Some((first, second)) = bodies else { return Ok(()) };
        if first == second {
            return Err(PhysicsError::JoinedToItself);
        }
        self.tree.joint_mut(node)?.handle = Some(self.physics.insert_impulse_joint(first, second, data));
        if !data.contacts_enabled() {
            self.refresh_contacts(second);
        }
        Ok(())
    }

    fn remove_joint(&mut self, node: NodeId) -> Result {
        if let Some(handle) = self.tree.joint_mut(node)?.handle.take() {
            let real = self.physics.impulse_joints.get(handle);
            if let Some(body) = real.filter(|real| !real.data.contacts_enabled()).map(|real| real.body2()) {
                self.refresh_contacts(body);
            }
            self.physics.remove_impulse_joint(handle);
        }
        Ok(())
    }

    /// Rapier reuses a resting contact without asking whether a joint now forbids it, or allows it.
    fn refresh_contacts(&mut self, body: RigidBodyHandle) {
        for &handle in self.physics.bodies.get(body).map_or(&[][..], |body| body.colliders()) {
            let collider = &mut self.physics.colliders[handle];
            collider.set_shape(collider.shared_shape().clone());
        }
    }
}
