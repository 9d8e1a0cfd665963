//! Reads nodes back from rapier, for the oracle.

use std::fmt::Debug;

use mirrorset_reconcile::{Description, Inspect, NodeId};
use mirrorset_transform::Pose;
use mirrorset_transform::glam::{BVec3, Vec3};
use rapier3d::prelude::{LockedAxes, RigidBody};

use super::RapierHost;
use super::properties::{ROTATIONS, TRANSLATIONS};
use crate::convert::{self, pose_from};
use crate::objects::{Body, Collider, Joint, Phase, State};
use crate::vocabulary::*;

/// A description that leaves out properties at their defaults.
struct Facts(Description);

impl Facts {
    fn value<V: Debug + PartialEq>(self, key: impl Debug, value: V, default: V) -> Self {
        self.optional(key, (value != default).then_some(value))
    }

    fn optional(self, key: impl Debug, value: Option<impl Debug>) -> Self {
        Self(value.into_iter().fold(self.0, |facts, value| facts.property(&key, &value)))
    }

    fn node(self, key: impl Debug, node: Option<NodeId>) -> Self {
        Self(node.into_iter().fold(self.0, |facts, node| facts.reference(&key, node)))
    }

    fn listener(self, key: impl Debug, listens: bool) -> Self {
        if listens { Self(self.0.listener(&key)) } else { self }
    }
}

/// A pose or velocity is the simulation's own unless it is bound both ways, so for any other binding
/// this gives what was written.
impl Inspect for RapierHost {
    fn children(&self, parent: Option<NodeId>) -> Vec<NodeId> {
        self.tree.children(parent).collect()
    }

    fn describe(&self, id: NodeId) -> Option<Description> {
        let node = self.tree.node(id).ok()?;
        let facts = Facts(Description::new(&node.kind()))
            .listener(CollisionStarted, node.listens[Phase::Started as usize])
            .listener(CollisionEnded, node.listens[Phase::Ended as usize]);
        let Facts(description) = match &node.state {
            State::Group => facts,
            State::Body(body) => describe_body(facts, body, self.body(id)?),
            State::Collider(collider) => self.describe_collider(facts, id, collider),
            State::Joint(joint) => self.describe_joint(facts, id, joint),
        };
        Some(description)
    }

    fn node_count(&self) -> usize {
        self.tree.len()
    }
}

fn describe_body(facts: Facts, body: &Body, real: &RigidBody) -> Facts {
    let [linear, angular] = body.bound_velocities(real);
    let locked = |flags: [LockedAxes; 3]| BVec3::from(flags.map(|flag| real.locked_axes().contains(flag)));
    let motion = [BodyType::Fixed, BodyType::Kinematic, BodyType::KinematicVelocity]
        .into_iter()
        .find(|&motion| convert::body_type(motion) == real.body_type());
    facts
        .value(Placement, body.pose.bound(pose_from(real.position())), Pose::IDENTITY)
        .value(LinearVelocity, linear, Vec3::ZERO)
        .value(AngularVelocity, angular, Vec3::ZERO)
        .optional(Target, body.target.as_ref().map(pose_from))
        .optional(Motion, motion)
        .value(Force, real.user_force(), Vec3::ZERO)
        .value(Torque, real.user_torque(), Vec3::ZERO)
        .value(GravityScale, real.gravity_scale(), 1.0)
        .value(LinearDamping, real.linear_damping(), 0.0)
        .value(AngularDamping, real.angular_damping(), 0.0)
        .value(LockedTranslation, locked(TRANSLATIONS), BVec3::FALSE)
        .value(LockedRotation, locked(ROTATIONS), BVec3::FALSE)
        .value(Ccd, real.is_ccd_enabled(), false)
        .value(Asleep, body.asleep.bound(real.is_sleeping()), false)
        .value(CanSleep, !body.must_stay_awake, true)
        .value(Enabled, !body.is_disabled, true)
}

impl RapierHost {
    fn describe_collider(&self, facts: Facts, node: NodeId, wanted: &Collider) -> Facts {
        let (real, default) = (self.collider(node), Collider::default());
        let offset = real.map_or(&wanted.offset, |real| real.position_wrt_parent().unwrap_or(real.position()));
        let groups = real.map(|real| real.collision_groups());
        let is_misplaced = real
            .is_some_and(|real| real.parent().and_then(|body| self.node_of_body(body)) != self.tree.body_above(node));
        let is_accounted_for = real.is_some() || self.is_disabled(self.tree.body_above(node));
        let weighed = real.filter(|_| wanted.mass.is_none());
        facts
            .optional(Geometry, wanted.shape.as_ref().filter(|_| is_accounted_for).map(|(shape, _)| shape))
            .value(Offset, pose_from(offset), Pose::IDENTITY)
            .value(Density, weighed.map_or(wanted.density, |real| real.density()), default.density)
            .optional(Mass, wanted.mass.map(|mass| real.map_or(mass, |real| real.mass())))
            .value(Friction, real.map_or(wanted.friction, |real| real.friction()), default.friction)
            .value(Restitution, real.map_or(wanted.restitution, |real| real.restitution()), 0.0)
            .value(Sensor, real.map_or(wanted.is_sensor, |real| real.is_sensor()), false)
            .value(Layers, groups.map_or(wanted.layers, |groups| groups.memberships.bits()), u32::MAX)
            .value(CollidesWith, groups.map_or(wanted.collides_with, |groups| groups.filter.bits()), u32::MAX)
            .value(format_args!("on the wrong body"), is_misplaced, false)
    }

    fn describe_joint(&self, facts: Facts, node: NodeId, wanted: &Joint) -> Facts {
        let real = self.joint(node);
        let [first, second] =
            real.map_or(wanted.bodies, |real| [real.body1(), real.body2()].map(|body| self.node_of_body(body)));
        facts
            .node(FirstBody, first)
            .node(SecondBody, second)
            .value(FirstAnchor, pose_from(&wanted.anchors[0]), Pose::IDENTITY)
            .value(SecondAnchor, pose_from(&wanted.anchors[1]), Pose::IDENTITY)
            .value(Constraint, wanted.constraint, JointType::Fixed)
            .optional(Limits, wanted.limits)
            .optional(Motor, wanted.motor)
            .value(BodiesCollide, real.map_or(wanted.bodies_collide, |real| real.data.contacts_enabled()), true)
            .optional(format_args!("locked axes"), real.map(|real| real.data.locked_axes))
    }
}
