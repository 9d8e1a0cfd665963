//! From nodes to rapier's objects, and back.

use mirrorset_reconcile::NodeId;
use mirrorset_transform::glam::Vec3;
use rapier3d::prelude::{
    Collider, ColliderHandle, ImpulseJoint, PhysicsWorld, QueryFilter, Ray, RigidBody, RigidBodyHandle,
};

use super::RapierHost;

/// Where a ray met a collider.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// The collider's node. [`View::entity_of`](mirrorset_reconcile::View::entity_of) names its entity.
    pub collider: NodeId,
    /// How far along the ray.
    pub distance: f32,
    /// The surface's normal there.
    pub normal: Vec3,
}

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

    /// A node's collider, if it is one and has a shape.
    pub fn collider(&self, node: NodeId) -> Option<&Collider> {
        self.physics.colliders.get(self.tree.collider(node).ok()?.attachment?.handle)
    }

    /// A node's joint, if it is one and has both bodies.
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

    /// The first solid collider along a ray, as of the last step. A ray without a direction meets nothing.
    /// It searches rapier's tree of bounding boxes, and so costs the colliders near the ray.
    pub fn cast_ray(&self, origin: Vec3, direction: Vec3, max_distance: f32) -> Option<RayHit> {
        let ray = Ray::new(origin, direction.try_normalize()?);
        let filter = QueryFilter::default().exclude_sensors();
        let (handle, hit) = self.physics.cast_ray_and_get_normal(&ray, max_distance, true, filter)?;
        Some(RayHit { collider: self.node_of_collider(handle)?, distance: hit.time_of_impact, normal: hit.normal })
    }
}
