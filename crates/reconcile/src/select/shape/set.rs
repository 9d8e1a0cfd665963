//! All a view's shapes.

use std::any::Any;

use mirrorset_ecs::Entity;
use mirrorset_live::Rows;
use mirrorset_live::internal::Lists;

use super::{Kinds, ListLayout, Shape, Shaping, Subject};
use crate::collections::{RowSet, Scratch};
use crate::graph::DependentId;
use crate::host::{HostResult, NodeId};
use crate::outcome::Problem;
use crate::plan::{Part, PlanId, RuleId};
use crate::select::Frame;
use crate::tree::{InstanceId, Life, StateId, Tree};

/// A push takes a round for each level of a recursive template. Beyond that, lists keep changing each other's extents.
const ROUND_LIMIT: usize = 2 * super::RECURSION_LIMIT;

struct Entry<K> {
    shape: Box<dyn Shape<K>>,
    plan: PlanId,
    part: Part,
    subject: Subject,
    watcher: DependentId,
    /// The rows whose input may have changed. They are taken from the watcher, which its own turn may mark again.
    changed: RowSet,
}

pub(crate) struct Shapes<K> {
    /// Each before those of the plan that it mounts, unless a template is recursive.
    entries: Vec<Entry<K>>,
    pub(crate) kinds: Kinds<K>,
    due: RowSet,
    instances: Vec<InstanceId>,
}

impl<K> Default for Shapes<K> {
    fn default() -> Self {
        Self { entries: Vec::new(), kinds: Kinds::default(), due: RowSet::default(), instances: Vec::new() }
    }
}

impl<K> Shapes<K> {
    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    /// Adds a shape that is to run after the first `position`.
    pub(crate) fn insert(
        &mut self,
        position: usize,
        shape: Box<dyn Shape<K>>,
        (plan, part, subject): (PlanId, Part, Subject),
        watcher: DependentId,
    ) {
        self.entries.insert(position, Entry { shape, plan, part, subject, watcher, changed: RowSet::default() });
    }

    pub(crate) fn remove_plans(&mut self, plans: &[PlanId]) {
        self.entries.retain(|entry| !plans.contains(&entry.plan));
        plans.iter().for_each(|&plan| self.kinds.remove(plan));
    }

    /// Goes round until no shape is due, since one may make an earlier one so.
    #[inline]
    pub(in crate::select) fn update(&mut self, frame: &mut Frame<'_>) {
        let mut round = || (0..self.entries.len()).fold(false, |has_run, entry| self.run(entry, frame) | has_run);
        if (0..ROUND_LIMIT).all(|_| round()) {
            frame.log.faults.push(Problem::Unsettled(vec!["lists that read each other's extents".to_owned()]).into());
        }
        self.entries.iter().for_each(|entry| frame.tree[entry.plan].restore_fresh());
    }

    /// Says whether the shape had any rows due.
    fn run(&mut self, position: usize, Frame { world, tree, graph, log, .. }: &mut Frame<'_>) -> bool {
        let plan = self.entries[position].plan;
        if !tree[plan].fresh.is_empty() {
            let entries = self.entries.iter_mut().filter(|entry| entry.plan == plan);
            entries.for_each(|entry| entry.changed.insert_all(&tree[plan].fresh));
            tree[plan].set_fresh_aside();
        }
        let &mut Entry { ref mut shape, part, subject, watcher, ref mut changed, .. } = &mut self.entries[position];
        if graph[watcher].is_due() {
            changed.insert_all(if graph[watcher].all_due { &tree[plan].mounted } else { &graph[watcher].due });
            graph[watcher].finish();
        }
        self.due.clear();
        self.due.insert_all(changed);
        shape.add_due(world, tree, graph, &mut self.due);
        if self.due.is_empty() {
            return false;
        }
        self.instances.clear();
        self.instances.extend(self.due.iter().map(|row| InstanceId { plan, row }));
        shape.order(tree, &mut self.instances);
        let mut shaping = Shaping { world, tree, graph, log, kinds: &mut self.kinds, watcher, part, subject, changed };
        for &instance in &self.instances {
            match shaping.tree[instance].life {
                Life::Live => shape.update(instance, &mut shaping),
                _ => shape.skip(instance.row),
            }
        }
        self.instances.release();
        changed.clear();
        true
    }

    /// `is_spared` says which rules let an id that is issued again keep its nodes.
    pub(in crate::select) fn note_strangers(
        &mut self,
        tree: &mut Tree,
        entities: impl Iterator<Item = Entity> + Clone,
        is_spared: impl Fn(RuleId) -> bool,
    ) {
        for entry in &mut self.entries {
            if matches!(entry.subject, Subject::Rows) && !is_spared(tree[entry.plan].plan.rule) {
                entry.shape.note_strangers(tree, &mut entities.clone());
            }
        }
    }

    #[inline]
    pub(crate) fn forget_unmounted(&mut self, tree: &Tree) {
        for entry in self.entries.iter_mut().filter(|entry| !tree[entry.plan].unmounted.is_empty()) {
            let rows = &tree[entry.plan].unmounted;
            entry.shape.forget(rows);
            if let Subject::Kind = entry.subject {
                self.kinds.bound_mut(entry.plan, entry.part).reset_each(rows);
            }
        }
    }

    pub(crate) fn trim(&mut self, plan: PlanId, rows: usize) {
        for entry in self.entries.iter_mut().filter(|entry| entry.plan == plan) {
            entry.shape.trim(rows);
            if let Subject::Kind = entry.subject {
                self.kinds.bound_mut(plan, entry.part).trim(rows);
            }
        }
    }

    /// Has the host adopt the object that an instance's input names.
    pub(crate) fn adopt(&self, instance: InstanceId, host: &mut dyn Any, node: NodeId) -> HostResult {
        let mut entries = self.entries.iter().filter(|entry| entry.plan == instance.plan);
        entries.find_map(|entry| entry.shape.adopt(instance.row, host, node)).expect("a root with a kind has an object")
    }

    /// Every site of live lists.
    pub(crate) fn lists(&self) -> impl Iterator<Item = (&Lists, &ListLayout)> {
        self.entries.iter().filter_map(|entry| entry.shape.list())
    }
}

/// Finds a list's rows from its extent, whatever the host.
pub(crate) trait ListFinder {
    fn rows(&self, extent: StateId) -> Option<Rows<'_>>;
}

impl<K> ListFinder for Shapes<K> {
    fn rows(&self, StateId { instance, index }: StateId) -> Option<Rows<'_>> {
        self.lists().find(|(_, layout)| (layout.plan, layout.extent) == (instance.plan, index))?.0.rows(instance.row)
    }
}
