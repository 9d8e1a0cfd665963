//! From the host to the world.

use std::collections::HashMap;
use std::ops::Range;

use indexmap::IndexSet;
use mirrorset_ecs::{Entity, World, WorldError};

use super::Engine;
use crate::binding::{Binding, Inbound, Reading};
use crate::context::{Context, Requests};
use crate::courier::{Courier, Log, Triggers, refusal};
use crate::host::{AnyData, Host, HostError, News, NodeId, PushId, Receiver, Sink};
use crate::outcome::Problem;
use crate::rule::Lost;
use crate::stage::{Origin, Presence, ROOT, RowId};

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
}

impl<H: Host> Engine<H> {
    pub(super) fn pull(&mut self, world: &mut World, courier: &mut Courier<H>, event_limit: usize) {
        let Courier { host, log, triggers, push, .. } = courier;
        let held = (!self.restores.held.is_empty()).then(|| self.restores.held.clone());
        let mut pull =
            Pull { engine: self, world, log, triggers, reports: 0, events: 0, event_limit, lost: IndexSet::new() };
        let mut sink = Sink::new(&mut pull);
        if let Some(held) = held {
            held.drain_into(&mut sink);
        }
        host.poll(&mut sink);
        let applied = sink.last_applied().unwrap_or(*push);
        if pull.reports > 0 {
            pull.finish();
        }
        self.stage.anchorings.forget_through(applied);
        if let Some(departed) = self.departed.as_mut().filter(|departed| !departed.is_empty()) {
            departed.retain(|_, &mut (_, destroyed_in)| destroyed_in > applied);
        }
    }

    /// Makes the next push show the world's values in place of a node's drafts.
    pub(super) fn discard_drafts(&mut self, origin: Origin) {
        let bindings = self.logic(origin).bindings.clone();
        for worker in self.bindings[bindings].iter_mut().map(|bound| &mut bound.worker) {
            if worker.logic.draft(origin.row).is_some() {
                worker.logic.overrule(origin.row);
                worker.due.again.push(origin.row);
                self.pending = true;
            }
        }
    }
}

impl<H: Host> Receiver for Pull<'_, H> {
    fn receive(&mut self, news: News<&dyn AnyData>, as_of: Option<PushId>) {
        if self.reports == 0 {
            self.engine.pending = true;
            self.engine.observe_despawns(self.world, self.triggers);
            self.engine.deferral.iter_mut().for_each(|deferral| deferral.begin_pull());
        }
        self.reports += 1;
        self.log.activity.reports += 1;
        let is_outdated = self.engine.restores.predates(self.world, as_of);
        match news {
            News::Event { node, key, payload } => self.dispatch(node, key, payload),
            News::Changed { node, key, value } => {
                self.read(node, Reading { key, value, is_echo: false, is_outdated, as_of });
            }
            News::Stored { node, key, value } => {
                self.read(node, Reading { key, value, is_echo: true, is_outdated, as_of });
            }
            News::Lost(node) => _ = self.lost.insert(node),
            News::Reparented(node) => {
                self.lost.swap_remove(&node);
                self.engine.stage.set_adrift(node, as_of);
            }
            News::Pinned(node) => self.engine.stage.nodes.pinned = node,
            News::Failed { node, error } => self.fail(node, error),
        }
    }
}

