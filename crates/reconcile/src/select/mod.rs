//! Which instances there are, and where each stands. It edits the tree, and makes no call to the host.

mod nest;
mod rule;
mod shape;

use mirrorset_ecs::{Source, SourceReader, World};
pub(crate) use nest::{Nesting, Nests, SlotKey};
pub use rule::Exit;
pub(crate) use rule::{Criteria, Members, Rejection, new_ranks, update_order};
pub(crate) use shape::{
    Kinds, ListFinder, ListLayout, PartKind, RowLayout, ShapeRecipe, Shapes, StartList, Subject, adoption, branch,
    each, kept_branch, kind, list, portal,
};

use crate::collections::{OrderedMap, Scratch};
use crate::graph::{Causes, Graph, Topic, reader_from_now};
use crate::outcome::Log;
use crate::plan::{PlanId, RuleId};
use crate::tree::{InstanceId, Life, Order, SiteId, Tree};

/// What selection works on during a push.
pub(crate) struct Frame<'a> {
    pub(crate) world: &'a World,
    pub(crate) tree: &'a mut Tree,
    pub(crate) graph: &'a mut Graph,
    pub(crate) log: &'a mut Log,
    /// How many pushes there have been.
    pub(crate) now: u64,
}

pub(crate) struct Selection<K> {
    /// In the order added.
    pub(crate) rules: OrderedMap<RuleId, Members>,
    pub(crate) nests: Nests,
    pub(crate) shapes: Shapes<K>,
    /// Only a despawn tells an entity from another that a restore has given its id.
    despawns: SourceReader,
}

impl<K> Selection<K> {
    pub(crate) fn new(world: &mut World) -> Self {
        let despawns = reader_from_now(world, Source::entities());
        Self { rules: OrderedMap::default(), nests: Nests::default(), shapes: Shapes::default(), despawns }
    }

    /// Reads the despawns, and says whether there were any. Rules notice most by their filters, so this has work only
    /// for exits, for the rows of live lists, and if ids may have been issued again.
    #[inline]
    pub(crate) fn observe_despawns(
        &mut self,
        (world, has_rewound): (&World, bool),
        (tree, graph): (&mut Tree, &mut Graph),
        causes: &mut Option<Box<dyn Causes>>,
    ) -> bool {
        let mut found = false;
        if !self.despawns.is_idle(world) {
            self.despawns.read_touched(world, |changes| {
                found = !changes.removed().is_empty();
                // A list that is hidden or exiting keeps its rows, and a restore may come before it looks at them again.
                let gone = changes.removed().iter().copied().filter(|&entity| has_rewound || !world.contains(entity));
                self.shapes.note_strangers(tree, gone, |rule| self.rules[&rule].criteria.keeps_reissued_ids);
                for (&rule, members) in &mut self.rules {
                    members.note_despawns(tree, graph, changes.removed(), has_rewound);
                    if let Some(causes) = causes {
                        let topic = Topic::Structure(rule);
                        changes.removed().iter().for_each(|&gone| causes.note(topic, Some(gone), Source::entities()));
                    }
                }
            });
            self.despawns.release();
        }
        found
    }

    /// Each step clears its work only when it is done, so after a panic in the user's code the next push carries on.
    #[inline]
    pub(crate) fn update(&mut self, frame: &mut Frame<'_>) {
        if !frame.tree.work.dropped.is_empty() {
            self.unmount_dropped(frame);
        }
        self.rules.values_mut().for_each(|members| members.update(frame, &mut self.nests));
        if !(self.nests.departing.is_empty() && frame.tree.work.evicted.is_empty()) {
            self.settle_departures(frame);
        }
        self.shapes.update(frame);
        self.nests.place(frame);
    }

    /// Whether the next push may unmount something, even if the world does not change.
    #[inline]
    pub(crate) fn has_departures(&self, tree: &Tree) -> bool {
        !tree.work.dropped.is_empty() || self.rules.values().any(Members::has_timed_exits)
    }

    pub(crate) fn rule_of(&mut self, tree: &Tree, instance: InstanceId) -> &mut Members {
        &mut self.rules[&tree.plan(instance).rule]
    }

    /// The instances that are outside their windows, and stay only because they have the focus.
    pub(crate) fn held_by_focus(&self, tree: &Tree) -> Vec<InstanceId> {
        let is_held_row = |site: SiteId| {
            let mut lists = self.shapes.lists().filter(|(_, it)| (it.plan, it.site) == (site.owner.plan, site.index));
            lists.any(|(lists, _)| lists.held(site.owner.row).is_some())
        };
        let is_held_member =
            |plan| self.rules.values().any(|it| it.plan == plan && it.order.as_ref().is_some_and(|it| it.is_holding()));
        let instances = tree.focus_holders();
        instances.filter(|&it| tree.owner_site(it).map_or_else(|| is_held_member(it.plan), is_held_row)).collect()
    }

    /// Unmounts a rule's instances without an exit, and forgets it. `plans` are its own.
    pub(crate) fn remove_rule(&mut self, tree: &mut Tree, rule: RuleId, plans: &[PlanId]) {
        let Some(members) = self.rules.shift_remove(&rule) else { return };
        let instances: Vec<_> = tree.instances_of(members.plan).collect();
        instances.into_iter().for_each(|instance| tree.unmount(instance));
        self.nests.remove_rule(members.plan);
        self.shapes.remove_plans(plans);
    }

    fn unmount_dropped(&mut self, frame: &mut Frame<'_>) {
        for position in 0..frame.tree.work.dropped.len() {
            let instance = frame.tree.work.dropped[position];
            if frame.tree[instance].life != Life::Unmounted {
                let members = self.rule_of(frame.tree, instance);
                members.recheck(frame.graph, frame.tree[instance].entity);
                members.unmount(frame.tree, instance);
            }
        }
        frame.tree.work.dropped.release();
    }

    /// What has no exit of its own lasts as long as the exit of the instance that it stands in, and no exit outlasts
    /// its slot.
    fn settle_departures(&mut self, frame: &mut Frame<'_>) {
        let tree = &mut *frame.tree;
        while let Some(instance) = self.nests.departing.pop() {
            let holder = tree.site_of(Order::Wanted, instance).map(|slot| tree[slot.owner].life);
            if tree[instance].life == Life::Exiting && holder != Some(Life::Exiting) {
                self.rule_of(tree, instance).unmount(tree, instance);
            }
        }
        while let Some(instance) = tree.work.evicted.pop() {
            match tree[instance].life {
                Life::Live => self.nests.relocate(tree, instance),
                Life::Exiting => self.rule_of(tree, instance).unmount(tree, instance),
                Life::Paused | Life::Unmounted => {}
            }
        }
        self.nests.departing.release();
        tree.work.evicted.release();
    }
}
