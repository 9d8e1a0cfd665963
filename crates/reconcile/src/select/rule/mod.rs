//! One rule at work in one view: which entities have an instance of its plan.

mod criteria;
mod exits;
mod losses;
mod order;

pub(crate) use criteria::{Criteria, Rejection};
pub use exits::Exit;
use exits::Exits;
use losses::Losses;
use mirrorset_ecs::{Entity, World, prefetch};
use order::SortedOrder;
pub(crate) use order::{new_ranks, update_order};

use super::{Frame, Nests};
use crate::collections::{Row, RowSet};
use crate::graph::{DependentId, Domain, Graph, Scope, note_reached};
use crate::plan::{PlanId, RuleId, SiteRef};
use crate::tree::{InstanceId, Life, Order, Tree};

pub(crate) struct Members {
    pub(crate) criteria: Criteria,
    pub(crate) plan: PlanId,
    /// Its group in its container.
    home: SiteRef,
    /// Hears of the entities whose match or key may have changed.
    watcher: DependentId,
    pub(crate) order: Option<Box<SortedOrder>>,
    pub(crate) exits: Exits,
    pub(crate) losses: Losses,
    /// Instances that a restore has parted from their entities since the last push.
    orphans: Vec<InstanceId>,
    /// The entities whose place in the sorted order is to be found.
    unsorted: RowSet,
    /// The due entities that are to be shown.
    matches: RowSet,
    /// The instances that are to be unmounted together.
    leaving: RowSet,
}

impl Members {
    pub(crate) fn new(
        criteria: Criteria,
        (plan, home): (PlanId, SiteRef),
        (world, graph, rule): (&mut World, &mut Graph, RuleId),
    ) -> Self {
        let domain = if criteria.filter.is_some() { Domain::Entities } else { Domain::Single };
        let watcher = graph.watch(world, &criteria.dependencies, domain, rule);
        let order = criteria.order.clone().filter(|_| criteria.filter.is_some()).map(|list| {
            let ranks = criteria.new_ranks.filter(|_| criteria.has_exit()).map(|new| new());
            Box::new(SortedOrder::new(list, (world, graph, rule), criteria.keeps_focused.then_some(plan), ranks))
        });
        let (exits, losses, orphans, unsorted, matches, leaving) = Default::default();
        Self { criteria, plan, home, watcher, order, exits, losses, orphans, unsorted, matches, leaving }
    }

    /// Has the next push decide afresh whether to show an entity.
    pub(crate) fn recheck(&self, graph: &mut Graph, entity: Option<Entity>) {
        graph[self.watcher].due.insert(Row::of(entity));
    }

    /// An exiting entity may have none of the filter's components left to lose. After a restore, another entity may have
    /// them under the same id.
    #[inline]
    pub(super) fn note_despawns(&mut self, tree: &mut Tree, graph: &mut Graph, entities: &[Entity], has_rewound: bool) {
        if has_rewound && !self.criteria.keeps_reissued_ids && self.criteria.filter.is_some() {
            self.orphan(tree, graph, entities);
        } else if !self.exits.is_empty() {
            let exiting = entities.iter().filter(|&&entity| self.exits.of(Some(entity)).next().is_some());
            exiting.for_each(|&entity| self.recheck(graph, Some(entity)));
        }
    }

    fn orphan(&mut self, tree: &mut Tree, graph: &mut Graph, entities: &[Entity]) {
        for &entity in entities {
            self.losses.forget(Some(entity));
            self.recheck(graph, Some(entity));
            if let Some(instance) = tree.find(self.plan, Some(entity)) {
                tree.orphan(instance);
                self.orphans.push(instance);
            }
        }
    }

    #[inline]
    pub(super) fn update(&mut self, frame: &mut Frame<'_>, nests: &mut Nests) {
        let is_order_due = || self.order.as_ref().is_some_and(|order| order.is_due(frame.tree, frame.graph));
        if frame.graph[self.watcher].is_due() || is_order_due() || self.has_timed_exits() {
            self.find_matches(frame);
            self.show_matches(frame, nests);
            self.end_timed_exits(frame);
            self.sort(frame.tree);
        }
    }

