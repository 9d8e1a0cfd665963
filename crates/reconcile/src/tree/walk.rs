//! Moving about the wanted tree: among the owners of instances, and among nodes as the host sees them.

use std::iter::successors;

use super::{Direction, Flag, InstanceId, Order, Position, SiteId, Tree};
use crate::host::NodeId;
use crate::plan::{Child, PlanId, Role, SiteKind, SiteRef};

impl Tree {
    /// The instance that this one is a branch, item or portal of.
    #[inline]
    pub(crate) fn owner(&self, instance: InstanceId) -> Option<InstanceId> {
        self.owner_site(instance).map(|site| site.owner)
    }

    #[inline]
    pub(crate) fn owner_site(&self, instance: InstanceId) -> Option<SiteId> {
        *self[instance.plan].owners.get(instance.row)?
    }

    /// The nearest row of a live list that an instance is or stands in, and the site of that list's top level.
    pub(crate) fn list_around(&self, instance: InstanceId) -> Option<(InstanceId, SiteId)> {
        let row = self.owners(instance).find(|&it| self.plan(it).role == Role::Row)?;
        let mut sites = self.owners(row).filter_map(|it| self.owner_site(it));
        Some((row, sites.find(|site| self.site_plan(site.in_plan()).kind != SiteKind::Subrows)?))
    }

    /// The instance, then its owner, and so on up to its rule's own.
    #[inline]
    pub(crate) fn owners(&self, instance: InstanceId) -> impl Iterator<Item = InstanceId> {
        successors(Some(instance), |&owned| self.owner(owned))
    }

    #[inline]
    pub(crate) fn rule_instance(&self, instance: InstanceId) -> InstanceId {
        self.owners(instance).last().unwrap_or(instance)
    }

    /// An instance's own sites whose kind passes a test.
    #[inline]
    pub(crate) fn sites_of(&self, owner: InstanceId, test: fn(SiteKind) -> bool) -> impl Iterator<Item = SiteId> {
        let sites = (0..).zip(&self.plan(owner).sites);
        sites.filter(move |(_, site)| test(site.kind)).map(move |(index, _)| owner.site(index))
    }

    /// Its branches, items and portals.
    #[inline]
    pub(crate) fn owned(&self, owner: InstanceId) -> impl Iterator<Item = InstanceId> {
        self.sites_of(owner, |kind| kind != SiteKind::Slot).flat_map(|site| self.members(site))
    }

    /// The related entities' instances in its slots.
    #[inline]
    pub(crate) fn slot_members(&self, owner: InstanceId) -> impl Iterator<Item = InstanceId> {
        self.sites_of(owner, |kind| kind == SiteKind::Slot).flat_map(|site| self.members(site))
    }

    /// Whether instances that it does not own may stand below it. Only such an instance can be part of a cycle.
    #[inline]
    pub(crate) fn holds_others(&self, instance: InstanceId) -> bool {
        let plan = self.plan(instance);
        plan.shows_others && (!plan.has_entity || self.slot_members(self.rule_instance(instance)).next().is_some())
    }

    /// A quick test that spares most instances the search for their [dependents](Self::dependents).
    #[inline]
    pub(crate) fn has_dependents(&self, instance: InstanceId) -> bool {
        let plan = self.plan(instance);
        let shows_sites_of_others = plan.shows_others && (plan.owner.is_some() || !plan.has_entity);
        shows_sites_of_others || (0..plan.sites.len() as u32).any(|it| self.first_member(instance.site(it)).is_some())
    }

    /// The instances that cannot be shown without this one: those just under its nodes, and its portals.
    pub(crate) fn dependents(&self, instance: InstanceId) -> impl Iterator<Item = InstanceId> {
        let shown = self.plan(instance).shown_sites().map(move |site| self.site_shown_by(instance, site));
        shown.chain(self.sites_of(instance, |kind| kind == SiteKind::Portal)).flat_map(|site| self.members(site))
    }

    /// The site that one of an instance's parts has among its children.
    #[inline]
    pub(crate) fn site_shown_by(&self, instance: InstanceId, site: SiteRef) -> SiteId {
        self.owners(instance).find(|owner| owner.plan == site.plan).unwrap_or(InstanceId::HOST).site(site.index)
    }

    /// The position that a site's members stand under, if it exists, and the site's place among its children.
    #[inline]
    pub(crate) fn outlet(&self, site: SiteId) -> Option<(Position, usize)> {
        let outlet = self.site_plan(site.in_plan()).outlet?;
        let instance = if outlet.plan == site.owner.plan { site.owner } else { self.below(site.owner, outlet.plan)? };
        Some((instance.at(outlet.part), outlet.position))
    }

