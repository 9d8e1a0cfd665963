//! What depends on what. `mirrorset_live` turns changes into due rows; this adds a view's instances, and its inputs.

mod causes;
mod input;
mod targets;

use std::ops::{Deref, DerefMut};

pub(crate) use causes::{Causes, Topic, new_causes};
pub use input::{Exiting, Item, LocalState, Owner};
pub(crate) use input::{IsKept, ViewScope};
use mirrorset_ecs::{Source, World};
pub(crate) use mirrorset_live::Input;
use mirrorset_live::graph::{self as live, Changes, Observer, Origin};
pub(crate) use mirrorset_live::graph::{
    Dependencies, Dependent, DependentId, Domain, Filter, Links, Need, Notice, Reach, Scope, Target, note_reached,
    reader_from_now,
};
pub(crate) use mirrorset_live::internal::{Read, Reading, dependencies_of, reading};
pub(crate) use targets::{labelled_target, targets_naming};

use crate::collections::{Map, Row, RowSet, Scratch};
use crate::plan::{PlanId, RuleId};
use crate::tree::{StateId, Tree};

#[derive(Default)]
pub(crate) struct Graph {
    dependents: live::Graph,
    /// Each dependent's rule, and whether it is a binding.
    purposes: Map<DependentId, (RuleId, bool)>,
}

impl Graph {
    /// A dependent that decides one of a rule's structures.
    pub(crate) fn watch(
        &mut self,
        world: &mut World,
        reads: &Dependencies,
        domain: Domain,
        rule: RuleId,
    ) -> DependentId {
        let id = self.dependents.add(world, reads, domain);
        self.adopt(id, rule);
        id
    }

    pub(crate) fn watch_binding(
        &mut self,
        world: &mut World,
        reads: &Dependencies,
        plan: PlanId,
        rule: RuleId,
    ) -> DependentId {
        let id = self.dependents.add(world, reads, plan.into());
        self.purposes.insert(id, (rule, true));
        id
    }

    /// Takes in a dependent that a list has added.
    pub(crate) fn adopt(&mut self, id: DependentId, rule: RuleId) {
        self.purposes.insert(id, (rule, false));
    }

    pub(crate) fn remove_rule(&mut self, rule: RuleId) {
        self.purposes.extract_if(|_, purpose| purpose.0 == rule).for_each(|(id, _)| self.dependents.remove(id));
    }

    /// Reads every source, and says whether any had changed. It runs none of the user's closures.
    #[inline]
    pub(crate) fn observe(&mut self, world: &World, tree: &Tree, causes: &mut Option<Box<dyn Causes>>) -> bool {
        self.dependents.observe(world, &mut Marker { world, tree, causes, purposes: &self.purposes })
    }

    /// Makes due the references to the nodes that have come or gone.
    #[inline]
    pub(crate) fn observe_nodes(&mut self, tree: &mut Tree) {
        let Some(mut retargeted) = tree.work.retargeted.take() else { return };
        retargeted.iter().flat_map(|&at| targets_naming(tree, at)).for_each(|target| self.mark_followers(target));
        retargeted.release();
        tree.work.retargeted = Some(retargeted);
    }

    /// Makes due what has read a piece of state.
    pub(crate) fn observe_state(&mut self, state: StateId) {
        self.mark_followers(Target::State(state.into()));
    }

    /// Forgets what the instances that have been unmounted had reached.
    #[inline]
    pub(crate) fn forget_unmounted(&mut self, tree: &Tree) {
        self.forget_instances(|table| &tree[PlanId::from_index(table as usize)].unmounted);
    }
}

impl Deref for Graph {
    type Target = live::Graph;

    #[inline]
    fn deref(&self) -> &live::Graph {
        &self.dependents
    }
}

impl DerefMut for Graph {
    #[inline]
    fn deref_mut(&mut self) -> &mut live::Graph {
        &mut self.dependents
    }
}

impl From<PlanId> for Domain {
    fn from(plan: PlanId) -> Self {
        Self::Instances(plan.index() as u32)
    }
}

struct Marker<'a> {
    world: &'a World,
    tree: &'a Tree,
    causes: &'a mut Option<Box<dyn Causes>>,
    purposes: &'a Map<DependentId, (RuleId, bool)>,
}

impl Observer for Marker<'_> {
    fn mark_instances(&mut self, table: u32, due: &mut RowSet, changes: Changes<'_>, notice: Notice) {
        match &self.tree[PlanId::from_index(table as usize)] {
            table if table.mounted.is_empty() || !table.plan.has_entity => {}
            table if table.plan.repeats => changes.for_each(notice, |it| due.extend(table.index.all(Row::of(it)))),
            table => {
                let first = table.index.firsts();
                changes.mark(notice, due, move |entity| first(Row::of(entity)));
            }
        }
    }

    fn note(&mut self, (id, dependent): (DependentId, &Dependent), changes: Changes<'_>, how: (Origin, Reach, Notice)) {
        if let Some(causes) = self.causes {
            let (rule, is_binding) = self.purposes[&id];
            let topic = if is_binding { Topic::Binding(id) } else { Topic::Structure(rule) };
            causes.note_changes((self.world, self.tree), (topic, dependent), changes, how);
        }
    }
}

/// What something reads of the world, directly or through derived values.
pub(crate) fn sources_of(dependencies: &Dependencies) -> impl Iterator<Item = Source> {
    let derived = dependencies.derived.iter().flat_map(|(value, _)| value.sources());
    dependencies.sources.iter().map(|&(source, ..)| source).chain(derived)
}