    /// Runs the user's tests and keys before any instance is touched, so after a panic it can be run again.
    fn find_matches(&mut self, frame: &mut Frame<'_>) {
        let (world, watcher) = (frame.world, &mut frame.graph[self.watcher]);
        self.matches.clear();
        watcher.is_new = false;
        match self.criteria.filter {
            Some(filter) if watcher.all_due => {
                (filter.find_all)(world, &mut self.matches);
                watcher.due.insert_all(&self.matches);
            }
            Some(filter) => (filter.find_among)(world, &watcher.due, &mut self.matches),
            None if watcher.is_due() => {
                watcher.due.insert(Row::ONLY);
                self.matches.insert(Row::ONLY);
            }
            None => {}
        }
        if !self.criteria.tests.is_empty() || self.criteria.is_sorted() {
            self.read_inputs(frame);
        }
        if let Some((order, update)) = self.order.as_mut().zip(self.criteria.update_order) {
            update(order, frame, self.watcher, &mut self.unsorted);
            let is_shown = |row: &Row| frame.world.entity_at(row.0).is_some_and(|entity| order.shows(entity));
            self.matches.clear();
            self.matches.extend(frame.graph[self.watcher].due.iter().filter(is_shown));
        }
    }

    fn read_inputs(&mut self, frame: &mut Frame<'_>) {
        let (watcher, reached) = frame.graph.open(self.watcher);
        let mut scope = Scope::new(&(), reached);
        for row in watcher.due.iter() {
            let passes = |&entity: &Option<Entity>| self.criteria.check(frame.world, &mut scope, entity).is_ok();
            let passed = self.wanted(frame.world, row).filter(passes);
            note_reached(&mut watcher.links, row, scope.reached);
            self.order.iter_mut().for_each(|order| order.set_match(row, passed.flatten()));
            if passed.is_none() {
                self.matches.remove(row);
            }
        }
    }

    fn show_matches(&mut self, frame: &mut Frame<'_>, nests: &mut Nests) {
        for orphan in std::mem::take(&mut self.orphans) {
            if frame.tree[orphan].life == Life::Live {
                self.leave(frame, nests, orphan);
            }
        }
        let due = std::mem::take(&mut frame.graph[self.watcher].due);
        if !self.losses.is_empty() {
            due.iter().for_each(|row| self.hold_back_lost(frame.world, row));
        }
        if !frame.tree[self.plan].mounted.is_empty() {
            self.review_mounted(frame, nests, &due);
        }
        if !self.matches.is_empty() {
            self.mount_matches(frame, nests);
        }
        frame.graph[self.watcher].due = due;
        frame.graph[self.watcher].finish();
    }

    fn hold_back_lost(&mut self, world: &World, row: Row) {
        if self.losses.admit(row, self.wanted(world, row)).is_none() {
            self.matches.remove(row);
        }
    }

    /// Keeps, revives or ends the instance that each due row has. Leaves as matches only those that need a new one.
    #[inline(never)]
    fn review_mounted(&mut self, frame: &mut Frame<'_>, nests: &mut Nests, due: &RowSet) {
        if frame.tree[self.plan].plan.is_unlinked && !self.criteria.has_exit() && !nests.involves(self.plan) {
            return self.unmount_unmatched(frame, due);
        }
        for row in due.iter() {
            let Some(mounted) = frame.tree[self.plan].index.first(row) else { continue };
            let instance = InstanceId { plan: self.plan, row: mounted };
            let record = frame.tree[instance];
            if self.wanted(frame.world, row) == Some(record.entity) {
                self.matches.remove(row);
                if record.life == Life::Exiting {
                    self.revive(frame, nests, instance);
                }
                continue;
            }
            if record.life == Life::Live {
                self.leave(frame, nests, instance);
            }
            let is_despawned = || record.entity.is_some_and(|entity| !frame.world.contains(entity));
            if frame.tree[instance].life == Life::Exiting && is_despawned() {
                frame.tree.orphan(instance);
            }
        }
    }

