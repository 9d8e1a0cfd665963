//! The host: its settings here, and each of its jobs in a file.

mod access;
mod collisions;
mod inspect;
mod properties;
mod rays;
mod sleep;
mod step;
mod structure;

use std::fmt;
use std::time::Duration;

use indexmap::IndexSet;
use mirrorset_reconcile::{NodeId, PushId, ReportQueue};
use mirrorset_transform::glam::Vec3;
use rapier3d::data::Coarena;
use rapier3d::prelude::{IntegrationParameters, PhysicsWorld};

pub use rays::{RayFilter, RayHit};

use crate::clock::Clock;
use crate::objects::Tree;

/// A [`Host`](mirrorset_reconcile::Host) over a rapier world.
///
/// A frame is a push, then [`RapierHost::advance`], then a pull. The pull costs the bodies that were
/// awake, however many sleep and however many steps there were. Going between nodes and rapier's objects
/// takes constant time.
///
/// ```
/// use std::time::Duration;
///
/// use mirrorset_host_rapier::RapierHost;
///
/// let mut host = RapierHost::new().with_step_rate(100).with_max_steps(4);
/// assert_eq!(host.advance(Duration::from_millis(25)), 2);
/// assert_eq!(host.overstep(), 0.5);
/// ```
pub struct RapierHost {
    physics: PhysicsWorld,
    clock: Clock,
    bounds: [Vec3; 2],
    tree: Tree,
    body_nodes: Coarena<Option<NodeId>>,
    collider_nodes: Coarena<Option<NodeId>>,
    /// Colliders and joints that rapier gets when the push ends.
    edited: IndexSet<NodeId>,
    /// Bodies whose sleep is looked at when the push or step ends.
    unsettled: IndexSet<NodeId>,
    /// Whether the view has put a body to sleep since the last step.
    has_new_sleepers: bool,
    /// Bodies that may not be at their targets.
    travelling: IndexSet<NodeId>,
    /// Bodies to look at in the next poll.
    moved: Vec<NodeId>,
    reports: ReportQueue,
    push: PushId,
}

impl RapierHost {
    /// An empty world without bounds, with gravity of 9.81 down Y, 60 steps a second and at most 8 a frame.
    pub fn new() -> Self {
        Self {
            physics: PhysicsWorld::new(),
            clock: Clock::new(Duration::from_secs(1) / 60, 8),
            bounds: [Vec3::NEG_INFINITY, Vec3::INFINITY],
            tree: Tree::default(),
            body_nodes: Coarena::new(),
            collider_nodes: Coarena::new(),
            edited: IndexSet::new(),
            unsettled: IndexSet::new(),
            has_new_sleepers: false,
            travelling: IndexSet::new(),
            moved: Vec::new(),
            reports: ReportQueue::new(),
            push: PushId::default(),
        }
    }

    /// Sets how many steps make a second.
    ///
    /// # Panics
    ///
    /// Unless it is from 1 to 1,000,000.
    #[must_use]
    pub fn with_step_rate(mut self, steps_per_second: u32) -> Self {
        assert!((1..=1_000_000).contains(&steps_per_second), "a step rate must be from 1 to 1,000,000");
        self.clock.step = Duration::from_secs(1) / steps_per_second;
        self.physics.integration_parameters.dt = 1.0 / steps_per_second as f32;
        self
    }

    /// Sets the most steps that one [`RapierHost::advance`] takes. Time beyond them is dropped.
    ///
    /// # Panics
    ///
    /// If it is zero.
    #[must_use]
    pub fn with_max_steps(mut self, steps: u32) -> Self {
        assert!(steps > 0, "a frame must be allowed at least one step");
        self.clock.max_steps = steps;
        self
    }

    /// Sets the solver's parameters, but for `dt`, which follows the step rate.
    #[must_use]
    pub fn with_parameters(mut self, parameters: IntegrationParameters) -> Self {
        let dt = self.physics.integration_parameters.dt;
        self.physics.integration_parameters = IntegrationParameters { dt, ..parameters };
        self
    }

    /// Sets the corners of the world. A body that a pull finds to have moved outside them is lost, and
    /// follows its rule's [policy](mirrorset_reconcile::Lost). Sides may be infinite.
    ///
    /// # Panics
    ///
    /// If `min` is not at or below `max` on every axis.
    #[must_use]
    pub fn with_bounds(mut self, min: Vec3, max: Vec3) -> Self {
        assert!(min.cmple(max).all(), "the bounds from {min} to {max} hold nothing");
        self.bounds = [min, max];
        self
    }

    /// As [`RapierHost::set_gravity`], which says when it panics.
    #[must_use]
    pub fn with_gravity(mut self, gravity: Vec3) -> Self {
        self.set_gravity(gravity);
        self
    }

    /// Sets the acceleration of gravity. A new value wakes every body, and so costs their number.
    ///
    /// # Panics
    ///
    /// If it is not finite.
    pub fn set_gravity(&mut self, gravity: Vec3) {
        assert!(gravity.is_finite(), "gravity must be finite, but is {gravity}");
        if std::mem::replace(&mut self.physics.gravity, gravity) != gravity {
            self.physics.wake_up_all(true);
            self.unsettled.extend(self.body_nodes.iter().filter_map(|(_, &node)| node));
            self.update_sleep();
        }
    }
}

impl Default for RapierHost {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for RapierHost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RapierHost")
            .field("bodies", &self.physics.bodies.len())
            .field("colliders", &self.physics.colliders.len())
            .field("joints", &self.physics.impulse_joints.len())
            .finish_non_exhaustive()
    }
}