impl<H: Host> Pull<'_, H> {
    /// Whether a row still stands for a living entity, or for none at all.
    fn is_current(&self, row: RowId) -> bool {
        let root = self.engine.stage.row(self.engine.stage.root_row(row));
        let is_alive = root.entity == Entity::DANGLING || self.world.contains(root.entity);
        root.presence == Presence::Live && !root.orphaned && is_alive
    }

    fn read(&mut self, node: NodeId, reading: Reading<'_>) {
        let Some(origin) = self.engine.stage.origin_of(node) else { return };
        let bindings = self.engine.logic(origin).bindings.clone();
        if !self.is_current(origin.row()) {
            // Nothing takes the edit, so an entity that returns to this node must overwrite it.
            return self.engine.bindings[bindings].iter_mut().for_each(|bound| bound.worker.logic.overrule(origin.row));
        }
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

    fn dispatch(&mut self, node: NodeId, key: &dyn AnyData, payload: &dyn AnyData) {
        self.events += 1;
        let Some(mut spot) = self.engine.stage.nodes.spot_of(node).filter(|_| self.events <= self.event_limit) else {
            return;
        };
        let target = self.engine.stage.wanted.origin(spot).row();
        if !self.is_current(target) && self.engine.stage.row(target).presence != Presence::Exiting {
            return;
        }
        while self.handle(self.engine.stage.wanted.origin(spot), target, key, payload) {
            match self.engine.stage.wanted.parent(spot) {
                Some(ROOT) | None => break,
                Some(parent) => spot = parent,
            }
        }
    }

    /// Runs one node's handlers of an event, and says whether it goes on to the node above.
    fn handle(&mut self, origin: Origin, target: RowId, key: &dyn AnyData, payload: &dyn AnyData) -> bool {
        let (mut handled, mut bubbles) = (false, false);
        let exiting = self.engine.stage.row(origin.row()).presence == Presence::Exiting;
        for position in 0..self.engine.logic(origin).handlers.len() {
            let handler = self.engine.logic(origin).handlers[position].clone();
            if handler.key.equals(key) && (exiting || self.is_current(origin.row())) {
                self.log.note_writer(self.engine.stage.subject_at(origin), "the handler of", key);
                bubbles |= self.run(origin, target, |context| (handler.run)(context, payload)).bubble;
                handled = true;
            }
        }
        bubbles || !handled
    }

    fn run(&mut self, origin: Origin, target: RowId, handler: impl FnOnce(&mut Context<'_>)) -> Requests {
        let Engine { stage, commands, departed, members, .. } = &mut *self.engine;
        // A handler that panicked may have left some.
        commands.clear();
        let (none, row) = (HashMap::new(), origin.row());
        let departed = departed.as_ref().unwrap_or(&none);
        let mut context =
            Context { world: self.world, commands, stage, departed, row, target, requests: Requests::default() };
        handler(&mut context);
        let requests = context.requests;
        self.log.activity.handlers += 1;
        let rejected = commands.apply(self.world).err().into_iter().flat_map(|error| error.rejected);
        for rejected in rejected {
            let has_no_entity = stage.row(row).entity == Entity::DANGLING;
            let problem = match rejected.cause {
                WorldError::NoSuchEntity(Entity::DANGLING) if has_no_entity => {
                    Problem::NoEntity(rejected.command.into())
                }
                _ => Problem::Command(rejected),
            };
            self.log.faults.push(stage.subject_at(origin).fault(problem));
        }
        let root = stage.root_row(row);
        if requests.release && stage.row(root).presence == Presence::Exiting {
            members[stage.blocks[root.block].rule].drop_row(root.row);
        }
        if requests.discard_drafts {
            self.engine.discard_drafts(origin);
        }
        requests
    }

    fn fail(&mut self, node: Option<NodeId>, error: HostError) {
        let (stage, problem) = (&mut self.engine.stage, refusal(("an earlier operation", None), error));
        match node.and_then(|node| stage.nodes.spot_of(node)) {
            Some(spot) => {
                self.log.faults.push(stage.subject_at(stage.wanted.origin(spot)).fault(problem));
                stage.renew(spot);
            }
            None => self.log.faults.push(problem.into()),
        }
    }

    fn finish(&mut self) {
        self.engine.deferral.iter_mut().for_each(|deferral| deferral.settle(self.world));
        self.for_bindings(0..self.engine.bindings.len(), |binding, inbound| binding.finish_pull(inbound));
        let stage = &self.engine.stage;
        // A host may report every node of a subtree, so each is walked only once.
        let mut spots = IndexSet::new();
        for &node in &self.lost {
            if stage.nodes.spot_of(node).is_none_or(|spot| !spots.contains(&spot)) {
                spots.extend(stage.nodes.subtree(node));
            }
        }
        let rows: IndexSet<RowId> =
            spots.into_iter().map(|spot| stage.root_row(stage.wanted.origin(spot).row())).collect();
        rows.into_iter().for_each(|row| self.apply_loss_policy(row));
        if self.events > self.event_limit {
            self.log.faults.push(Problem::EventOverflow(self.events - self.event_limit).into());
        }
    }

    fn apply_loss_policy(&mut self, row: RowId) {
        let (rule, entity) = (self.engine.stage.blocks[row.block].rule, self.engine.stage.row(row).entity);
        let origin = Origin { block: row.block as u32, row: row.row, part: 0 };
        if !self.is_current(row) {
            return self.engine.members[rule].drop_row(row.row);
        }
        let members = &mut self.engine.members[rule];
        members.drop_row(row.row);
        let losses = members.losses.note(entity, self.engine.pushes);
        let too_often = losses > members.selection.remount_limit;
        match members.selection.on_lost.clone() {
            Lost::Remount => {}
            Lost::Despawn => _ = self.run(origin, row, |context| context.despawn()),
            Lost::StayUnmounted => {
                members.losses.benched.insert(entity);
                return;
            }
            Lost::Run(handler) => _ = self.run(origin, row, &*handler),
        }
        if too_often && self.is_current(row) {
            self.engine.members[rule].losses.benched.insert(entity);
            self.log.faults.push(self.engine.stage.subject_at(origin).fault(Problem::RemountLimit(losses)));
        }
    }
}
