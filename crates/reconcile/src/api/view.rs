//! The view: rules at work on one host.

use std::fmt;
use std::sync::atomic::{AtomicUsize, Ordering};

use mirrorset_ecs::{World, WorldError, WorldId};

use super::Rule;
use super::check::{Checked, check};
use super::compile::compile;
use super::containers::Containers;
use super::names::{Declared, slot_name};
use crate::engine::Engine;
use crate::host::Host;
use crate::outcome::{Activity, CloseError, Fault, Problem, ViewError};
use crate::plan::RuleId;
use crate::sender::Sender;

/// Keeps one host's tree in step with one world.
///
/// A frame is [`View::pull`], the program's own systems, then [`View::push`]. The view keeps all that
/// it knows to itself, so any number can share a world, and one can be added or dropped at any time.
///
/// ```
/// use mirrorset_ecs::{With, World};
/// use mirrorset_reconcile::mock::MockHost;
/// use mirrorset_reconcile::{Prop, Rule, Template, View};
///
/// struct Health(u32);
///
/// let mut world = World::new();
/// let mut view = View::new(&mut world, MockHost::new());
/// let bar = Template::new("bar").bind(Prop::new("fill"), |health: &Health| health.0);
/// view.add(&mut world, Rule::new::<With<Health>>(bar))?;
///
/// world.spawn((Health(7),));
/// view.push(&world)?;
/// assert_eq!(view.host().tree().to_string(), "bar fill=7\n");
/// # Ok::<(), mirrorset_reconcile::ViewError>(())
/// ```
pub struct View<H: Host> {
    pub(crate) sender: Sender<H>,
    pub(crate) engine: Engine<H>,
    /// In the order added.
    rules: Vec<AddedRule<H>>,
    world: WorldId,
    containers: Containers,
    /// Whether a rule has been added or removed since the last push, which checks the names that it uses.
    has_new_rules: bool,
    settle_limit: usize,
}

struct AddedRule<H: Host> {
    id: RuleId,
    rule: Rule<H>,
    declared: Declared,
}

/// Names a rule that has been [inserted](View::insert) in a view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RuleHandle(RuleId);

impl<H: Host> View<H> {
    /// A view with no rules.
    pub fn new(world: &mut World, host: H) -> Self {
        Self {
            sender: Sender::new(host),
            engine: Engine::new(world),
            rules: Vec::new(),
            world: world.id(),
            containers: Containers::default(),
            has_new_rules: false,
            settle_limit: 32,
        }
    }

    /// Adds a rule, which the next push applies to every entity. In a container, its nodes come after
    /// those of earlier rules.
    ///
    /// # Errors
    ///
    /// If the rule contradicts itself or an earlier one, reads an input that it can never have, or the
    /// world is not this view's. The view is then as it was.
    pub fn add(&mut self, world: &mut World, rule: Rule<H>) -> Result<(), ViewError> {
        self.insert(world, rule).map(drop)
    }

    /// As [`View::add`], for a rule that is to be [removed](View::remove) later.
    ///
    /// # Errors
    ///
    /// As [`View::add`].
    pub fn insert(&mut self, world: &mut World, rule: Rule<H>) -> Result<RuleHandle, ViewError> {
        // Counted across views, so that one view's handle names nothing in another.
        static NEXT_ID: AtomicUsize = AtomicUsize::new(0);
        let id = RuleId(NEXT_ID.fetch_add(1, Ordering::Relaxed));
        self.add_as(id, world, rule).map(|()| RuleHandle(id))
    }

    /// Takes a rule out, unless it has gone already. The next push destroys its nodes, without an exit, and nothing of it
    /// stays behind. Other rules' nodes leave its slots, and are hidden if they stood in its containers.
    pub fn remove(&mut self, RuleHandle(id): RuleHandle) -> Option<Rule<H>> {
        let position = self.rules.iter().position(|added| added.id == id)?;
        self.engine.remove_rule(id);
        self.containers.remove_rule(&mut self.engine.tree, id);
        self.has_new_rules = true;
        Some(self.rules.remove(position).rule)
    }

    /// Brings the host up to date with the world, at the cost of what has changed since the last push.
    ///
    /// # Errors
    ///
    /// Lists what failed. All else was done, and what the host refused is tried again at the next push.
    ///
    /// # Panics
    ///
    /// If one of the rules' closures does, or the host. What was sent is committed, and the next push does the rest. A
    /// call in which the host panicked counts as refused; if it may have had an effect, [rebuild](View::rebuild).
    #[inline]
    pub fn push(&mut self, world: &World) -> Result<Activity, ViewError> {
        self.check_world(world)?;
        self.push_changes(world);
        self.sender.log.close()
    }

    /// Brings what happened in the host to the world, in order of arrival: runs handlers, writes back
    /// two-way properties, and applies the policies for lost nodes.
    ///
    /// # Errors
    ///
    /// Lists what failed. All else was done.
    ///
    /// # Panics
    ///
    /// If one of the rules' closures does. The other reports are dealt with, and the first panic then resumes.
    pub fn pull(&mut self, world: &mut World) -> Result<Activity, ViewError> {
        self.check_world(world)?;
        self.engine.pull(world, &mut self.sender);
        self.sender.log.close()
    }

