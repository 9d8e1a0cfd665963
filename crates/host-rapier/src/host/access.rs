//! From nodes to rapier's objects, and back.

use mirrorset_reconcile::NodeId;
use rapier3d::prelude::{Collider, ColliderHandle, ImpulseJoint, PhysicsWorld, RigidBody, RigidBodyHandle};

use super::RapierHost;

impl RapierHost {
    /// Rapier's world, for queries, contact points and debug drawing.
    pub fn physics(&self) -> &PhysicsWorld {
        &self.physics
    }

    /// A node's body, if it is one.
    pub fn body(&self, node: NodeId) -> Option<&RigidBody> {
        self.physics.bodies.get(self.tree.body(node).ok()?.handle)
    }

    /// A node's body, to apply an impulse to or otherwise change. The next pull reports its pose and velocity.
    pub fn body_mut(&mut self, node: NodeId) -> Option<&mut RigidBody> {
        let body = self.tree.body_mut(node).ok()?;
        if !std::mem::replace(&mut body.has_moved, true) {
            self.moved.push(node);
        }
        self.physics.bodies.get_mut(body.handle)
    }

    /// A node's collider, if it is one, has a shape, and is on no disabled body.
    pub fn collider(&self, node: NodeId) -> Option<&Collider> {
        self.physics.colliders.get(self.tree.collider(node).ok()?.attachment?.handle)
    }

    /// A node's joint, if it is one and has two enabled bodies.
    pub fn joint(&self, node: NodeId) -> Option<&ImpulseJoint> {
        self.physics.impulse_joints.get(self.tree.joint(node).ok()?.handle?)
    }

    /// The node of one of rapier's bodies.
    pub fn node_of_body(&self, handle: RigidBodyHandle) -> Option<NodeId> {
        *self.body_nodes.get(handle.0)?
    }

    /// The node of one of rapier's colliders.
    pub fn node_of_collider(&self, handle: ColliderHandle) -> Option<NodeId> {
        *self.collider_nodes.get(handle.0)?
    }
}
