//! All a view's bindings.

use std::any::Any;
use std::fmt::Debug;
use std::ops::Range;
use std::rc::Rc;

use mirrorset_ecs::World;

use super::output::Output;
use super::pass::Batches;
use super::{Binding, BindingRecipe, Deferral, Inbound, Pass, Reading};
use crate::collections::{Map, Row, RowSet, Scratch};
use crate::graph::{Dependent, DependentId, Graph};
use crate::host::{AnyData, Host};
use crate::outcome::Log;
use crate::plan::{Part, PlanId};
use crate::sender::Sender;
use crate::tree::{InstanceId, Life, Position, Tree};

/// Which of a view's bindings this is, and where.
#[derive(Clone, Copy)]
pub(super) struct Address {
    pub(super) watcher: DependentId,
    pub(super) plan: PlanId,
    pub(super) part: Part,
    /// A life besides the live one in which it does not stand still.
    pub(super) also_runs_in: Option<Life>,
    refers_to_nodes: bool,
    /// Its totals so far.
    evaluations: u64,
    operations: u64,
}

impl Address {
    #[inline]
    pub(super) fn position(&self, row: Row) -> Position {
        InstanceId { plan: self.plan, row }.at(self.part)
    }
}

pub(crate) struct Bindings<H: Host> {
    /// Each part's together, in the order declared.
    all: Vec<(Address, Box<dyn Binding<H>>)>,
    /// By plan, then part: positions in `all`.
    ranges: Vec<Vec<Range<usize>>>,
    recipes: Map<DependentId, Rc<BindingRecipe<H>>>,
    pub(crate) deferral: Option<Box<dyn Deferral>>,
    /// The rows for which the host has refused a call of the binding that is running.
    refused: Vec<Row>,
    /// Whether the host refused any in the last push.
    pub(crate) has_retries: bool,
}

impl<H: Host> Bindings<H> {
    pub(crate) fn new() -> Self {
        Self {
            all: Vec::new(),
            ranges: Vec::new(),
            recipes: Map::default(),
            deferral: None,
            refused: Vec::new(),
            has_retries: false,
        }
    }

    /// Adds those of a plan's next part.
    pub(crate) fn add(
        &mut self,
        (world, tree, graph): (&mut World, &mut Tree, &mut Graph),
        (plan, part): (PlanId, Part),
        recipes: &[Rc<BindingRecipe<H>>],
    ) {
        let first = self.all.len();
        for recipe in recipes {
            let BindingRecipe { dependencies, build, .. } = &**recipe;
            let watcher = graph.watch_binding(world, dependencies, plan, tree[plan].plan.rule);
            let also_runs_in =
                dependencies.exit.then_some(Life::Exiting).or(dependencies.pause.then_some(Life::Paused));
            let (binding, refers_to_nodes) = (build(), dependencies.nodes);
            self.recipes.insert(watcher, recipe.clone());
            if refers_to_nodes {
                tree.work.retargeted.get_or_insert_default();
            }
            self.deferral = self.deferral.take().or_else(|| binding.deferral());
            let address = Address { watcher, plan, part, also_runs_in, refers_to_nodes, evaluations: 0, operations: 0 };
            self.all.push((address, binding));
        }
        self.ranges.resize_with(self.ranges.len().max(plan.index() + 1), Vec::new);
        self.ranges[plan.index()].push(first..self.all.len());
    }

    pub(crate) fn remove_plans(&mut self, plans: &[PlanId]) {
        // How many go before each position.
        let mut shifts = vec![0];
        self.all.retain(|(address, _)| {
            let goes = plans.contains(&address.plan) && self.recipes.remove(&address.watcher).is_some();
            shifts.push(shifts[shifts.len() - 1] + usize::from(goes));
            !goes
        });
        plans.iter().for_each(|plan| self.ranges[plan.index()].clear());
        for range in self.ranges.iter_mut().flatten() {
            *range = range.start - shifts[range.start]..range.end - shifts[range.end];
        }
    }

