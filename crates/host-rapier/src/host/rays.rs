use mirrorset_reconcile::NodeId;
use mirrorset_transform::glam::Vec3;
use rapier3d::prelude::{Collider, QueryFilter, Ray};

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

/// Which colliders a ray can meet, for [`RapierHost::cast_ray_with`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RayFilter {
    excluded: Vec<NodeId>,
    layers: Option<u32>,
    meets_sensors: bool,
}

impl RayFilter {
    /// Every solid collider.
    pub fn new() -> Self {
        Self::default()
    }

    /// Leaves out a collider, or all those of a body. Each call adds one.
    #[must_use]
    pub fn excluding(mut self, node: NodeId) -> Self {
        self.excluded.push(node);
        self
    }

    /// Keeps only colliders that have one of these bits in their [`Layers`](crate::Layers), whatever
    /// they collide with.
    #[must_use]
    pub fn in_layers(mut self, layers: u32) -> Self {
        self.layers = Some(layers);
        self
    }

    /// Meets sensors too.
    #[must_use]
    pub fn with_sensors(mut self) -> Self {
        self.meets_sensors = true;
        self
    }
}

impl RapierHost {
    /// The first solid collider along a ray, as of the last step. A ray meets nothing if it has no
    /// direction, its origin is not finite, or its length is negative or not a number.
    /// It searches rapier's tree of bounding boxes, and so costs the colliders near the ray.
    pub fn cast_ray(&self, origin: Vec3, direction: Vec3, max_distance: f32) -> Option<RayHit> {
        self.cast_ray_with(origin, direction, max_distance, &RayFilter::new())
    }

    /// As [`RapierHost::cast_ray`], among the colliders that pass a filter.
    pub fn cast_ray_with(
        &self,
        origin: Vec3,
        direction: Vec3,
        max_distance: f32,
        filter: &RayFilter,
    ) -> Option<RayHit> {
        let direction = direction.try_normalize().filter(|_| origin.is_finite() && max_distance >= 0.0)?;
        let passes = |handle, collider: &Collider| {
            let nodes = [self.node_of_collider(handle), collider.parent().and_then(|body| self.node_of_body(body))];
            (filter.meets_sensors || !collider.is_sensor())
                && filter.layers.is_none_or(|layers| collider.collision_groups().memberships.bits() & layers != 0)
                && !nodes.iter().flatten().any(|node| filter.excluded.contains(node))
        };
        let (ray, query) = (Ray::new(origin, direction), QueryFilter::new().predicate(&passes));
        let (handle, hit) = self.physics.cast_ray_and_get_normal(&ray, max_distance, true, query)?;
        Some(RayHit { collider: self.node_of_collider(handle)?, distance: hit.time_of_impact, normal: hit.normal })
    }
}
