//! What every host must do, as checks that its author can run.

mod moves;
mod reports;
mod tree;
mod trial;

use std::fmt;

use trial::{Outcome, Sample, Subject};

use super::Mismatch;
use crate::api::Template;
use crate::host::{Event, Get, Inspect, Listen, NodeId, Property, Set};

type Check<H> = Box<dyn Fn(&Subject<H>) -> Outcome>;

/// The conformance suite. It drives a host through a real view, and reads it back with [`Inspect`].
///
/// ```
/// use mirrorset_reconcile::Prop;
/// use mirrorset_reconcile::mock::MockHost;
/// use mirrorset_reconcile::testing::Conformance;
///
/// Conformance::new(MockHost::new, "list", "item", Prop::new("width"), [1, 2]).run();
/// ```
#[must_use = "nothing is checked until `run`"]
pub struct Conformance<H: Inspect> {
    subject: Subject<H>,
    checks: Vec<(&'static str, Check<H>)>,
}

impl<H: Inspect> Conformance<H> {
    /// Checks of structure and properties. A `parent` node must be able to stand under the root and
    /// hold `child` nodes. Those have the property `key`, whose two `values` differ from each other
    /// and from its default.
    pub fn new<P: Property>(
        new_host: impl Fn() -> H + 'static,
        parent: H::Kind,
        child: H::Kind,
        key: P,
        values: [P::Value; 2],
    ) -> Self
    where
        H: Set<P>,
    {
        let checks: Vec<(&'static str, Check<H>)> = vec![
            ("children stand in order", Box::new(tree::children_stand_in_order)),
            ("a moved node stays itself", Box::new(tree::moved_node_stays_itself)),
            ("properties are set and cleared", Box::new(tree::properties_are_set_and_cleared)),
            ("destroyed nodes leave nothing", Box::new(tree::destroyed_nodes_leave_nothing)),
            ("a long history equals a fresh build", Box::new(tree::history_equals_fresh_build)),
            ("the view's own moves are not reported", Box::new(moves::views_moves_are_not_reported)),
        ];
        let leaf = Template::new(child).bind(key, move |sample: &Sample| values[sample.0].clone());
        let subject =
            Subject { new_host: Box::new(new_host), branch: Template::new(parent), leaf, step: Box::new(|_| {}) };
        Self { subject, checks }
    }

    /// What lets the host catch up, if it buffers or lags. It runs after each push and before each pull.
    pub fn step(mut self, step: impl Fn(&mut H) + 'static) -> Self {
        self.subject.step = Box::new(step);
        self
    }

    /// Checks events too. `fire` makes the event happen once to a `child` node.
    pub fn event<E: Event>(self, event: E, fire: impl Fn(&mut H, NodeId) + 'static) -> Self
    where
        H: Listen<E>,
    {
        self.check_too("an event is handled once, at the next pull", move |subject| {
            reports::event_is_handled_once(subject, &event, &fire)
        })
    }

    /// Checks an event that takes two nodes, such as a collision. `fire` makes it happen once between two
    /// `child` nodes, which have different parents and hold the first of the `values`. Each must hear it.
    /// What they heard before `fire` does not count.
    pub fn event_between<E: Event>(self, event: E, fire: impl Fn(&mut H, NodeId, NodeId) + 'static) -> Self
    where
        H: Listen<E>,
    {
        self.check_too("an event between two nodes is handled once by each", move |subject| {
            reports::event_is_handled_once_by_each(subject, &event, &fire)
        })
    }

    /// Checks two-way binding too. `edit` changes a `child` node's property as a user would. The two
    /// `values` differ, and the host stores each exactly.
    pub fn edit<P: Property<Value: Sync>>(
        self,
        key: P,
        values: [P::Value; 2],
        edit: impl Fn(&mut H, NodeId, &P::Value) + 'static,
    ) -> Self
    where
        H: Get<P>,
    {
        self.check_too("an edit reaches the world, and does not echo", move |subject| {
            reports::edit_reaches_the_world(subject, &key, &values, &edit)
        })
    }

    /// Checks lost nodes too. `lose` takes a `parent` node out of the host's tree, from outside.
    pub fn loss(self, lose: impl Fn(&mut H, NodeId) + 'static) -> Self {
        self.check_too("a lost node is reported, and can be replaced", move |subject| {
            reports::lost_node_is_replaced(subject, &lose)
        })
    }

    /// Checks the host's own moves too. `reparent` puts a `child` node under another `parent` node, from outside.
    pub fn reparent(self, reparent: impl Fn(&mut H, NodeId, NodeId) + 'static) -> Self {
        self.check_too("the host's own move is reported", move |subject| {
            moves::hosts_move_is_reported(subject, &reparent)
        })
    }

    /// Runs every check, each on a new host.
    ///
    /// # Errors
    ///
    /// Names each check that failed, and why.
    pub fn check(&self) -> Result<(), Mismatch> {
        let failures =
            self.checks.iter().filter_map(|(name, check)| Some(format!("{name}: {}", check(&self.subject).err()?)));
        match failures.collect::<Vec<_>>().as_slice() {
            [] => Ok(()),
            failures => Err(Mismatch::new(format!("the host does not conform:\n{}", failures.join("\n")))),
        }
    }

    /// As [`Conformance::check`], for a test.
    ///
    /// # Panics
    ///
    /// If a check fails.
    #[track_caller]
    pub fn run(&self) {
        if let Err(mismatch) = self.check() {
            panic!("{mismatch}");
        }
    }

    fn check_too(mut self, name: &'static str, check: impl Fn(&Subject<H>) -> Outcome + 'static) -> Self {
        self.checks.push((name, Box::new(check)));
        self
    }
}

impl<H: Inspect> fmt::Debug for Conformance<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.checks.iter().map(|(name, _)| name)).finish()
    }
}
