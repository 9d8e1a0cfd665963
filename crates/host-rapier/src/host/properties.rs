//! Each key's way into rapier. A value is checked before anything changes.

use mirrorset_reconcile::{Get, HostResult, NodeId, Property, Set};
use mirrorset_transform::glam::{BVec3, Vec3};
use rapier3d::prelude as rapier;
use rapier3d::prelude::{LockedAxes, RigidBody};

use super::RapierHost;
use crate::convert;
use crate::error::Result;
use crate::objects::{Body, Collider, Joint};
use crate::vocabulary::*;

impl RapierHost {
    fn edit_body(&mut self, node: NodeId, edit: impl FnOnce(&mut Body, &mut RigidBody)) -> Result {
        let body = self.tree.body_mut(node)?;
        let real = &mut self.physics.bodies[body.handle];
        // The write wakes it, which the view must hear of even if no step follows.
        if body.asleep.watched && real.is_sleeping() && !std::mem::replace(&mut body.has_moved, true) {
            self.moved.push(node);
        }
        edit(body, real);
        real.wake_up(true);
        // Any edit may have set a target, moved the body off it, or made the body able to go there.
        if body.target.is_some() {
            self.travelling.insert(node);
        }
        Ok(())
    }

    fn edit_sleep(&mut self, node: NodeId, edit: impl FnOnce(&mut Body, &mut RigidBody)) -> Result {
        self.edit_body(node, edit)?;
        self.unsettled.insert(node);
        Ok(())
    }

    /// Rapier switches off what a body has at that moment, but not what joins it later, and switches a
    /// joint back on while its other body is off. So a disabled body has no colliders or joints there.
    fn edit_presence(&mut self, node: NodeId, edit: impl FnOnce(&mut Body, &mut RigidBody)) -> Result {
        self.edit_body(node, edit)?;
        self.edited.extend(self.tree.colliders_within(node));
        self.edited.extend(&self.tree.body(node)?.joints);
        Ok(())
    }

    fn edit_collider(&mut self, node: NodeId, edit: impl FnOnce(&mut Collider)) -> Result {
        edit(self.tree.collider_mut(node)?);
        self.edited.insert(node);
        Ok(())
    }

    fn edit_joint(&mut self, node: NodeId, edit: impl FnOnce(&mut Joint)) -> Result {
        edit(self.tree.joint_mut(node)?);
        self.edited.insert(node);
        Ok(())
    }

    fn set_joint_end(&mut self, node: NodeId, end: usize, body: Option<NodeId>) -> Result {
        body.map(|body| self.tree.body(body)).transpose()?;
        self.release_ends(node)?;
        self.edit_joint(node, |joint| joint.bodies[end] = body)?;
        for end in self.tree.joint(node)?.bodies.into_iter().flatten() {
            if let Ok(body) = self.tree.body_mut(end) {
                body.joints.insert(node);
            }
        }
        Ok(())
    }
}

/// Each line gives a key, how its value is checked, what it is when cleared, and how that is stored.
macro_rules! setters {
    ($edit:ident: $($Key:ident: $check:expr, $default:expr, |$value:ident, $($target:pat_param),+| $store:expr;)+) => {
        $(
            impl Set<$Key> for RapierHost {
                fn set(&mut self, node: NodeId, _: &$Key, value: &<$Key as Property>::Value) -> HostResult {
                    let checked: Result<_> = $check(value.to_owned());
                    let $value = checked?;
                    Ok(self.$edit(node, |$($target),+| $store)?)
                }

                fn clear(&mut self, node: NodeId, _: &$Key) -> HostResult {
                    let $value = $default;
                    Ok(self.$edit(node, |$($target),+| $store)?)
                }
            }
        )+
    };
}

setters! {
    edit_body:
    Placement: convert::pose, rapier::Pose::IDENTITY, |pose, body, real| body.teleport(real, pose);
    Target: |pose| convert::pose(pose).map(Some), None, |target, body, real| body.set_target(real, target);
    LinearVelocity: convert::vector, Vec3::ZERO, |velocity, body, real| {
        body.linear.known = velocity;
        real.set_linvel(velocity, true);
    };
    AngularVelocity: convert::vector, Vec3::ZERO, |velocity, body, real| {
        body.angular.known = velocity;
        real.set_angvel(velocity, true);
    };
    Motion: Ok, BodyType::Dynamic, |motion, body, real| body.set_type(real, convert::body_type(motion));
    LinearDamping: convert::not_negative, 0.0, |damping, _, real| real.set_linear_damping(damping);
    AngularDamping: convert::not_negative, 0.0, |damping, _, real| real.set_angular_damping(damping);
    LockedTranslation: Ok, BVec3::FALSE, |axes, _, real| lock(real, TRANSLATIONS, axes);
    LockedRotation: Ok, BVec3::FALSE, |axes, _, real| lock(real, ROTATIONS, axes);
    Ccd: Ok, false, |enabled, _, real| real.enable_ccd(enabled);
}

