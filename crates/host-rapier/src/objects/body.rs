use indexmap::IndexSet;
use mirrorset_reconcile::{NodeId, Sink};
use mirrorset_transform::Pose;
use mirrorset_transform::glam::Vec3;
use rapier3d::prelude as rapier;
use rapier3d::prelude::{RigidBody, RigidBodyHandle, RigidBodyType};

use crate::convert;
use crate::vocabulary::{AngularVelocity, Asleep, LinearVelocity, Placement};

/// A property that the simulation changes too.
#[derive(Debug, Default)]
pub(crate) struct Shared<T> {
    /// What the view last wrote or was told.
    pub(crate) known: T,
    pub(crate) watched: bool,
}

impl<T: Copy + PartialEq> Shared<T> {
    /// The real value, if the view is to be told of it.
    fn news(&mut self, real: T) -> Option<&T> {
        (self.watched && self.known != real).then(|| {
            self.known = real;
            &self.known
        })
    }

    /// What the view's binding answers for: without a two-way one, that is only what it wrote.
    pub(crate) fn bound(&self, real: T) -> T {
        if self.watched { real } else { self.known }
    }
}

/// How still a body must be to fall asleep.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum SleepRule {
    #[default]
    WhenSlow,
    WhenStopped,
    Never,
}

/// A body is in rapier for all its life. This holds what rapier would forget.
#[derive(Debug, Default)]
pub(crate) struct Body {
    pub(crate) handle: RigidBodyHandle,
    pub(crate) pose: Shared<Pose>,
    pub(crate) linear: Shared<Vec3>,
    pub(crate) angular: Shared<Vec3>,
    pub(crate) asleep: Shared<bool>,
    /// Whether the view has put it to sleep in this push.
    pub(crate) is_sent_to_sleep: bool,
    pub(crate) must_stay_awake: bool,
    pub(crate) sleep_rule: SleepRule,
    pub(crate) is_disabled: bool,
    /// The joints that name it as an end.
    pub(crate) joints: IndexSet<NodeId>,
    pub(crate) target: Option<rapier::Pose>,
    pub(crate) force: Vec3,
    pub(crate) torque: Vec3,
    /// Whether it has been given a pose, or has been through a step.
    pub(crate) is_located: bool,
    /// Whether it is in the host's list of bodies to report.
    pub(crate) has_moved: bool,
    pub(crate) is_lost: bool,
}

impl Body {
    pub(crate) fn teleport(&mut self, real: &mut RigidBody, pose: rapier::Pose) {
        (self.pose.known, self.is_located) = (convert::pose_from(&pose), true);
        real.set_position(pose, true);
    }

    pub(crate) fn set_target(&mut self, real: &mut RigidBody, target: Option<rapier::Pose>) {
        self.target = target;
        // Or it would sweep in from the origin, through whatever is in between.
        if let Some(start) = target.filter(|_| !self.is_located) {
            real.set_position(start, true);
        }
    }

    /// Rapier drops a velocity or force that the body's type has no use for, so a new type gets them again.
    pub(crate) fn set_type(&self, real: &mut RigidBody, body_type: RigidBodyType) {
        let had_velocity = takes_velocity(real);
        real.set_body_type(body_type, true);
        if !had_velocity {
            real.set_linvel(self.linear.known, true);
            real.set_angvel(self.angular.known, true);
        }
        self.apply_forces(real);
    }

    pub(crate) fn apply_forces(&self, real: &mut RigidBody) {
        real.reset_forces(true);
        real.reset_torques(true);
        real.add_force(self.force, true);
        real.add_torque(self.torque, true);
    }

    /// Aims the next step an even share of the way to the target.
    pub(crate) fn approach_target(&self, real: &mut RigidBody, steps_left: u32) {
        if let Some(target) = self.target.filter(|_| real.body_type() == RigidBodyType::KinematicPositionBased) {
            let next = if steps_left == 1 { target } else { real.position().lerp(&target, 1.0 / steps_left as f32) };
            real.set_next_kinematic_position(next);
        }
    }

    pub(crate) fn report(&mut self, node: NodeId, real: &RigidBody, sink: &mut Sink<'_>) {
        if let Some(pose) = self.pose.news(convert::pose_from(real.position())) {
            sink.changed(node, &Placement, pose);
        }
        if let Some(asleep) = self.asleep.news(real.is_sleeping()) {
            sink.changed(node, &Asleep, asleep);
        }
        // A fixed body keeps its velocity for when it is set free.
        if real.is_fixed() {
            return;
        }
        if let Some(velocity) = self.linear.news(real.linvel()) {
            sink.changed(node, &LinearVelocity, velocity);
        }
        if let Some(velocity) = self.angular.news(real.angvel()) {
            sink.changed(node, &AngularVelocity, velocity);
        }
    }

    /// The linear and angular velocities that the view's bindings answer for.
    pub(crate) fn bound_velocities(&self, real: &RigidBody) -> [Vec3; 2] {
        if takes_velocity(real) {
            [self.linear.bound(real.linvel()), self.angular.bound(real.angvel())]
        } else {
            [self.linear.known, self.angular.known]
        }
    }
}

fn takes_velocity(body: &RigidBody) -> bool {
    matches!(body.body_type(), RigidBodyType::Dynamic | RigidBodyType::KinematicVelocityBased)
}
