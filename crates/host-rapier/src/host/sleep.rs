//! When bodies sleep.
//!
//! Rapier stops a body that has been slow for half a second, whatever acts on it. So one that is driven
//! gently would never get going, and is held to a stricter rule.

use mirrorset_reconcile::NodeId;
use rapier3d::prelude::{Pose, RigidBody, RigidBodyActivation, RigidBodyHandle};

use super::RapierHost;
use crate::error::Result;
use crate::objects::{Body, SleepRule};

/// In units or radians a second. It is above the solver's noise, so that a body that friction holds
/// against a force still sleeps.
const STOPPED: f32 = 1e-4;

/// A fall with less acceleration than this, in rapier's unit of length, can pass for rest.
const WEAK_GRAVITY: f32 = 0.25;

impl RapierHost {
    /// Comes last in a push, since any other write wakes a body, and after each step.
    pub(super) fn update_sleep(&mut self) {
        for node in std::mem::take(&mut self.unsettled) {
            let _destroyed = self.update_sleep_of(node);
        }
    }

    fn update_sleep_of(&mut self, node: NodeId) -> Result {
        let body = self.tree.body(node)?;
        let rule = match &self.physics.bodies[body.handle] {
            _ if body.must_stay_awake => SleepRule::Never,
            real if self.is_driven(body, real) => SleepRule::WhenStopped,
            _ => SleepRule::WhenSlow,
        };
        let body = self.tree.body_mut(node)?;
        // Only a change is written, so thresholds that a program set through `body_mut` otherwise stand.
        if std::mem::replace(&mut body.sleep_rule, rule) != rule {
            let (activation, wanted) = (self.physics.bodies[body.handle].activation_mut(), thresholds(rule));
            activation.normalized_linear_threshold = wanted.normalized_linear_threshold;
            activation.angular_threshold = wanted.angular_threshold;
        }
        if std::mem::take(&mut body.is_sent_to_sleep)
            && let Some(real) = self.body_mut(node)
        {
            real.sleep();
            self.has_new_sleepers = true;
        }
        Ok(())
    }

    /// Bodies that touch or are joined sleep only together. Rapier goes on moving one that was put to
    /// sleep among wakeful ones, but without its contacts, so it would sink through the floor.
    pub(super) fn wake_lone_sleepers(&mut self) {
        if std::mem::take(&mut self.has_new_sleepers) {
            for handle in self.physics.islands.active_bodies() {
                if self.physics.bodies[handle].is_sleeping() {
                    self.physics.bodies[handle].wake_up(true);
                }
            }
        }
    }

    fn is_driven(&self, body: &Body, real: &RigidBody) -> bool {
        let fall = (self.physics.gravity * real.gravity_scale()).length();
        body.force.length_squared() + body.torque.length_squared() > 0.0
            || fall > 0.0 && fall < WEAK_GRAVITY * self.physics.integration_parameters.length_unit
            || body.joints.iter().any(|&joint| self.motor_drives(joint))
    }

    fn motor_drives(&self, node: NodeId) -> bool {
        let Some((joint, real)) = self.tree.joint(node).ok().zip(self.joint(node)) else { return false };
        let frame = |body: RigidBodyHandle, local: Pose| *self.physics.bodies[body].position() * local;
        let (first, second) =
            (frame(real.body1(), real.data.local_frame1), frame(real.body2(), real.data.local_frame2));
        joint.is_driven(first.inverse() * second)
    }
}

fn thresholds(rule: SleepRule) -> RigidBodyActivation {
    let mut activation = RigidBodyActivation::active();
    match rule {
        SleepRule::WhenSlow => {}
        SleepRule::WhenStopped => {
            (activation.normalized_linear_threshold, activation.angular_threshold) = (STOPPED, STOPPED);
        }
        SleepRule::Never => activation = RigidBodyActivation::cannot_sleep(),
    }
    activation
}
