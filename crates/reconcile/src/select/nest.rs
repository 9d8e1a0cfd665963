//! Puts the instances of nested rules in the slots of their parents' instances.

use std::any::TypeId;

use mirrorset_ecs::{Entity, Hierarchy, Relation, Source, World};

use super::{Criteria, Frame};
use crate::collections::{OrderedMap, Row, RowSet, Scratch};
use crate::graph::DependentId;
use crate::plan::{PlanId, SiteRef};
use crate::tree::{InstanceId, Life, Order, SiteId, Tree};

/// Which related entities a slot takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SlotKey {
    pub(crate) relation: Source,
    pub(crate) name: &'static str,
}

/// The slot that a rule goes in, and the way to its relation.
#[derive(Clone, Copy)]
pub(crate) struct Nesting {
    pub(crate) key: SlotKey,
    pub(crate) hierarchy: fn(&World) -> Hierarchy<'_>,
    /// Reached through this, so that a program without a nested rule leaves its code out.
    place: Place,
}

type Place = fn(&mut Nests, &mut Frame<'_>);

impl Nesting {
    pub(crate) fn new<R: Relation>(name: &'static str) -> Self {
        let key = SlotKey { relation: Source::relation::<R>(), name };
        Self { key, hierarchy: World::hierarchy::<R>, place: Nests::place_tenants }
    }
}

/// What matters of a rule when a slot is chosen.
#[derive(Clone, Copy)]
struct Party {
    plan: PlanId,
    /// Its group, where its instances stand when they are in no slot.
    home: SiteRef,
    container: Option<&'static str>,
    query: Option<TypeId>,
    nested_in: Option<SlotKey>,
    has_exit: bool,
}

impl Party {
    fn new(plan: PlanId, home: SiteRef, criteria: &Criteria) -> Self {
        let (query, nested_in) = (criteria.filter.map(|it| it.id), criteria.nesting.map(|it| it.key));
        Self { plan, home, container: criteria.container, query, nested_in, has_exit: criteria.has_exit() }
    }

    /// Whether the two show the same tree in different containers.
    fn is_other_pane(&self, other: &Self) -> bool {
        (self.query, self.nested_in) == (other.query, other.nested_in) && self.container != other.container
    }
}

/// A rule whose template has the slot.
struct Provider {
    rule: Party,
    site: u32,
    /// Whether its container is closed.
    is_closed: bool,
}

/// A rule whose instances go in the slot.
struct Tenant {
    rule: Party,
    /// Hears of the entities that move in the relation.
    watcher: DependentId,
    /// The providers that it can use, best first.
    providers: Vec<usize>,
}

/// One slot key, with the rules that offer it and those that fill it, each in the order added.
struct Nest {
    key: SlotKey,
    /// Known once a rule fills it.
    hierarchy: Option<fn(&World) -> Hierarchy<'_>>,
    providers: Vec<Provider>,
    tenants: Vec<Tenant>,
    /// The entities whose place is to be found.
    due: RowSet,
}

/// Where an instance is to stand.
#[derive(Clone, Copy)]
struct Move {
    nest: usize,
    /// With none, it goes in its group.
    slot: Option<SiteId>,
    home: SiteRef,
}

type Moves = OrderedMap<InstanceId, Move>;

/// Whether an instance stands in its rule's group, once these moves are made.
fn is_at_home(tree: &Tree, moves: &Moves, instance: InstanceId) -> bool {
    match moves.get(&instance) {
        Some(planned) => planned.slot.is_none(),
        None => tree.site_of(Order::Wanted, instance).is_some_and(|site| site.owner == InstanceId::HOST),
    }
}

#[derive(Default)]
pub(crate) struct Nests {
    nests: Vec<Nest>,
    /// Known once a rule fills any slot.
    place: Option<Place>,
    /// Whether any rule that offers a slot has an exit.
    pub(super) can_hold_exits: bool,
    /// Exiting instances without an exit of their own. Each goes in this push, unless its slot is exiting too.
    pub(super) departing: Vec<InstanceId>,
    moves: Moves,
    /// Instances that have entered or left a closed container, whose children must then move.
    exposed: Vec<InstanceId>,
}

impl Nests {
    pub(crate) fn add_provider(&mut self, key: SlotKey, slot: SiteRef, home: SiteRef, criteria: &Criteria) {
        self.can_hold_exits |= criteria.has_exit();
        let nest = self.nest(key);
        nest.providers.push(Provider {
            rule: Party::new(slot.plan, home, criteria),
            site: slot.index,
            is_closed: false,
        });
        nest.rank_providers();
    }

    pub(crate) fn add_tenant(
        &mut self,
        nesting: Nesting,
        (plan, home): (PlanId, SiteRef),
        criteria: &Criteria,
        watcher: DependentId,
    ) {
        self.place = Some(nesting.place);
        let nest = self.nest(nesting.key);
        nest.hierarchy = Some(nesting.hierarchy);
        nest.tenants.push(Tenant { rule: Party::new(plan, home, criteria), watcher, providers: Vec::new() });
        nest.rank_providers();
    }

    /// The members of its slots find other places as they are evicted.
    pub(super) fn remove_rule(&mut self, plan: PlanId) {
        for nest in &mut self.nests {
            nest.providers.retain(|provider| provider.rule.plan != plan);
            nest.tenants.retain(|tenant| tenant.rule.plan != plan);
            nest.rank_providers();
        }
        self.nests.retain(|nest| !(nest.providers.is_empty() && nest.tenants.is_empty()));
        self.can_hold_exits = self.nests.iter().flat_map(|nest| &nest.providers).any(|it| it.rule.has_exit);
    }

    pub(super) fn has_exit(&self, tenant: PlanId) -> bool {
        self.nests.iter().flat_map(|nest| &nest.tenants).any(|it| it.rule.plan == tenant && it.rule.has_exit)
    }

    /// Whether a rule offers or fills any slot.
    pub(super) fn involves(&self, plan: PlanId) -> bool {
        let rules = self.nests.iter().flat_map(|nest| {
            nest.providers.iter().map(|it| it.rule.plan).chain(nest.tenants.iter().map(|it| it.rule.plan))
        });
        { rules }.any(|it| it == plan)
    }

    /// A rule's instance has become live: it needs a place, and may be the place of its entity's children.
    #[inline]
    pub(super) fn note_arrival(&mut self, world: &World, tree: &Tree, instance: InstanceId) {
        if !self.nests.is_empty() {
            self.relocate(tree, instance);
            self.relocate_children(world, tree, instance);
        }
    }

    /// Has an instance's place found anew, if its rule is nested.
    #[inline]
    pub(super) fn relocate(&mut self, tree: &Tree, instance: InstanceId) {
        let Some(entity) = tree[instance].entity else { return };
        let nests = self.nests.iter_mut().filter(|nest| nest.tenants.iter().any(|it| it.rule.plan == instance.plan));
        nests.for_each(|nest| nest.due.insert(Row::of(entity)));
    }

    /// Gives a place to every instance that needs one. It comes after the branches that may hold containers.
    #[inline]
    pub(super) fn place(&mut self, frame: &mut Frame<'_>) {
        self.place.inspect(|place| place(self, frame));
    }

    fn place_tenants(&mut self, frame: &mut Frame<'_>) {
        for nest in &mut self.nests {
            for tenant in &nest.tenants {
                nest.due.insert_all(&frame.graph[tenant.watcher].due);
                frame.graph[tenant.watcher].finish();
            }
            nest.check_containers(frame.tree, &mut self.exposed);
        }
        if !self.exposed.is_empty() || self.nests.iter().any(|nest| !nest.due.is_empty()) {
            self.place_due(frame.world, frame.tree);
        }
    }

    fn place_due(&mut self, world: &World, tree: &mut Tree) {
        // A closed container's effect goes down a level each round. Only a cycle through two relations needs more.
        let tenants = self.nests.iter().flat_map(|nest| &nest.tenants);
        for _ in 0..=tenants.map(|tenant| tree[tenant.rule.plan].mounted.len()).sum() {
            while let Some(instance) = self.exposed.pop() {
                self.relocate_children(world, tree, instance);
            }
            (0..self.nests.len()).for_each(|nest| self.plan_moves(world, tree, nest));
            if self.exposed.is_empty() {
                break;
            }
        }
        // All leave their places before any takes one, so that each finds only siblings that stay.
        for (&instance, &Move { slot, home, .. }) in &self.moves {
            if slot.is_some() {
                tree.unlink(instance);
            } else if tree.site_of(Order::Wanted, instance) != Some(tree.group(home)) {
                tree.append_to_group(instance, home);
            }
        }
        for (&instance, &Move { nest, slot, .. }) in &self.moves {
            slot.into_iter().for_each(|slot| self.nests[nest].link(world, tree, &self.moves, instance, slot));
        }
        self.moves.release();
        self.exposed.release();
    }

    /// Leaves the tree alone, since a later round may undo a move, and the host would still be told of it.
    fn plan_moves(&mut self, world: &World, tree: &Tree, index: usize) {
        let nest = &self.nests[index];
        let Some(hierarchy) = nest.hierarchy.map(|hierarchy| hierarchy(world)) else { return };
        for entity in nest.due.iter().filter_map(|row| world.entity_at(row.0)) {
            for tenant in &nest.tenants {
                let Some(instance) = tree.find(tenant.rule.plan, Some(entity)) else { continue };
                let slot = hierarchy.parent(entity).and_then(|parent| nest.slot_in(tree, &self.moves, tenant, parent));
                // An exiting instance follows the relation's order, but only within the slot that it has.
                let is_exiting = tree[instance].life == Life::Exiting;
                if is_exiting && (slot.is_none() || slot != tree.site_of(Order::Wanted, instance)) {
                    self.moves.swap_remove(&instance);
                    continue;
                }
                if self.is_closed(instance.plan) && is_at_home(tree, &self.moves, instance) != slot.is_none() {
                    self.exposed.push(instance);
                }
                self.moves.insert(instance, Move { nest: index, slot, home: tenant.rule.home });
            }
        }
        self.nests[index].due.clear();
    }

    #[inline]
    fn is_closed(&self, plan: PlanId) -> bool {
        self.nests.iter().flat_map(|nest| &nest.providers).any(|it| it.is_closed && it.rule.plan == plan)
    }

    #[inline]
    fn relocate_children(&mut self, world: &World, tree: &Tree, instance: InstanceId) {
        let Some(parent) = tree[instance].entity else { return };
        for nest in self.nests.iter_mut().filter(|nest| nest.providers.iter().any(|it| it.rule.plan == instance.plan)) {
            if let Some(hierarchy) = nest.hierarchy {
                nest.due.extend(hierarchy(world).children(parent).map(Row::of));
            }
        }
    }

    fn nest(&mut self, key: SlotKey) -> &mut Nest {
        let position = self.nests.iter().position(|nest| nest.key == key).unwrap_or_else(|| {
            let (providers, tenants, due) = Default::default();
            self.nests.push(Nest { key, hierarchy: None, providers, tenants, due });
            self.nests.len() - 1
        });
        &mut self.nests[position]
    }
}

impl Nest {
    /// A tenant prefers the providers in its own container.
    fn rank_providers(&mut self) {
        for Tenant { rule, providers, .. } in &mut self.tenants {
            let usable = self.providers.iter().enumerate().filter(|(_, provider)| !provider.rule.is_other_pane(rule));
            let (near, far): (Vec<_>, Vec<_>) = usable.partition(|(_, it)| it.rule.container == rule.container);
            *providers = near.into_iter().chain(far).map(|(position, _)| position).collect();
        }
    }

    /// Notes the instances that stand in a container which has opened or closed.
    #[inline]
    fn check_containers(&mut self, tree: &Tree, exposed: &mut Vec<InstanceId>) {
        for provider in self.providers.iter_mut().filter(|provider| provider.rule.container.is_some()) {
            let group = tree.group(provider.rule.home);
            let is_closed = !tree.is_group_open(group);
            if std::mem::replace(&mut provider.is_closed, is_closed) != is_closed {
                exposed.extend(tree.members(group).filter(|member| member.plan == provider.rule.plan));
            }
        }
    }

    /// The slot that a tenant's instance takes under a parent.
    #[inline]
    fn slot_in(&self, tree: &Tree, moves: &Moves, tenant: &Tenant, parent: Entity) -> Option<SiteId> {
        for provider in tenant.providers.iter().map(|&position| &self.providers[position]) {
            let Some(holder) = tree.find_live(provider.rule.plan, Some(parent)) else { continue };
            if !(provider.is_closed && is_at_home(tree, moves, holder)) {
                return Some(holder.site(provider.site));
            }
            if provider.rule.container == tenant.rule.container {
                break;
            }
        }
        None
    }

    /// Links an instance, unless an earlier sibling's run has done so.
    fn link(&self, world: &World, tree: &mut Tree, moves: &Moves, instance: InstanceId, slot: SiteId) {
        let Some(hierarchy) = self.hierarchy.map(|hierarchy| hierarchy(world)) else { return };
        let next_in_slot = |tree: &Tree, previous: InstanceId| {
            let mut entity = tree[previous].entity?;
            let mut tenants = &self.tenants[self.tenants.iter().position(|it| it.rule.plan == previous.plan)? + 1..];
            loop {
                for tenant in tenants {
                    let Some(sibling) = tree.find(tenant.rule.plan, Some(entity)) else { continue };
                    if tree.site_of(Order::Wanted, sibling).or_else(|| moves.get(&sibling)?.slot) == Some(slot) {
                        return Some(sibling);
                    }
                }
                (entity, tenants) = (hierarchy.next_sibling(entity)?, &self.tenants);
            }
        };
        if tree.site_of(Order::Wanted, instance).is_none() {
            tree.link_run(slot, instance, next_in_slot);
        }
    }
}
