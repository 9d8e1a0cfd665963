use mirrorset_reconcile::NodeId;
use rapier3d::prelude as rapier;
use rapier3d::prelude::{
    FixedJoint, GenericJoint, ImpulseJointHandle, JointAxis, PrismaticJoint, RevoluteJoint, RopeJoint, SphericalJoint,
    SpringJoint,
};

use crate::vocabulary::{Drive, JointType};

/// How hard a speed motor corrects its speed, for each second. Large, so that its force is the limit.
const MOTOR_GAIN: f32 = 1.0e4;

/// This near a limit, a motor has arrived. It shudders against the limit, and never quite stops.
const AT_LIMIT: f32 = 1.0e-3;

/// What a joint should be. Rapier has it only while both bodies exist.
#[derive(Debug)]
pub(crate) struct Joint {
    pub(crate) bodies: [Option<NodeId>; 2],
    pub(crate) anchors: [rapier::Pose; 2],
    pub(crate) constraint: JointType,
    pub(crate) limits: Option<[f32; 2]>,
    pub(crate) motor: Option<Drive>,
    pub(crate) bodies_collide: bool,
    /// Stale once either body is destroyed, since rapier removes a body's joints with it.
    pub(crate) handle: Option<ImpulseJointHandle>,
}

impl Default for Joint {
    fn default() -> Self {
        Self {
            bodies: [None; 2],
            anchors: [rapier::Pose::IDENTITY; 2],
            constraint: JointType::Fixed,
            limits: None,
            motor: None,
            bodies_collide: true,
            handle: None,
        }
    }
}

impl Joint {
    /// Whether its motor has anywhere to move its bodies, given the second frame as the first sees it.
    pub(crate) fn is_driven(&self, relative: rapier::Pose) -> bool {
        let reached = match self.constraint {
            JointType::Hinge { .. } => 2.0 * (relative.rotation.x / relative.rotation.w).atan(),
            JointType::Slider { .. } => relative.translation.x,
            _ => return false,
        };
        let heading = match self.motor {
            Some(Drive::Speed { speed, .. }) => speed,
            Some(Drive::Position { position, .. }) => position - reached,
            None => return false,
        };
        let [min, max] = self.limits.unwrap_or([f32::NEG_INFINITY, f32::INFINITY]);
        heading > 0.0 && reached < max - AT_LIMIT || heading < 0.0 && reached > min + AT_LIMIT
    }

    pub(crate) fn build(&self) -> GenericJoint {
        let (mut joint, free_axis): (GenericJoint, _) = match self.constraint {
            JointType::Fixed => (FixedJoint::new().into(), None),
            JointType::Ball => (SphericalJoint::new().into(), None),
            JointType::Hinge { axis } => (RevoluteJoint::new(axis).into(), Some(JointAxis::AngX)),
            JointType::Slider { axis } => (PrismaticJoint::new(axis).into(), Some(JointAxis::LinX)),
            JointType::Rope { length } => (RopeJoint::new(length).into(), None),
            JointType::Spring { rest_length, stiffness, damping } => {
                (SpringJoint::new(rest_length, stiffness, damping).into(), None)
            }
        };
        // So far the frames only turn X on to the free axis.
        joint.local_frame1 = self.anchors[0] * joint.local_frame1;
        joint.local_frame2 = self.anchors[1] * joint.local_frame2;
        joint.set_contacts_enabled(self.bodies_collide);
        if let Some((axis, limits)) = free_axis.zip(self.limits) {
            joint.set_limits(axis, limits);
        }
        match free_axis.zip(self.motor) {
            Some((axis, Drive::Speed { speed, max_force })) => {
                joint.set_motor_velocity(axis, speed, MOTOR_GAIN).set_motor_max_force(axis, max_force);
            }
            Some((axis, Drive::Position { position, stiffness, damping })) => {
                joint.set_motor_position(axis, position, stiffness, damping);
            }
            None => {}
        }
        joint
    }
}
