//! All a view's bindings.

use std::fmt::Debug;
use std::ops::Range;

use mirrorset_ecs::World;

use super::{Binding, BindingRecipe, Deferral, Inbound, Pass, Reading};
use crate::collections::{Row, RowSet, Scratch};
use crate::graph::{DependentId, Domain, Graph, Topic};
use crate::host::{AnyData, Host};
use crate::outcome::Log;
use crate::plan::{Part, PlanId};
use crate::sender::Sender;
use crate::tree::{Position, Tree};

/// Which of a view's bindings this is, and where.
#[derive(Clone, Copy)]
pub(super) struct Address {
    pub(super) watcher: DependentId,
    pub(super) plan: PlanId,
    pub(super) part: Part,
    pub(super) runs_in_exit: bool,
    refers_to_nodes: bool,
}

pub(crate) struct Bindings<H: Host> {
    /// Each part's together, in the order declared.
    all: Vec<(Address, Box<dyn Binding<H>>)>,
    /// By plan, then part: positions in `all`.
    ranges: Vec<Vec<Range<usize>>>,
    pub(crate) deferral: Option<Box<dyn Deferral>>,
    /// The rows for which the host has refused a call of the binding that is running.
    refused: Vec<Row>,
    /// Whether the host refused any in the last push.
    pub(crate) has_retries: bool,
}

impl<H: Host> Bindings<H> {
    pub(crate) fn new() -> Self {
        Self { all: Vec::new(), ranges: Vec::new(), deferral: None, refused: Vec::new(), has_retries: false }
    }

    /// Adds those of a plan's next part.
    pub(crate) fn add<'r>(
        &mut self,
        (world, tree, graph): (&mut World, &mut Tree, &mut Graph),
        (plan, part): (PlanId, Part),
        recipes: impl Iterator<Item = &'r BindingRecipe<H>>,
    ) {
        let first = self.all.len();
        for BindingRecipe { dependencies, build, .. } in recipes {
            let watcher =
                graph.add(world, dependencies, Domain::Instances(plan), Some(Topic::Binding(graph.next_id())));
            let (binding, refers_to_nodes) = (build(), dependencies.nodes);
            if refers_to_nodes {
                tree.work.retargeted.get_or_insert_default();
            }
            self.deferral = self.deferral.take().or_else(|| binding.deferral());
            self.all.push((Address { watcher, plan, part, runs_in_exit: dependencies.exit, refers_to_nodes }, binding));
        }
        self.ranges.resize_with(self.ranges.len().max(plan.index() + 1), Vec::new);
        self.ranges[plan.index()].push(first..self.all.len());
    }

    /// Has the bindings of retired nodes start afresh.
    pub(crate) fn forget_retired(&mut self, tree: &mut Tree) {
        for (address, binding) in self.all.iter_mut().filter(|(address, _)| !tree[address.plan].cleared.is_empty()) {
            binding.forget(&tree[address.plan].cleared);
        }
        let mut single = RowSet::default();
        for &at in &tree.work.replaced {
            let range = self.range(at);
            single.insert(at.instance.row);
            self.all[range].iter_mut().for_each(|(_, binding)| binding.forget(&single));
            single.remove(at.instance.row);
        }
        tree.plans().for_each(|plan| tree[plan].cleared.clear());
        tree.work.replaced.release();
    }

    pub(crate) fn trim(&mut self, plan: PlanId, rows: usize) {
        self.all.iter_mut().filter(|(address, _)| address.plan == plan).for_each(|(_, binding)| binding.trim(rows));
    }

    /// Runs each binding for the rows that are due.
    #[inline]
    pub(crate) fn update(&mut self, world: &World, tree: &mut Tree, graph: &mut Graph, sender: &mut Sender<H>) {
        self.has_retries = false;
        graph.observe_nodes(tree);
        self.update_where(false, world, tree, graph, sender);
        // References come last, so that the nodes they name have their other properties.
        if tree.work.retargeted.is_some() {
            self.update_where(true, world, tree, graph, sender);
        }
    }

    fn update_where(&mut self, refer: bool, world: &World, tree: &Tree, graph: &mut Graph, sender: &mut Sender<H>) {
        for (address, binding) in &mut self.all {
            let (table, (watcher, counts, reached)) = (&tree[address.plan], graph.open(address.watcher));
            if !watcher.is_due() && table.fresh.is_empty() || address.refers_to_nodes != refer {
                continue;
            }
            watcher.due.insert_all(if watcher.all_due { &table.with_nodes } else { &table.fresh });
            self.refused.clear();
            binding.update(Pass { world, tree, counts, reached, watcher, sender, address, refused: &mut self.refused });
            watcher.finish();
            if !self.refused.is_empty() {
                watcher.due.extend(self.refused.iter().copied());
                self.refused.release();
                self.has_retries = true;
            }
        }
    }

    /// Tells a node's bindings what the host has reported of it.
    #[inline(always)]
    pub(crate) fn receive(&mut self, reading: &Reading<'_>, at: Position, (world, tree, graph, log): Pulled<'_>) {
        let (range, entity) = (self.range(at), tree[at.instance].entity);
        if let (Some(deferral), Some(entity)) = (&mut self.deferral, entity) {
            deferral.before_report(world, entity);
        }
        for (address, binding) in &mut self.all[range] {
            let (due, deferral) = (&mut graph[address.watcher].due, self.deferral.as_deref_mut());
            binding.receive(reading, at, &mut Inbound { world, tree, log, due, deferral });
        }
        if let (Some(deferral), Some(entity)) = (&mut self.deferral, entity) {
            deferral.after_report(world, entity);
        }
    }

    /// Writes the reports that were held back.
    pub(crate) fn finish_pull(&mut self, (world, tree, graph, log): Pulled<'_>) {
        let Some(deferral) = &mut self.deferral else { return };
        deferral.settle(world);
        for (address, binding) in &mut self.all {
            binding.finish_pull(&mut Inbound {
                world,
                tree,
                log,
                due: &mut graph[address.watcher].due,
                deferral: None,
            });
        }
    }

    /// The keys of a node's properties that show an edit which the world does not hold.
    pub(crate) fn drafts(&self, at: Position) -> impl Iterator<Item = &dyn Debug> {
        self.all[self.range(at)].iter().filter_map(move |(_, binding)| binding.draft(at.instance.row))
    }

    /// Makes the next push show the world's values in place of a node's drafts, and says whether it had any.
    pub(crate) fn discard_drafts(&mut self, graph: &mut Graph, at: Position) -> bool {
        self.overrule_where(graph, at, &|binding| binding.draft(at.instance.row).is_some())
    }

    /// Makes the next push write the world's value of one of a node's properties.
    pub(crate) fn overrule(&mut self, graph: &mut Graph, at: Position, key: &dyn AnyData) {
        self.overrule_where(graph, at, &|binding| binding.hears(key));
    }

    fn overrule_where(&mut self, graph: &mut Graph, at: Position, is_chosen: &dyn Fn(&dyn Binding<H>) -> bool) -> bool {
        let (range, mut found) = (self.range(at), false);
        for (address, binding) in self.all[range].iter_mut().filter(|(_, binding)| is_chosen(&**binding)) {
            binding.overrule(at.instance.row);
            graph[address.watcher].due.insert(at.instance.row);
            found = true;
        }
        found
    }

    #[inline]
    fn range(&self, at: Position) -> Range<usize> {
        self.ranges[at.instance.plan.index()][at.part.index()].clone()
    }
}

/// What a pull lends to the bindings.
pub(crate) type Pulled<'a> = (&'a mut World, &'a Tree, &'a mut Graph, &'a mut Log);
