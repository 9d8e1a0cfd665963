//! All of a view but its host, and the steps of a push.

use std::panic::{AssertUnwindSafe, catch_unwind};

use mirrorset_ecs::World;

use crate::bind::Bindings;
use crate::commit::{Commit, exchange_adopted, has_refused_work};
use crate::graph::Graph;
use crate::host::{Host, ValueBatch};
use crate::plan::RuleId;
use crate::pull::Inbox;
use crate::select::{Frame, Selection};
use crate::sender::Sender;
use crate::tree::Tree;

pub(crate) struct Engine<H: Host> {
    pub(crate) tree: Tree,
    pub(crate) graph: Graph,
    pub(crate) selection: Selection<H::Kind>,
    pub(crate) bindings: Bindings<H>,
    pub(crate) commit: Commit,
    pub(crate) inbox: Inbox,
    /// Lent to the host's sink during a pull.
    pub(crate) batch: ValueBatch,
    pub(crate) pushes: u64,
    /// Whether the next push has work even if the world has not changed.
    pub(crate) has_work: bool,
    /// Whether any rule has adopted roots.
    pub(crate) adopts: bool,
}

impl<H: Host> Engine<H> {
    pub(crate) fn new(world: &mut World) -> Self {
        Self {
            tree: Tree::new(),
            graph: Graph::default(),
            selection: Selection::new(world),
            bindings: Bindings::new(),
            commit: Commit::default(),
            inbox: Inbox::new(world),
            batch: ValueBatch::default(),
            pushes: 0,
            has_work: false,
            adopts: false,
        }
    }

    #[inline]
    pub(crate) fn push(&mut self, world: &World, sender: &mut Sender<H>) {
        self.graph.refresh(world);
        self.pushes += 1;
        let has_rewound = self.inbox.restores.has_rewound(world);
        if has_rewound && self.inbox.restores.show(world, sender) {
            self.overrule_held_changes();
        }
        let Self { tree, graph, selection, .. } = self;
        self.has_work |= graph.observe(world, tree, &mut sender.causes);
        self.has_work |= selection.observe_despawns((world, has_rewound), (tree, graph), &mut sender.causes);
        if self.has_work {
            self.apply_and_commit(world, sender);
        }
    }

    /// Forgets a rule, whose nodes the next push destroys.
    pub(crate) fn remove_rule(&mut self, rule: RuleId) {
        let plans: Vec<_> = self.tree.order.iter().copied().filter(|&plan| self.tree[plan].plan.rule == rule).collect();
        self.selection.remove_rule(&mut self.tree, rule, &plans);
        self.bindings.remove_plans(&plans);
        self.inbox.remove_rule(rule, &plans);
        self.graph.remove_rule(rule);
        self.tree.abandon(&plans);
        self.has_work = true;
    }

    /// Destroys every node.
    pub(crate) fn close(&mut self, sender: &mut Sender<H>) {
        for plan in self.tree.plans() {
            let instances: Vec<_> = self.tree.instances_of(plan).collect();
            instances.into_iter().for_each(|instance| self.tree.retire_instance(instance));
        }
        self.commit.destroy_nodes(&mut self.tree, sender);
        if let Some(panic) = sender.commit() {
            sender.log.abandon(panic);
        }
    }

    /// Even a push that a panic cuts short is committed, or the host would misdate its next reports.
    #[inline(never)]
    fn apply_and_commit(&mut self, world: &World, sender: &mut Sender<H>) {
        let outcome = catch_unwind(AssertUnwindSafe(|| self.apply_changes(world, sender)));
        if let Some(panic) = sender.commit().or(outcome.err()) {
            std::mem::take(&mut self.tree.work.arriving).into_iter().for_each(|plan| self.tree.enqueue_arrivals(plan));
            sender.log.abandon(panic);
        }
    }

    /// Each step clears its work only when it is done, so after a panic in the user's code the next push carries on.
    fn apply_changes(&mut self, world: &World, sender: &mut Sender<H>) {
        let Self { tree, graph, selection, bindings, commit, inbox, .. } = self;
        selection.update(&mut Frame { world, tree, graph, log: &mut sender.log, now: self.pushes });

        let is_reshaped = commit.is_needed(tree);
        if is_reshaped {
            if self.adopts {
                exchange_adopted(tree, &selection.shapes, sender);
            }
            commit.create_nodes(tree, &selection.shapes.kinds, sender);
        }
        inbox.hooks.observe(world, tree);
        if is_reshaped {
            bindings.forget_retired(tree, graph);
        }
        bindings.update(world, tree, graph, sender);
        if is_reshaped {
            inbox.note_retired(world, tree, sender.current_push());
            commit.place_and_destroy(tree, sender);
        }

        graph.forget_unmounted(tree);
        selection.shapes.forget_unmounted(tree);
        tree.finish_push(|plan, rows| {
            bindings.trim(plan, rows);
            selection.shapes.trim(plan, rows);
        });
        self.has_work = selection.has_departures(tree) || has_refused_work(tree) || bindings.has_retries;
    }

    /// Has this push take back what the host changed before a restore, or the host would go on from there.
    #[cold]
    fn overrule_held_changes(&mut self) {
        self.has_work = true;
        self.inbox.restores.held.for_each_changed(|node, key| {
            if let Some(at) = self.tree.locate(node) {
                self.bindings.overrule(&mut self.graph, at, key);
            }
        });
    }
}
