//! The view's picture of its host: which instances there are, where they stand, and which nodes they have.
//!
//! An *instance* is one mounting of a [`Plan`]: a row in that plan's [`Table`]. Its parts store nothing, since their
//! node ids follow from its row. Only its root is linked, as a member of a site.
//!
//! Nothing here calls the host. Selection edits the tree, each edit notes in [`Work`] what the host now needs, and the
//! commit step does that. [`invariants`] says what holds between pushes.

mod ids;
mod index;
mod invariants;
mod layout;
mod lifecycle;
mod nodes;
mod record;
mod sites;
mod state;
mod table;
mod walk;

use std::any::Any;
use std::fmt::Debug;
use std::ops::{Index, IndexMut};

use ids::NodeIds;
use mirrorset_ecs::Entity;
pub(crate) use nodes::Retired;
pub(crate) use record::{Flag, Life, Nodes, Placement, Record};
pub(crate) use sites::{Direction, Order};
pub(crate) use state::{StateId, unshared};
pub(crate) use table::Table;

use crate::collections::{OrderedSet, Row};
use crate::host::NodeId;
use crate::outcome::{Fault, Log, Problem};
use crate::plan::{Part, PartPlan, Plan, PlanId, SiteRef};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct InstanceId {
    pub(crate) plan: PlanId,
    pub(crate) row: Row,
}

impl InstanceId {
    /// The instance whose one node is the host's root.
    pub(crate) const HOST: Self = Self { plan: PlanId::HOST, row: Row::ONLY };

    #[inline]
    pub(crate) fn at(self, part: Part) -> Position {
        Position { instance: self, part }
    }

    #[inline]
    pub(crate) fn root(self) -> Position {
        self.at(Part::ROOT)
    }

    #[inline]
    pub(crate) fn site(self, index: u32) -> SiteId {
        SiteId { owner: self, index }
    }
}

/// One part of one instance: the place of a node, whether or not it has one now.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Position {
    pub(crate) instance: InstanceId,
    pub(crate) part: Part,
}

/// One site of one instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SiteId {
    pub(crate) owner: InstanceId,
    pub(crate) index: u32,
}

impl SiteId {
    #[inline]
    pub(crate) fn in_plan(self) -> SiteRef {
        SiteRef { plan: self.owner.plan, index: self.index }
    }
}

/// What edits to the tree have left for later steps of a push. An entry may be out of date by the time it is read.
#[derive(Default)]
pub(crate) struct Work {
    /// Members of slots whose owner was unmounted, which need another place.
    pub(crate) evicted: Vec<InstanceId>,
    /// Instances that may have become visible or hidden.
    pub(crate) unchecked: Vec<InstanceId>,
    /// Unlinked plans that have [arrivals](Table::arrivals).
    pub(crate) arriving: Vec<PlanId>,
    /// Instances with a node to create or place. Each is here once, and has [`Flag::Queued`].
    pub(crate) queue: Vec<InstanceId>,
    /// Members that have moved within their sites.
    pub(crate) reordered: Vec<InstanceId>,
    /// Pending nodes that are not where the view last placed them, since the host has moved them or their siblings.
    pub(crate) misplaced: OrderedSet<NodeId>,
    /// Nodes to destroy.
    pub(crate) retired: Vec<Retired>,
    /// Positions that have lost their node, apart from the rest of their instance. Their bindings must start afresh.
    pub(crate) replaced: Vec<Position>,
    /// Rules' instances that the next push unmounts without an exit: the host has lost one of their nodes, or their
    /// exit has been released or has lost a node.
    pub(crate) dropped: OrderedSet<InstanceId>,
    /// Positions that a reference can name, whose node has come or gone. `None` until a property refers to nodes.
    pub(crate) retargeted: Option<Vec<Position>>,
    /// The nodes whose list an anchor has moved, each with its window's new start.
    pub(crate) shifted: Vec<(Position, usize)>,
}

pub(crate) struct Tree {
    tables: Vec<Table>,
    /// The plans of the rules that there are, in the order compiled.
    pub(crate) order: Vec<PlanId>,
    /// The plans of rules that have been removed. Each is free once its nodes have been destroyed.
    pub(crate) abandoned: Vec<PlanId>,
    free_plans: Vec<PlanId>,
    /// The host's sites that are not in use.
    free_groups: Vec<u32>,
    ids: NodeIds,
    pub(crate) work: Work,
    /// The nodes that the host has moved by itself. Each is left there, and no sibling is placed by it.
    pub(crate) displaced: OrderedSet<NodeId>,
    /// The node that has the focus.
    pub(crate) pinned: Option<NodeId>,
    /// How many nodes the host has, retired ones included.
    pub(crate) node_count: usize,
    scratch: Vec<InstanceId>,
}