    /// The instance of a plan that shows one of the sites of `top`. It recurses only as deep as templates nest.
    fn below(&self, top: InstanceId, plan: PlanId) -> Option<InstanceId> {
        if top == InstanceId::HOST {
            return self.find(plan, None);
        }
        let site = self[plan].plan.owner?;
        let owner = if site.plan == top.plan { top } else { self.below(top, site.plan)? };
        self.first_member(owner.site(site.index))
    }

    /// The position that this one is wanted under, and its own or its site's place among that one's children.
    #[inline]
    fn place_in_parent(&self, at: Position) -> Option<(Position, usize)> {
        match self.plan(at.instance).part(at.part).parent {
            Some((parent, position)) => Some((at.instance.at(parent), position)),
            None => self.outlet(self.site_of(Order::Wanted, at.instance)?),
        }
    }

    #[inline]
    pub(crate) fn parent(&self, at: Position) -> Option<Position> {
        if at == at.instance.root() && self.plan(at.instance).is_unlinked {
            return Some(InstanceId::HOST.root());
        }
        self.place_in_parent(at).map(|(parent, _)| parent)
    }

    /// The node that a position is wanted under, if that exists.
    #[inline]
    pub(crate) fn parent_node(&self, at: Position) -> Option<NodeId> {
        if at == at.instance.root() && self.plan(at.instance).is_unlinked {
            return Some(NodeId::HOST);
        }
        self.node(self.place_in_parent(at)?.0)
    }

    /// The next position under the same parent, through any sites.
    #[inline]
    pub(crate) fn sibling(&self, at: Position, direction: Direction) -> Option<Position> {
        if at == at.instance.root()
            && let Some(member) = self.neighbour(Order::Wanted, at.instance, direction)
        {
            return Some(member.root());
        }
        let (parent, position) = self.place_in_parent(at)?;
        let children = &self.plan(parent.instance).part(parent.part).children;
        let enter = |&child: &Child| self.enter(parent.instance, child, direction);
        match direction {
            Direction::Forward => children[position + 1..].iter().find_map(enter),
            Direction::Backward => children[..position].iter().rev().find_map(enter),
        }
    }

    pub(crate) fn first_child(&self, parent: Position) -> Option<Position> {
        let mut children = self.plan(parent.instance).part(parent.part).children.iter();
        children.find_map(|&child| self.enter(parent.instance, child, Direction::Forward))
    }

    pub(crate) fn children(&self, parent: Position) -> impl Iterator<Item = Position> {
        successors(self.first_child(parent), |&child| self.sibling(child, Direction::Forward))
    }

    /// The first position that one of an instance's children stands for.
    #[inline]
    fn enter(&self, instance: InstanceId, child: Child, direction: Direction) -> Option<Position> {
        match child {
            Child::Part(part) => Some(instance.at(part)),
            Child::Site(site) => {
                self.step(Order::Wanted, self.site_shown_by(instance, site), None, direction).map(InstanceId::root)
            }
            Child::ContainerEnd(_) => None,
        }
    }

    /// If the instance is a portal, the position that it comes and goes with.
    #[inline]
    pub(crate) fn portal_anchor(&self, instance: InstanceId) -> Option<Position> {
        let Role::Portal(part) = self.plan(instance).role else { return None };
        Some(self.owner(instance)?.at(part))
    }

    /// The instance whose node has the focus and those above it, nearest first. A portal counts as below its anchor.
    pub(crate) fn focus_holders(&self) -> impl Iterator<Item = InstanceId> {
        let above = |&below: &InstanceId| self.owner(below).or_else(|| Some(self.parent(below.root())?.instance));
        successors(self.pinned.and_then(|node| self.locate(node)).map(|at| at.instance), above)
    }

    /// Whether a position and those above it in its instance all have a kind.
    #[inline]
    pub(crate) fn has_kind(&self, at: Position) -> bool {
        let table = &self[at.instance.plan];
        table.plan.part(at.part).bound_kinds.iter().all(|part| table.with_kind[part.index()].contains(at.instance.row))
    }

    /// Whether a position should have a node, as of the last commit.
    #[inline]
    pub(crate) fn is_visible(&self, at: Position) -> bool {
        self[at.instance].is(Flag::Visible) && self.has_kind(at)
    }

    /// Whether a group's members will be visible after the next commit. It recurses only as deep as containers nest.
    pub(crate) fn is_group_open(&self, group: SiteId) -> bool {
        self.outlet(group).is_some_and(|(parent, _)| self.will_be_visible(parent))
    }

    fn will_be_visible(&self, at: Position) -> bool {
        let needed = [self.parent(at.instance.root()), self.portal_anchor(at.instance)];
        at.instance == InstanceId::HOST
            || self.has_kind(at)
                && needed[0].is_some()
                && needed.into_iter().flatten().all(|it| self.will_be_visible(it))
    }
}