setters! {
    edit_sleep:
    Force: convert::vector, Vec3::ZERO, |force, body, real| {
        body.force = force;
        body.apply_forces(real);
    };
    Torque: convert::vector, Vec3::ZERO, |torque, body, real| {
        body.torque = torque;
        body.apply_forces(real);
    };
    GravityScale: convert::finite, 1.0, |scale, _, real| real.set_gravity_scale(scale, true);
    CanSleep: Ok, true, |can_sleep, body, _| body.must_stay_awake = !can_sleep;
    Asleep: Ok, false, |asleep, body, _| (body.asleep.known, body.is_sent_to_sleep) = (asleep, asleep);
}

setters! {
    edit_presence:
    Enabled: Ok, true, |enabled, body, real| {
        body.is_disabled = !enabled;
        real.set_enabled(enabled && !body.is_lost);
    };
}

setters! {
    edit_collider:
    Geometry: |shape| convert::shape(&shape).map(|real| Some((shape, real))), None, |shape, it| it.shape = shape;
    Offset: convert::pose, rapier::Pose::IDENTITY, |offset, it| it.offset = offset;
    Density: convert::not_negative, Collider::default().density, |density, it| it.density = density;
    Mass: |mass| convert::not_negative(mass).map(Some), None, |mass, it| it.mass = mass;
    Friction: convert::not_negative, Collider::default().friction, |friction, it| it.friction = friction;
    Restitution: convert::not_negative, 0.0, |restitution, it| it.restitution = restitution;
    Sensor: Ok, false, |is_sensor, it| it.is_sensor = is_sensor;
    Layers: Ok, u32::MAX, |layers, it| it.layers = layers;
    CollidesWith: Ok, u32::MAX, |layers, it| it.collides_with = layers;
}

setters! {
    edit_joint:
    FirstAnchor: convert::pose, rapier::Pose::IDENTITY, |anchor, it| it.anchors[0] = anchor;
    SecondAnchor: convert::pose, rapier::Pose::IDENTITY, |anchor, it| it.anchors[1] = anchor;
    Constraint: convert::joint_type, JointType::Fixed, |constraint, it| it.constraint = constraint;
    Limits: |limits| convert::limits(limits).map(Some), None, |limits, it| it.limits = limits;
    Motor: |drive| convert::drive(drive).map(Some), None, |drive, it| it.motor = drive;
    BodiesCollide: Ok, true, |collide, it| it.bodies_collide = collide;
}

macro_rules! joint_ends {
    ($($Key:ident: $end:literal),+) => {
        $(
            impl Set<$Key> for RapierHost {
                fn set(&mut self, node: NodeId, _: &$Key, body: &NodeId) -> HostResult {
                    Ok(self.set_joint_end(node, $end, Some(*body))?)
                }

                fn clear(&mut self, node: NodeId, _: &$Key) -> HostResult {
                    Ok(self.set_joint_end(node, $end, None)?)
                }
            }
        )+
    };
}

joint_ends!(FirstBody: 0, SecondBody: 1);

macro_rules! getters {
    ($($Key:ident: $field:ident),+) => {
        $(
            impl Get<$Key> for RapierHost {
                fn watch(&mut self, node: NodeId, _: &$Key) -> HostResult {
                    self.tree.body_mut(node)?.$field.watched = true;
                    Ok(())
                }

                fn get(&self, node: NodeId, _: &$Key) -> Option<<$Key as Property>::Value> {
                    Some(self.tree.body(node).ok()?.$field.known)
                }
            }
        )+
    };
}

getters!(Placement: pose, LinearVelocity: linear, AngularVelocity: angular, Asleep: asleep);

pub(super) const TRANSLATIONS: [LockedAxes; 3] =
    [LockedAxes::TRANSLATION_LOCKED_X, LockedAxes::TRANSLATION_LOCKED_Y, LockedAxes::TRANSLATION_LOCKED_Z];
pub(super) const ROTATIONS: [LockedAxes; 3] =
    [LockedAxes::ROTATION_LOCKED_X, LockedAxes::ROTATION_LOCKED_Y, LockedAxes::ROTATION_LOCKED_Z];

fn lock(body: &mut RigidBody, flags: [LockedAxes; 3], axes: BVec3) {
    let mut locked = body.locked_axes();
    flags.into_iter().enumerate().for_each(|(axis, flag)| locked.set(flag, axes.test(axis)));
    body.set_locked_axes(locked, true);
}
