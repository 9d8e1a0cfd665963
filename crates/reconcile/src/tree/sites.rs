//! The members of each site, in two orders: the one that is wanted, and the one that the host has.
//!
//! Every source of order (mounting, a key, a relation, a list) edits the wanted order, through [`Tree::link`] and
//! [`Tree::unlink`]. The commit step compares the two around the members that were linked, and moves the fewest.

use super::{InstanceId, Placement, SiteId, Tree};
use crate::collections::Scratch;
use crate::host::NodeId;
use crate::plan::{SiteKind, SiteRef};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Order {
    Wanted,
    /// It holds the members whose root is not [pending](Placement::Pending).
    Actual,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Backward,
    Forward,
}

/// What comes next in each [`Direction`].
type Neighbours = [Option<InstanceId>; 2];

/// For each [`Order`], the members that a walk in each direction starts at.
pub(super) type Ends = [Neighbours; 2];

#[derive(Clone, Copy, Default)]
struct Link {
    site: Option<SiteId>,
    neighbours: Neighbours,
}

/// Where an instance's root stands.
#[derive(Clone, Copy, Default)]
pub(super) struct Links {
    /// For each [`Order`].
    lists: [Link; 2],
    /// The node that the view last placed it under.
    pub(super) host_parent: Option<NodeId>,
}

impl Tree {
    /// Puts an instance in a site: before one of its members, or last.
    pub(crate) fn link(&mut self, member: InstanceId, site: SiteId, before: Option<InstanceId>) {
        let old = self.list_link(Order::Wanted, member);
        if old.site == Some(site) && (before == Some(member) || before == old.neighbours[Direction::Forward as usize]) {
            return;
        }
        self.unlist(Order::Wanted, member);
        let after = self.step(Order::Wanted, site, before, Direction::Backward);
        self.list_after(Order::Wanted, member, site, after);
        if self.site_of(Order::Actual, member) != Some(site) {
            self.unplace(member.root());
            self.work.unchecked.push(member);
        } else if self[member].placement == Placement::Placed {
            self[member].placement = Placement::Reordered;
            self.work.reordered.push(member);
        }
    }

    /// Links an unlinked instance, and those that follow it, before the first that is linked already. Starting from each
    /// unlinked member of a site thus costs only their number.
    pub(crate) fn link_run(
        &mut self,
        site: SiteId,
        first: InstanceId,
        mut next: impl FnMut(&Self, InstanceId) -> Option<InstanceId>,
    ) {
        let (mut run, mut end) = (std::mem::take(&mut self.scratch), Some(first));
        while let Some(member) = end.filter(|&member| self.site_of(Order::Wanted, member).is_none()) {
            run.push(member);
            end = next(self, member);
        }
        run.iter().for_each(|&member| self.link(member, site, end));
        run.release();
        self.scratch = run;
    }

    /// Puts an instance last in a group of a container.
    pub(crate) fn append_to_group(&mut self, member: InstanceId, group: SiteRef) {
        self.link(member, self.group(group), None);
    }

    /// The site that takes the members of a rule's or portal's group.
    pub(crate) fn group(&self, group: SiteRef) -> SiteId {
        match self.site_plan(group).kind {
            SiteKind::Group { shared: Some(shared), .. } => InstanceId::HOST.site(shared.index),
            _ => InstanceId::HOST.site(group.index),
        }
    }

    /// Takes an instance out of the wanted order. It must be linked again, or unmounted, before the commit.
    #[inline]
    pub(crate) fn unlink(&mut self, member: InstanceId) {
        self.unlist(Order::Wanted, member);
    }

    #[inline]
    pub(crate) fn site_of(&self, order: Order, member: InstanceId) -> Option<SiteId> {
        self.list_link(order, member).site
    }

    #[inline]
    pub(crate) fn neighbour(&self, order: Order, member: InstanceId, direction: Direction) -> Option<InstanceId> {
        self.list_link(order, member).neighbours[direction as usize]
    }

    /// The next member in a direction. With no member to go from, the first.
    #[inline]
    pub(crate) fn step(
        &self,
        order: Order,
        site: SiteId,
        from: Option<InstanceId>,
        direction: Direction,
    ) -> Option<InstanceId> {
        match from {
            Some(member) => self.neighbour(order, member, direction),
            None => self[site.owner.plan].sites[self.ends_index(site)][order as usize][direction as usize],
        }
    }

    #[inline]
    pub(crate) fn first_member(&self, site: SiteId) -> Option<InstanceId> {
        self.step(Order::Wanted, site, None, Direction::Forward)
    }

    /// In the wanted order.
    #[inline]
    pub(crate) fn members(&self, site: SiteId) -> impl Iterator<Item = InstanceId> {
        let is_list = self.site_plan(site.in_plan()).kind != SiteKind::Portal;
        let next = move |&member: &InstanceId| self.neighbour(Order::Wanted, member, Direction::Forward);
        std::iter::successors(self.first_member(site), move |member| next(member).filter(|_| is_list))
    }

    /// A portal's site only points at its instance, whose links are those of the group that it stands in.
    pub(super) fn set_portal(&mut self, site: SiteId, portal: Option<InstanceId>) {
        *self.step_mut(Order::Wanted, site, None, Direction::Forward) = portal;
    }

    /// Enters a member that has just been placed in the actual order. With `is_ordered`, that is after the nearest
    /// earlier member that is there.
    pub(super) fn list_as_placed(&mut self, member: InstanceId, is_ordered: bool) {
        let Some(site) = self.site_of(Order::Wanted, member) else { return };
        let earlier = |&member: &InstanceId| self.neighbour(Order::Wanted, member, Direction::Backward);
        let mut earlier = std::iter::successors(earlier(&member).filter(|_| is_ordered), earlier);
        let after = earlier.find(|&earlier| self[earlier].placement != Placement::Pending);
        self.list_after(Order::Actual, member, site, after);
    }

    #[inline]
    pub(super) fn unlist(&mut self, order: Order, member: InstanceId) {
        let Some(links) = self[member.plan].links.get_mut(member.row) else { return };
        if let Link { site: Some(site), neighbours: [previous, next] } =
            std::mem::take(&mut links.lists[order as usize])
        {
            *self.step_mut(order, site, previous, Direction::Forward) = next;
            *self.step_mut(order, site, next, Direction::Backward) = previous;
        }
    }

    #[inline]
    fn list_after(&mut self, order: Order, member: InstanceId, site: SiteId, previous: Option<InstanceId>) {
        let next = self.step_mut(order, site, previous, Direction::Forward).replace(member);
        *self.step_mut(order, site, next, Direction::Backward) = Some(member);
        self[member.plan].links.at(member.row).lists[order as usize] =
            Link { site: Some(site), neighbours: [previous, next] };
    }

    #[inline]
    fn list_link(&self, order: Order, member: InstanceId) -> Link {
        self[member.plan].links.get(member.row).map_or_else(Link::default, |links| links.lists[order as usize])
    }

    #[inline]
    fn step_mut(
        &mut self,
        order: Order,
        site: SiteId,
        from: Option<InstanceId>,
        direction: Direction,
    ) -> &mut Option<InstanceId> {
        let neighbours = match from {
            Some(member) => &mut self[member.plan].links.at(member.row).lists[order as usize].neighbours,
            None => {
                let index = self.ends_index(site);
                &mut self[site.owner.plan].sites[index][order as usize]
            }
        };
        &mut neighbours[direction as usize]
    }

    #[inline]
    fn ends_index(&self, site: SiteId) -> usize {
        site.owner.row.index() * self.plan(site.owner).sites.len() + site.index as usize
    }
}
