//! A sorted rule's live list, which orders its matches and says which are in the window.

use std::collections::BTreeSet;
use std::ops::Bound::{Excluded, Unbounded};

use mirrorset_ecs::{Entity, World};
use mirrorset_live::internal::{ListOwner, Lists, Rank};
use mirrorset_live::{List, Rows};

use crate::collections::{Map, Row, RowSet, shrink};
use crate::graph::{DependentId, Domain, Graph};
use crate::plan::{PlanId, RuleId};
use crate::select::Frame;
use crate::tree::{InstanceId, Life, Tree};

pub(crate) struct SortedOrder {
    lists: Lists,
    /// Follows what the window reads.
    window_watcher: DependentId,
    /// The rule's plan, if its row with the focus stays outside the window.
    keeps_focus_in: Option<PlanId>,
    /// For a rule with an exit.
    ranks: Option<Box<dyn Ranks>>,
}

impl SortedOrder {
    pub(super) fn new(
        list: List,
        (world, graph, rule): (&mut World, &mut Graph, RuleId),
        keeps_focus_in: Option<PlanId>,
        ranks: Option<Box<dyn Ranks>>,
    ) -> Self {
        let window_watcher = graph.watch(world, list.owner_dependencies(), Domain::Single, rule);
        let lists = Lists::new(list, world, graph);
        lists.watchers().for_each(|watcher| graph.adopt(watcher, rule));
        Self { lists, window_watcher, keeps_focus_in, ranks }
    }

    /// Whether it has work that the rule's own watcher does not tell of. That hears of every key.
    #[inline]
    pub(super) fn is_due(&self, tree: &Tree, graph: &Graph) -> bool {
        let has_lost_focus = |held| self.focused(tree).map(Into::into) != Some(held);
        graph[self.window_watcher].is_due() || self.lists.held(Row::ONLY).is_some_and(has_lost_focus)
    }

    pub(super) fn set_match(&mut self, row: Row, entity: Option<Entity>) {
        self.lists.set_candidate(row, entity);
    }

    pub(super) fn shows(&self, entity: Entity) -> bool {
        self.lists.shows(Row::ONLY, entity.into())
    }

    pub(crate) fn is_holding(&self) -> bool {
        self.lists.held(Row::ONLY).is_some()
    }

    pub(crate) fn rows(&self) -> Option<Rows<'_>> {
        self.lists.rows(Row::ONLY)
    }

    /// Comes before a live instance is given its place.
    pub(super) fn rank(&mut self, instance: Row, entity: Option<Entity>) {
        if let Some(ranks) = &mut self.ranks {
            ranks.rank(instance, &self.lists, entity);
        }
    }

    #[inline]
    pub(super) fn remove_instance(&mut self, instance: Row) {
        self.ranks.iter_mut().for_each(|ranks| ranks.remove(instance));
    }

    /// The next instance. An entity has none if the host has lost its nodes.
    pub(super) fn after(&self, tree: &Tree, instance: InstanceId) -> Option<InstanceId> {
        if let Some(ranks) = &self.ranks {
            return Some(InstanceId { row: ranks.after(instance.row)?, ..instance });
        }
        let after = |&entity: &Entity| self.lists.shown_after(Row::ONLY, entity.into())?.entity();
        std::iter::successors(after(&tree[instance].entity?), after).find_map(|it| tree.find(instance.plan, Some(it)))
    }

    fn focused(&self, tree: &Tree) -> Option<Entity> {
        let plan = self.keeps_focus_in?;
        tree[tree.focus_holders().find(|&it| it.plan == plan && tree[it].life == Life::Live)?].entity
    }
}

pub(crate) type UpdateOrder = fn(&mut SortedOrder, &mut Frame<'_>, DependentId, &mut RowSet);

/// Makes due the entities that have entered or left the window, and adds those whose instances need a place.
pub(crate) fn update_order(
    order: &mut SortedOrder,
    frame: &mut Frame<'_>,
    watcher: DependentId,
    unsorted: &mut RowSet,
) {
    let (window, row) = (order.window_watcher, Row::ONLY);
    let has_changed = frame.graph[window].is_due();
    let owner = ListOwner { row, watcher: window, has_changed, entity: None, view: &(), place: None };
    order.lists.distribute(frame.world, frame.graph);
    order.lists.update(frame.world, frame.graph, owner, false);
    frame.graph[window].finish();
    let edits = order.lists.show(row, order.focused(frame.tree).map(Into::into));
    let due = &mut frame.graph[watcher].due;
    if order.ranks.is_some() {
        unsorted.insert_all(due);
    }
    unsorted.extend(edits.placed.iter().map(|placed| Row::of(placed.row.entity())));
    due.extend(edits.removed.iter().map(|removed| Row::of(removed.entity())));
    due.insert_all(unsorted);
}

/// The order of a rule's instances, exiting ones included. Those keep the keys that they last had, which the list has
/// forgotten. Behind a trait so that a program without exits leaves its code out.
pub(crate) trait Ranks {
    fn rank(&mut self, instance: Row, lists: &Lists, entity: Option<Entity>);

    fn remove(&mut self, instance: Row);

    fn after(&self, instance: Row) -> Option<Row>;
}

pub(crate) fn new_ranks() -> Box<dyn Ranks> {
    Box::<RankedInstances>::default()
}

#[derive(Default)]
struct RankedInstances {
    ranks: Map<Row, Rank>,
    order: BTreeSet<(Rank, Row)>,
}

impl Ranks for RankedInstances {
    fn rank(&mut self, instance: Row, lists: &Lists, entity: Option<Entity>) {
        let rank =
            lists.rows(Row::ONLY).and_then(|rows| rows.rank(entity?)).expect("a live instance's entity is listed");
        self.remove(instance);
        self.order.insert((rank.clone(), instance));
        self.ranks.insert(instance, rank);
    }

    fn remove(&mut self, instance: Row) {
        if let Some(rank) = self.ranks.remove(&instance) {
            self.order.remove(&(rank, instance));
            shrink(&mut self.ranks);
        }
    }

    fn after(&self, instance: Row) -> Option<Row> {
        let entry = (self.ranks.get(&instance)?.clone(), instance);
        self.order.range((Excluded(entry), Unbounded)).next().map(|&(_, next)| next)
    }
}
