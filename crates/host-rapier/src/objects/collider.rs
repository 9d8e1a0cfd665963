use indexmap::IndexSet;
use mirrorset_reconcile::NodeId;
use rapier3d::prelude as rapier;
use rapier3d::prelude::{ActiveCollisionTypes, ActiveEvents, ColliderHandle, Group, InteractionGroups, SharedShape};

use crate::vocabulary::Shape;

/// Where a collider is in rapier.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Attachment {
    pub(crate) handle: ColliderHandle,
    pub(crate) body: Option<NodeId>,
}

/// What a collider should be. Rapier gets it at the end of a push, whole, so that a body never has the
/// mass of a half-made collider.
#[derive(Debug)]
pub(crate) struct Collider {
    pub(crate) shape: Option<(Shape, SharedShape)>,
    pub(crate) offset: rapier::Pose,
    pub(crate) density: f32,
    pub(crate) mass: Option<f32>,
    pub(crate) friction: f32,
    pub(crate) restitution: f32,
    pub(crate) is_sensor: bool,
    pub(crate) layers: u32,
    pub(crate) collides_with: u32,
    pub(crate) attachment: Option<Attachment>,
    /// The colliders whose collision with this one has started and not ended.
    pub(crate) touching: IndexSet<NodeId>,
}

impl Default for Collider {
    fn default() -> Self {
        Self {
            shape: None,
            offset: rapier::Pose::IDENTITY,
            density: 1.0,
            mass: None,
            friction: 0.5,
            restitution: 0.0,
            is_sensor: false,
            layers: u32::MAX,
            collides_with: u32::MAX,
            attachment: None,
            touching: IndexSet::new(),
        }
    }
}

impl Collider {
    pub(crate) fn apply(&self, real: &mut rapier::Collider, is_heard: bool) {
        // Set even if it is the same. That makes rapier wake what touches the collider and work out its
        // contacts afresh; otherwise a resting contact would keep its old friction for ever.
        if let Some((_, shape)) = &self.shape {
            real.set_shape(shape.clone());
        }
        match real.parent() {
            Some(_) => real.set_position_wrt_parent(self.offset),
            None => real.set_position(self.offset),
        }
        match self.mass {
            Some(mass) => real.set_mass(mass),
            None => real.set_density(self.density),
        }
        real.set_friction(self.friction);
        real.set_restitution(self.restitution);
        real.set_sensor(self.is_sensor);
        real.set_collision_groups(
            InteractionGroups::all()
                .with_memberships(Group::from_bits_retain(self.layers))
                .with_filter(Group::from_bits_retain(self.collides_with)),
        );
        real.set_active_events(if is_heard { ActiveEvents::COLLISION_EVENTS } else { ActiveEvents::empty() });
        // By default rapier tests only pairs with a dynamic body, so a trigger would miss a kinematic player,
        // and that player a wall.
        let mut pairs = ActiveCollisionTypes::default();
        if self.is_sensor || is_heard {
            pairs |= ActiveCollisionTypes::KINEMATIC_FIXED | ActiveCollisionTypes::KINEMATIC_KINEMATIC;
        }
        real.set_active_collision_types(pairs);
    }
}
