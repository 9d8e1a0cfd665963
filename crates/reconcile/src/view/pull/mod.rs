//! From the host to the world.

mod handlers;
mod lost;

use std::any::Any;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use indexmap::IndexSet;
use mirrorset_ecs::{Entity, World};

use super::Engine;
use crate::binding::{Binding, Inbound, Reading};
use crate::courier::{Courier, Log, Triggers, refusal};
use crate::host::{AnyData, Host, HostError, News, NodeId, PushId, Receiver, Sink};
use crate::outcome::Problem;
use crate::stage::{Presence, RowId};

struct Pull<'a, H: Host> {
    engine: &'a mut Engine<H>,
    world: &'a mut World,
    log: &'a mut Log,
    triggers: &'a mut Option<Box<dyn Triggers>>,
    reports: usize,
    events: usize,
    event_limit: usize,
    /// Dealt with at the end, since a later report may say that a node only moved.
    lost: IndexSet<NodeId>,
    /// Likewise, the nodes that were lost from a state that a restore has replaced.
    lost_before_restore: IndexSet<NodeId>,
    /// Made anew at the end, so that the loss which made an operation fail still finds its node.
    failed: IndexSet<NodeId>,
    /// Whether the report in hand is from a state that a restore has replaced.
    is_outdated: bool,
    /// The first panic in the user's code.
    panic: Option<Box<dyn Any + Send>>,
}

impl<H: Host> Engine<H> {
    pub(super) fn pull(&mut self, world: &mut World, courier: &mut Courier<H>, event_limit: usize) {
        let Courier { host, log, triggers, push, .. } = courier;
        let held = (!self.restores.held.is_empty()).then(|| self.restores.held.clone());
        let (reports, events, lost, lost_before_restore, failed, is_outdated, panic) = Default::default();
        let mut pull = Pull {
            engine: self,
            world,
            log,
            triggers,
            reports,
            events,
            event_limit,
            lost,
            lost_before_restore,
            failed,
            is_outdated,
            panic,
        };
        let mut sink = Sink::new(&mut pull);
        if let Some(held) = held {
            held.drain_into(&mut sink);
        }
        host.poll(&mut sink);
        let applied = sink.last_applied().unwrap_or(*push);
        if pull.reports > 0 {
            pull.finish();
        }
        let panic = pull.panic;
        self.forget_through(applied);
        if let Some(panic) = panic {
            courier.log.abandon(panic);
        }
    }

    /// Drops what was kept for reports from before this push.
    #[inline]
    fn forget_through(&mut self, applied: PushId) {
        self.stage.placings.forget_through(applied);
        self.departed.iter_mut().for_each(|departed| departed.forget_through(applied));
    }
}

impl<H: Host> Receiver for Pull<'_, H> {
    fn receive(&mut self, news: News<&dyn AnyData>, as_of: Option<PushId>) {
        if self.reports == 0 {
            self.engine.pending = true;
            // Otherwise no id can be a stranger's, and a despawn may yet be undone before the push.
            if self.engine.restores.has_rewound(self.world) {
                self.engine.observe_despawns(self.world, self.triggers);
            }
            self.engine.deferral.iter_mut().for_each(|deferral| deferral.begin_pull());
        }
        self.reports += 1;
        self.log.activity.reports += 1;
        let is_outdated = self.engine.restores.predates(self.world, as_of);
        self.is_outdated = is_outdated;
        self.contain(|pull| match news {
            News::Event { node, key, payload } => pull.dispatch(node, key, payload),
            News::Changed { node, key, value } => {
                pull.read(node, Reading { key, value, is_echo: false, is_outdated, as_of });
            }
            News::Stored { node, key, value } => {
                pull.read(node, Reading { key, value, is_echo: true, is_outdated, as_of });
            }
            News::Lost(node) if is_outdated => _ = pull.lost_before_restore.insert(node),
            News::Lost(node) => _ = pull.lost.insert(node),
            News::Reparented(node) => {
                pull.lost.swap_remove(&node);
                pull.lost_before_restore.swap_remove(&node);
                pull.engine.stage.note_reparented(node, as_of, is_outdated);
            }
            News::Pinned(node) => pull.engine.stage.nodes.pinned = node,
            News::Failed { node, error } => pull.fail(node, error),
        });
    }
}

impl<H: Host> Pull<'_, H> {
    /// Holds a panic back until the pull is over, since a host makes each report only once.
    #[inline]
    fn contain(&mut self, step: impl FnOnce(&mut Self)) {
        if let Err(panic) = catch_unwind(AssertUnwindSafe(|| step(self))) {
            self.panic.get_or_insert(panic);
            // What a handler left queued may hold reserved ids.
            self.engine.commands.clear();
        }
    }

    /// Whether a row still stands for a living entity, or for none at all.
    fn is_current(&self, row: RowId) -> bool {
        let root = self.engine.stage.row(self.engine.stage.root_row(row));
        let is_alive = root.entity == Entity::DANGLING || self.world.contains(root.entity);
        root.presence == Presence::Live && !root.orphaned && is_alive
    }

    fn read(&mut self, node: NodeId, reading: Reading<'_>) {
        // A node that has failed may lack our last write, so its values are no edits.
        let Some(origin) = self.engine.stage.origin_of(node).filter(|_| !self.failed.contains(&node)) else { return };
        if !self.is_current(origin.row()) {
            // Nothing takes the edit, so an entity that returns to this node must overwrite it.
            return self.engine.overrule(origin, |binding| binding.hears(reading.key));
        }
        let bindings = self.engine.logic(origin).bindings.clone();
        let entity = self.engine.stage.row(origin.row()).entity;
        self.engine.deferral.iter_mut().for_each(|deferral| deferral.before_report(self.world, entity));
        self.for_bindings(bindings, |binding, inbound| binding.receive(reading, origin, inbound));
        self.engine.deferral.iter_mut().for_each(|deferral| deferral.after_report(self.world, entity));
    }

    fn for_bindings(&mut self, bindings: Range<usize>, mut visit: impl FnMut(&mut dyn Binding<H>, &mut Inbound<'_>)) {
        let (stage, tallies) = (&self.engine.stage, self.engine.watchers.tallies());
        for worker in self.engine.bindings[bindings].iter_mut().map(|bound| &mut bound.worker) {
            let (again, deferral) = (&mut worker.due.again, self.engine.deferral.as_deref_mut());
            visit(
                &mut *worker.logic,
                &mut Inbound { world: self.world, stage, tallies, log: self.log, again, deferral },
            );
        }
    }

    fn fail(&mut self, node: Option<NodeId>, error: HostError) {
        let (stage, problem) = (&self.engine.stage, refusal(("an earlier operation", None), error));
        match node.and_then(|node| stage.nodes.spot_of(node)) {
            Some(spot) => {
                self.log.faults.push(stage.subject_at(stage.wanted.origin(spot)).fault(problem));
                self.failed.extend(node);
            }
            None => self.log.faults.push(problem.into()),
        }
    }

    fn finish(&mut self) {
        self.contain(|pull| pull.engine.deferral.iter_mut().for_each(|deferral| deferral.settle(pull.world)));
        let bindings = 0..self.engine.bindings.len();
        self.contain(|pull| pull.for_bindings(bindings, |binding, inbound| binding.finish_pull(inbound)));
        self.is_outdated = false;
        self.apply_loss_policies();
        for &node in &self.failed {
            self.engine.stage.nodes.spot_of(node).into_iter().for_each(|spot| self.engine.stage.renew(spot));
        }
        if self.events > self.event_limit {
            self.log.faults.push(Problem::EventOverflow(self.events - self.event_limit).into());
        }
    }
}