    /// Repeats pull and push until a round is quiet.
    ///
    /// # Errors
    ///
    /// The faults of the first round that has any, or [`Problem::Unsettled`] at the
    /// [limit](View::set_settle_limit), naming the bindings and handlers that kept it going.
    pub fn settle(&mut self, world: &mut World) -> Result<Activity, ViewError> {
        self.check_world(world)?;
        let settled = (0..self.settle_limit).any(|round| {
            // What was at work only in the early rounds is not what keeps it going.
            if round == self.settle_limit / 2 {
                self.sender.log.writers = Some(Default::default());
            }
            let before = self.sender.log.activity;
            self.engine.pull(world, &mut self.sender);
            self.push_changes(world);
            let (log, after) = (&self.sender.log, self.sender.log.activity);
            let is_quiet = (before.operations, before.reports) == (after.operations, after.reports);
            !log.faults.is_empty() || is_quiet && !self.engine.inbox.hooks.has_calls()
        });
        let writers = self.sender.log.writers.take().unwrap_or_default();
        if !settled {
            self.sender.log.faults.push(Problem::Unsettled(writers.into_iter().collect()).into());
        }
        self.sender.log.close()
    }

    /// Destroys all the view's nodes, and gives the host back. Dropping a view only drops its host.
    ///
    /// # Errors
    ///
    /// Lists the nodes that the host would not destroy, and gives the host back all the same.
    pub fn close(mut self) -> Result<H, CloseError<H>> {
        // A call that panicked may have left faults, which no longer matter.
        self.sender.log.faults.clear();
        self.engine.close(&mut self.sender);
        match self.sender.log.close() {
            Ok(_) => Ok(self.sender.host),
            Err(error) => Err(CloseError { host: Box::new(self.sender.host), error }),
        }
    }

    /// Starts afresh in another host, and returns the old one as it is. The next push builds the same rules into the new
    /// one. This is the way on from a host whose state is in doubt, as after a panic halfway through a call.
    ///
    /// Drafts and exits do not carry over.
    ///
    /// # Errors
    ///
    /// If the world is not this view's. The view is then as it was.
    pub fn rebuild(&mut self, world: &mut World, host: H) -> Result<H, ViewError> {
        self.check_world(world)?;
        let mut fresh = self.with_same_rules(world, host)?;
        (fresh.engine.inbox.event_limit, fresh.settle_limit) = (self.engine.inbox.event_limit, self.settle_limit);
        Ok(std::mem::replace(self, fresh).sender.host)
    }

    /// The host.
    pub fn host(&self) -> &H {
        &self.sender.host
    }

    /// The host, to step or otherwise drive it.
    pub fn host_mut(&mut self) -> &mut H {
        &mut self.sender.host
    }

    /// How many events one pull handles. It drops any more, and reports how many. By default, 1,000,000.
    pub fn set_event_limit(&mut self, events: usize) {
        self.engine.inbox.event_limit = events;
    }

    /// How many rounds a [settle](View::settle) may take, the quiet one included. By default, 32.
    pub fn set_settle_limit(&mut self, rounds: usize) {
        self.settle_limit = rounds;
    }

    /// A new view of the same rules, under the same handles.
    pub(crate) fn with_same_rules(&self, world: &mut World, host: H) -> Result<Self, ViewError> {
        let mut fresh = Self::new(world, host);
        self.rules.iter().try_for_each(|added| fresh.add_as(added.id, world, added.rule.clone()))?;
        Ok(fresh)
    }

    fn add_as(&mut self, id: RuleId, world: &mut World, rule: Rule<H>) -> Result<(), ViewError> {
        self.check_world(world)?;
        let earlier = self.rules.iter().map(|added| &added.declared);
        let checked = check(&rule).and_then(|checked| checked.declared.check_beside(earlier).map(|()| checked));
        let Checked { declared, reads_positions, .. } =
            checked.map_err(|problem| Fault { rule: Some(rule.name.clone()), ..problem.into() })?;
        let view = (&mut self.engine, &mut self.containers, world);
        compile(view, (id, &rule), self.sender.host.child_order(), reads_positions);
        self.rules.push(AddedRule { id, rule, declared });
        self.has_new_rules = true;
        Ok(())
    }

    #[inline]
    fn push_changes(&mut self, world: &World) {
        if self.has_new_rules {
            self.report_unknown_names();
        }
        self.engine.push(world, &mut self.sender);
    }

    /// A slot or container may be declared by a later rule, so a name is known to be wrong only at a push.
    #[cold]
    fn report_unknown_names(&mut self) {
        let containers = self.containers.undeclared().map(|name| Problem::UnknownContainer(name.to_owned()).into());
        let slots = self.rules.iter().filter_map(|AddedRule { rule, .. }| {
            let key = rule.criteria.nesting?.key;
            let is_known = key.name.is_empty() || self.rules.iter().any(|added| added.declared.has_slot(key));
            (!is_known).then(|| Fault { rule: Some(rule.name.clone()), ..Problem::UnknownSlot(slot_name(key)).into() })
        });
        self.sender.log.faults.extend(containers.chain(slots));
        self.has_new_rules = false;
    }

    #[inline]
    pub(super) fn check_world(&self, world: &World) -> Result<(), Fault> {
        if world.id() == self.world { Ok(()) } else { Err(Problem::World(WorldError::WrongWorld).into()) }
    }
}

impl<H: Host> fmt::Debug for View<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rules = Vec::from_iter(self.rules.iter().map(|added| &added.rule));
        f.debug_struct("View").field("rules", &rules).field("nodes", &self.node_count()).finish_non_exhaustive()
    }
}
