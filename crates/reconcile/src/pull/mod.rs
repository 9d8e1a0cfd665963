//! From the host to the world.

mod context;
mod departed;
mod handlers;
mod hooks;
mod lost;
mod restores;
mod values;

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

pub use context::Context;
use departed::Departed;
pub(crate) use handlers::Handler;
use hooks::Hooks;
pub(crate) use hooks::{Hook, Moment};
pub(crate) use lost::LossPolicy;
pub use lost::Lost;
use mirrorset_ecs::{Commands, World};
use restores::Restores;

use crate::bind::{Bindings, Recipient};
use crate::collections::{OrderedMap, OrderedSet};
use crate::commit::HostMove;
use crate::engine::Engine;
use crate::graph::{Causes, Graph};
use crate::host::{AnyData, Host, HostError, News, NodeId, PushId, Receiver, Sink, ValueBatch};
use crate::outcome::{Log, Problem};
use crate::plan::{PlanId, RuleId};
use crate::select::Selection;
use crate::sender::{Sender, refusal};
use crate::tree::{Flag, InstanceId, Life, Tree};

/// What a view keeps in order to deal with its host's reports.
pub(crate) struct Inbox {
    /// By plan, then part.
    handlers: Vec<Vec<Rc<[Rc<Handler>]>>>,
    has_handlers: bool,
    pub(crate) hooks: Hooks,
    pub(crate) loss_policies: OrderedMap<RuleId, LossPolicy>,
    pub(crate) event_limit: usize,
    pub(crate) restores: Restores,
    departed: Departed,
    commands: Commands,
    /// Those of the batch of values in hand.
    recipients: Vec<Recipient>,
}

impl Inbox {
    pub(crate) fn new(world: &World) -> Self {
        Self {
            handlers: Vec::new(),
            has_handlers: false,
            hooks: Hooks::default(),
            loss_policies: OrderedMap::default(),
            event_limit: 1_000_000,
            restores: Restores::new(world),
            departed: Departed::default(),
            commands: world.commands(),
            recipients: Vec::new(),
        }
    }

    /// Adds those of a plan's next part.
    pub(crate) fn add_handlers(&mut self, plan: PlanId, handlers: &[Rc<Handler>]) {
        self.has_handlers |= !handlers.is_empty();
        self.handlers.resize_with(self.handlers.len().max(plan.index() + 1), Vec::new);
        self.handlers[plan.index()].push(handlers.into());
    }

    /// Its hooks stay until the push that destroys its nodes.
    pub(crate) fn remove_rule(&mut self, rule: RuleId, plans: &[PlanId]) {
        self.loss_policies.swap_remove(&rule);
        plans.iter().for_each(|plan| self.handlers[plan.index()].clear());
    }

    /// Comes before a push destroys nodes, since a handler may yet be told of them.
    #[inline]
    pub(crate) fn note_retired(&mut self, world: &World, tree: &Tree, push: PushId) {
        if self.has_handlers && !tree.work.retired.is_empty() {
            self.departed.remember(world, tree, push);
        }
    }
}

/// One pull.
struct Pull<'a, H: Host> {
    world: &'a mut World,
    tree: &'a mut Tree,
    graph: &'a mut Graph,
    selection: &'a mut Selection<H::Kind>,
    bindings: &'a mut Bindings<H>,
    inbox: &'a mut Inbox,
    log: &'a mut Log,
    causes: &'a mut Option<Box<dyn Causes>>,
    /// How many pushes there have been, and the last that sent anything.
    now: u64,
    last_push: PushId,
    has_reports: bool,
    events: usize,
    /// Whether the report in hand is from a state that a restore has replaced.
    is_outdated: bool,
    /// Each with whether its loss is outdated. Dealt with at the end, since a later report may say that it only moved.
    lost: OrderedMap<NodeId, bool>,
    moved: OrderedMap<NodeId, HostMove>,
    /// Made anew at the end, so that the loss which made an operation fail still finds its node.
    failed: OrderedSet<NodeId>,
    /// The first panic in the user's code.
    panic: Option<Box<dyn Any + Send>>,
}