    /// A node's bindings, in the order declared.
    pub(crate) fn recipes(&self, at: Position) -> impl Iterator<Item = (DependentId, &BindingRecipe<H>)> {
        self.all[self.range(at)].iter().map(|(address, _)| (address.watcher, &*self.recipes[&address.watcher]))
    }

    /// What a binding was made from, unless its rule has been removed.
    pub(crate) fn recipe(&self, binding: DependentId) -> Option<&BindingRecipe<H>> {
        self.recipes.get(&binding).map(|recipe| &**recipe)
    }

    /// Each binding's place, and its evaluations and operations so far.
    pub(crate) fn totals(&self) -> impl Iterator<Item = (&BindingRecipe<H>, (PlanId, Part), (u64, u64))> {
        self.all
            .iter()
            .map(|(it, _)| (&*self.recipes[&it.watcher], (it.plan, it.part), (it.evaluations, it.operations)))
    }

    /// Has the bindings of retired nodes start afresh.
    pub(crate) fn forget_retired(&mut self, tree: &mut Tree, graph: &mut Graph) {
        for (address, binding) in self.all.iter_mut().filter(|(address, _)| !tree[address.plan].cleared.is_empty()) {
            binding.forget(&tree[address.plan].cleared);
            // Those that have nodes again are fresh.
            graph[address.watcher].due.remove_all(&tree[address.plan].cleared);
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
            let (table, (watcher, reached)) = (&tree[address.plan], graph.open(address.watcher));
            if !watcher.is_due() && table.fresh.is_empty() || address.refers_to_nodes != refer {
                continue;
            }
            watcher.due.insert_all(if watcher.all_due { &table.with_nodes } else { &table.fresh });
            self.refused.clear();
            let before = sender.log.activity;
            let (Dependent { due, links, .. }, refused) = (&mut *watcher, &mut self.refused);
            let output = Output { tree, sender, address, refused };
            binding.update(Pass { world, batches: Batches::new(due), links, reached, output });
            address.evaluations += (sender.log.activity.evaluations - before.evaluations) as u64;
            address.operations += (sender.log.activity.operations - before.operations) as u64;
            watcher.finish();
            if !self.refused.is_empty() {
                watcher.due.extend(self.refused.iter().copied());
                self.refused.release();
                self.has_retries = true;
            }
        }
    }

    /// Tells some nodes' bindings what the host has reported of them.
    #[inline]
    pub(crate) fn receive(&mut self, reading: &Reading<'_>, (world, tree, graph, log, panic): Pulled<'_>) {
        let (all, range) = (reading.recipients, self.range(reading.recipients[0].at));
        let (bindings, table) = (&mut self.all[range], &tree[all[0].at.instance.plan]);
        if table.is_scattered(all, |it| it.at.instance.row) {
            bindings.iter().for_each(|(_, binding)| binding.prefetch(all, world, table));
        }
        for recipients in all.chunk_by(|a, b| a.slot.column == b.slot.column) {
            for (Address { watcher, .. }, binding) in &mut *bindings {
                let deferral = self.deferral.as_deref_mut();
                let mut inbound = Inbound { world, tree, graph, log, watcher: *watcher, deferral, panic };
                binding.receive(&Reading { recipients, ..*reading }, &mut inbound);
            }
        }
    }

    /// Writes the reports that were held back.
    pub(crate) fn finish_pull(&mut self, (world, tree, graph, log, panic): Pulled<'_>) {
        let Some(deferral) = &mut self.deferral else { return };
        deferral.settle(world);
        for (address, binding) in &mut self.all {
            binding.finish_pull(&mut Inbound {
                world,
                tree,
                graph,
                log,
                watcher: address.watcher,
                deferral: None,
                panic,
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
        self.ranges[at.instance.plan.index()].get(at.part.index()).cloned().unwrap_or_default()
    }
}

/// What a pull lends to the bindings.
pub(crate) type Pulled<'a> =
    (&'a mut World, &'a mut Tree, &'a mut Graph, &'a mut Log, &'a mut Option<Box<dyn Any + Send>>);
