//! Runs the simulation, and tells the view what moved.

use std::sync::mpsc::channel;
use std::time::Duration;

use mirrorset_reconcile::Sink;
use rapier3d::prelude::ChannelEventCollector;

use super::RapierHost;
use crate::error::PhysicsError;

impl RapierHost {
    /// Takes the fixed steps that are due once `elapsed` more time has passed, and returns how many:
    /// none, one or several. What is left over counts towards the next call.
    pub fn advance(&mut self, elapsed: Duration) -> u32 {
        let steps = self.clock.advance(elapsed);
        self.run(steps);
        steps
    }

    /// Takes exactly one step, for a caller that keeps its own clock.
    pub fn step(&mut self) {
        self.run(1);
    }

    /// The length of a step.
    pub fn timestep(&self) -> Duration {
        self.clock.step
    }

    /// The time that [`RapierHost::advance`] has left over, as a fraction of a step, to interpolate by.
    pub fn overstep(&self) -> f32 {
        self.clock.overstep()
    }

    fn run(&mut self, steps: u32) {
        if steps == 0 {
            return;
        }
        let (sender, collisions) = channel();
        let collector = ChannelEventCollector::new(sender, channel().0, channel().0);
        // A body that falls asleep leaves the active set in the very step that zeroes its velocity.
        self.note_active_bodies();
        for steps_left in (1..=steps).rev() {
            for body in self.travelling.iter().filter_map(|&node| self.tree.body(node).ok()) {
                body.approach_target(&mut self.physics.bodies[body.handle], steps_left);
            }
            self.physics.step_with_events(&(), &collector);
            self.wake_lone_sleepers();
            self.note_active_bodies();
            self.update_sleep();
            collisions.try_iter().for_each(|event| self.note_collision(event));
            self.note_divergence();
        }
        self.travelling.clear();
    }

    fn note_active_bodies(&mut self) {
        for handle in self.physics.islands.active_bodies() {
            if let Some(node) = self.node_of_body(handle)
                && let Ok(body) = self.tree.body_mut(node)
            {
                body.is_located = true;
                // A motor may have reached its limit, or left it.
                if !body.joints.is_empty() {
                    self.unsettled.insert(node);
                }
                if !std::mem::replace(&mut body.has_moved, true) {
                    self.moved.push(node);
                }
            }
        }
    }

    fn note_divergence(&self) {
        let quarantine = self.physics.quarantine();
        let bodies = quarantine.bodies().iter().filter_map(|&handle| self.node_of_body(handle));
        let colliders = quarantine.colliders().iter().filter_map(|&handle| self.node_of_collider(handle));
        bodies.chain(colliders).for_each(|node| self.fail(node, PhysicsError::Diverged));
    }

    /// Reads each body as it is now, so a teleport since the last step is never undone, and saves a body
    /// that had left the bounds.
    pub(super) fn report_movement(&mut self, sink: &mut Sink<'_>) {
        let [min, max] = self.bounds;
        for node in self.moved.drain(..) {
            let Ok(body) = self.tree.body_mut(node) else { continue };
            body.has_moved = false;
            let real = &self.physics.bodies[body.handle];
            if body.is_lost {
                continue;
            }
            body.report(node, real, sink);
            if real.translation().cmplt(min).any() || real.translation().cmpgt(max).any() {
                body.is_lost = true;
                self.physics.bodies[body.handle].set_enabled(false);
                sink.lost(node);
            }
        }
    }
}