impl<H: Host> Engine<H> {
    pub(crate) fn pull(&mut self, world: &mut World, sender: &mut Sender<H>) {
        let Self { tree, graph, selection, bindings, inbox, commit, batch, .. } = self;
        let Sender { host, log, causes, push: last_push, .. } = sender;
        let held = (!inbox.restores.held.is_empty()).then(|| inbox.restores.held.clone());
        let (has_reports, events, is_outdated, lost, moved, failed, panic) = Default::default();
        let mut pull = Pull {
            world,
            tree,
            graph,
            selection,
            bindings,
            inbox,
            log,
            causes,
            now: self.pushes,
            last_push: *last_push,
            has_reports,
            events,
            is_outdated,
            lost,
            moved,
            failed,
            panic,
        };
        if pull.inbox.hooks.has_calls() {
            pull.begin();
            pull.run_hooks();
        }
        let mut applied = PushId::default();
        pull.contain(|pull| {
            let mut sink = Sink::new(pull, batch);
            held.inspect(|held| held.drain_into(&mut sink));
            host.poll(&mut sink);
            applied = sink.last_applied().unwrap_or(*last_push);
        });
        pull.contain(|pull| batch.deliver_to(pull));
        if pull.has_reports {
            self.has_work = true;
            if !pull.moved.is_empty() {
                commit.moves.apply_host_moves(pull.tree, std::mem::take(&mut pull.moved));
            }
            pull.finish();
        }
        let panic = pull.panic;
        commit.moves.forget_through(applied);
        inbox.departed.forget_through(applied);
        if let Some(panic) = panic {
            log.abandon(panic);
        }
    }
}

impl<H: Host> Receiver for Pull<'_, H> {
    fn receive(&mut self, news: News<&dyn AnyData>, as_of: Option<PushId>) {
        let is_outdated = self.note_reports(1, as_of);
        self.contain(|pull| match news {
            News::Event { node, key, payload } => pull.dispatch(node, key, payload),
            News::Lost(node) => *pull.lost.entry(node).or_insert(true) &= is_outdated,
            News::Reparented(node) => {
                pull.lost.swap_remove(&node);
                pull.moved.insert(node, HostMove { as_of: as_of.unwrap_or(pull.last_push), is_overruled: is_outdated });
            }
            News::Pinned(node) => pull.tree.pinned = node,
            News::Failed { node, error } => pull.fail(node, error),
        });
    }

    fn receive_values(&mut self, batch: &ValueBatch) {
        self.read_values(batch);
    }

    fn hold(&mut self, panic: Box<dyn Any + Send>) {
        self.panic.get_or_insert(panic);
    }
}

impl<H: Host> Pull<'_, H> {
    /// Comes before some reports are dealt with, and says whether they are outdated.
    #[inline]
    fn note_reports(&mut self, count: usize, as_of: Option<PushId>) -> bool {
        if !self.has_reports {
            self.begin();
        }
        self.log.activity.reports += count;
        self.is_outdated = self.inbox.restores.predates(self.world, as_of);
        self.is_outdated
    }

    /// Comes before the first report or hook.
    #[cold]
    fn begin(&mut self) {
        self.has_reports = true;
        // Otherwise no id can be another entity's, and a despawn may yet be undone before the push.
        if self.inbox.restores.has_rewound(self.world) {
            self.selection.observe_despawns((self.world, true), (self.tree, self.graph), self.causes);
        }
        self.bindings.deferral.iter_mut().for_each(|deferral| deferral.begin_pull());
    }

    /// Holds a panic back until the pull is over, since a host makes each report only once.
    #[inline(always)]
    fn contain(&mut self, step: impl FnOnce(&mut Self)) {
        if let Err(panic) = catch_unwind(AssertUnwindSafe(|| step(self))) {
            self.hold(panic);
            // What a handler left queued may hold reserved ids.
            self.inbox.commands.clear();
        }
    }

    /// Whether an instance still stands for a living entity, or for none at all.
    #[inline]
    fn is_current(&self, instance: InstanceId) -> bool {
        let record = &self.tree[instance];
        record.life == Life::Live
            && !record.is(Flag::Orphaned)
            && record.entity.is_none_or(|it| self.world.contains(it))
    }

    fn fail(&mut self, node: Option<NodeId>, error: HostError) {
        let problem = refusal("an earlier operation", None, error);
        match node.and_then(|node| self.tree.locate(node)) {
            Some(at) => {
                self.log.faults.push(self.tree.fault(at, problem));
                self.failed.extend(node);
            }
            None => self.log.faults.push(problem.into()),
        }
    }

    fn finish(&mut self) {
        self.contain(|pull| pull.bindings.finish_pull((pull.world, pull.tree, pull.graph, pull.log, &mut pull.panic)));
        self.is_outdated = false;
        if !self.lost.is_empty() {
            self.apply_loss_policies();
        }
        if !self.failed.is_empty() {
            let failed: Vec<_> = self.failed.iter().filter_map(|&node| self.tree.locate(node)).collect();
            self.tree.reclaim_ancestors(&failed);
            failed.into_iter().for_each(|at| self.tree.replace_node(at));
        }
        if self.events > self.inbox.event_limit {
            self.log.faults.push(Problem::EventOverflow(self.events - self.inbox.event_limit).into());
        }
    }
}