    /// The same for a rule whose instances are all live, and go without affecting any other's.
    fn unmount_unmatched(&mut self, Frame { world, tree, .. }: &mut Frame<'_>, due: &RowSet) {
        let (first, lookup, mut leaving) =
            (tree[self.plan].index.firsts(), tree[self.plan].lookup(), self.leaving.filler());
        if tree[self.plan].is_sparse(due.len()) {
            due.iter().filter_map(&first).for_each(|mounted| prefetch(lookup.record(mounted)));
        }
        for row in due.iter() {
            match first(row) {
                Some(it) if self.matches.contains(row) && lookup.record(it).entity == world.entity_at(row.0) => {
                    self.matches.remove(row);
                }
                Some(it) => leaving.insert(it),
                None => {}
            }
        }
        drop((first, leaving));
        tree.unmount_all(self.plan, &mut self.leaving);
    }

    #[inline(never)]
    fn mount_matches(&mut self, Frame { world, tree, .. }: &mut Frame<'_>, nests: &mut Nests) {
        let (plan, has_entity) = (self.plan, self.criteria.filter.is_some());
        let entities = self.matches.iter().map(|row| world.entity_at(row.0).filter(|_| has_entity));
        tree.mount_all(plan, self.matches.len(), entities);
        let (is_linked, mut arrivals) = (!tree[plan].plan.is_unlinked, std::mem::take(&mut tree[plan].arrivals));
        if is_linked || nests.involves(plan) {
            for instance in arrivals.iter().map(|row| InstanceId { plan, row }) {
                if is_linked {
                    self.give_place(tree, instance);
                }
                nests.note_arrival(world, tree, instance);
            }
        }
        if is_linked {
            arrivals.clear();
        }
        tree[plan].arrivals = arrivals;
    }

    fn give_place(&mut self, tree: &mut Tree, instance: InstanceId) {
        match tree[instance].entity {
            entity if self.order.is_some() => self.unsorted.insert(Row::of(entity)),
            Some(_) if self.criteria.nesting.is_some() => {}
            _ => tree.append_to_group(instance, self.home),
        }
    }

    #[inline]
    pub(super) fn unmount(&mut self, tree: &mut Tree, instance: InstanceId) {
        if tree[instance].life == Life::Exiting {
            self.exits.remove(tree, instance);
        }
        if let Some(order) = &mut self.order {
            order.remove_instance(instance.row);
        }
        tree.unmount(instance);
    }

    /// Links each unsorted instance before the next one in the order that is linked.
    #[inline]
    fn sort(&mut self, tree: &mut Tree) {
        let Some(order) = &mut self.order else { return };
        let (plan, home) = (self.plan, InstanceId::HOST.site(self.home.index));
        let live = |tree: &Tree, entity| {
            let instance = InstanceId { plan, row: tree[plan].index.first(entity)? };
            (tree[instance].life == Life::Live).then_some(instance)
        };
        for entity in self.unsorted.iter() {
            if let Some(instance) = live(tree, entity) {
                tree.unlink(instance);
                order.rank(instance.row, tree[instance].entity);
            }
        }
        for entity in self.unsorted.iter() {
            if let Some(first) = live(tree, entity).filter(|&first| tree.site_of(Order::Wanted, first).is_none()) {
                tree.link_run(home, first, |tree, instance| order.after(tree, instance));
            }
        }
        self.unsorted.clear();
    }

    /// What is to be shown for a due row: an entity, or none in a rule that is mounted once.
    #[inline]
    fn wanted(&self, world: &World, row: Row) -> Option<Option<Entity>> {
        self.matches.contains(row).then(|| self.criteria.filter.as_ref().and_then(|_| world.entity_at(row.0)))
    }
}