impl Tree {
    pub(crate) fn new() -> Self {
        let tables = vec![Table::for_host(Plan { parts: vec![PartPlan::default()], ..Plan::default() })];
        let (order, abandoned, free_plans, free_groups, ids, work, displaced, pinned, scratch) = Default::default();
        Self { tables, order, abandoned, free_plans, free_groups, ids, work, displaced, pinned, node_count: 0, scratch }
    }

    #[inline]
    pub(crate) fn plan(&self, instance: InstanceId) -> &Plan {
        &self[instance.plan].plan
    }

    /// Every plan but the host's, in no order.
    pub(crate) fn plans(&self) -> impl Iterator<Item = PlanId> + use<> {
        (1..self.tables.len()).map(PlanId::from_index)
    }

    pub(crate) fn instances_of(&self, plan: PlanId) -> impl Iterator<Item = InstanceId> {
        self[plan].mounted.iter().map(move |row| InstanceId { plan, row })
    }

    /// Every node that is not retired.
    pub(crate) fn nodes(&self) -> impl Iterator<Item = (NodeId, Position)> {
        let instances = self.plans().flat_map(|plan| self.instances_of(plan));
        let positions = instances.flat_map(|it| self.plan(it).all_parts().map(move |part| it.at(part)));
        positions.filter_map(|at| Some((self.node(at)?, at)))
    }

    /// An entity's instance, live or exiting, in a plan that does not repeat.
    #[inline]
    pub(crate) fn find(&self, plan: PlanId, entity: Option<Entity>) -> Option<InstanceId> {
        let row = self[plan].index.first(Row::of(entity))?;
        Some(InstanceId { plan, row }).filter(|&instance| self[instance].entity == entity)
    }

    /// All an entity's instances of a plan, which may repeat.
    pub(crate) fn instances_for(&self, plan: PlanId, entity: Entity) -> impl Iterator<Item = InstanceId> {
        let all = self[plan].index.all(Row::of(entity)).map(move |row| InstanceId { plan, row });
        all.filter(move |&instance| self[instance].entity == Some(entity))
    }

    #[inline]
    pub(crate) fn find_live(&self, plan: PlanId, entity: Option<Entity>) -> Option<InstanceId> {
        self.find(plan, entity).filter(|&instance| self[instance].life == Life::Live)
    }

    /// The nearest list item of type `T` that an instance stands for.
    pub(crate) fn item<T: Any>(&self, instance: InstanceId) -> Option<&T> {
        self.owners(instance).find_map(|it| self[it.plan].items.get(it.row)?.as_ref()?.downcast_ref())
    }

    /// Notes that a binding or handler has changed the world, if a settle wants to know.
    #[cold]
    pub(crate) fn note_writer(&self, log: &mut Log, at: Position, what: &str, key: &dyn Debug) {
        if let Some(writers) = &mut log.writers {
            let (plan, node) = (self.plan(at.instance), &self.plan(at.instance).part(at.part).description);
            writers.insert(format!("{what} {key:?} on {node} in rule {:?}", plan.rule_name));
        }
    }

    /// A problem, with the rule, entity and node that it concerns.
    #[cold]
    pub(crate) fn fault(&self, at: Position, problem: Problem) -> Fault {
        let plan = self.plan(at.instance);
        let (rule, node) = (Some(plan.rule_name.clone()), Some(plan.part(at.part).description.clone()));
        Fault { rule, entity: self[at.instance].entity, node, problem }
    }
}

impl Index<PlanId> for Tree {
    type Output = Table;

    #[inline]
    fn index(&self, plan: PlanId) -> &Table {
        &self.tables[plan.index()]
    }
}

impl IndexMut<PlanId> for Tree {
    #[inline]
    fn index_mut(&mut self, plan: PlanId) -> &mut Table {
        &mut self.tables[plan.index()]
    }
}

impl Index<InstanceId> for Tree {
    type Output = Record;

    #[inline]
    fn index(&self, instance: InstanceId) -> &Record {
        &self[instance.plan].records[instance.row.index()]
    }
}

impl IndexMut<InstanceId> for Tree {
    #[inline]
    fn index_mut(&mut self, instance: InstanceId) -> &mut Record {
        &mut self[instance.plan].records[instance.row.index()]
    }
}
