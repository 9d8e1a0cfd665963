//! Moves the host's nodes to where they are wanted.

use super::{ROOT, Stage};
use crate::courier::Courier;
use crate::host::{ChildOrder, Host, NodeId};
use crate::sort::SortCompactly;

#[inline]
pub(super) fn placed_index(node: Option<NodeId>) -> u32 {
    node.map_or(ROOT, NodeId::index)
}

impl Stage {
    /// Whatever cannot be placed stays unsettled for the next push.
    pub(crate) fn place_nodes<H: Host>(&mut self, courier: &mut Courier<H>) {
        let order = courier.host.child_order();
        self.anchorings.bound(self.nodes.len());
        self.settle_what_can_stay(order);
        if order == ChildOrder::AppendOnly {
            self.unsettle_suffixes();
        }
        // New subtrees are put together before they join the tree, which is cheaper for most hosts.
        self.place_unsettled(courier, true);
        self.wanted.unsettled.iter().for_each(|&spot| self.wanted.spots[spot as usize].newborn = false);
        // A node waits while its new parent is still below it. Each round moves some of those out.
        loop {
            let before = self.wanted.unsettled.len();
            self.place_unsettled(courier, false);
            let spots = &self.wanted.spots;
            self.wanted.unsettled.retain(|&spot| spots[spot as usize].unsettled);
            if self.wanted.unsettled.is_empty() || self.wanted.unsettled.len() == before {
                break;
            }
            self.wanted.unsettled.reverse();
        }
        self.wanted.unsettled.sort_compactly();
        self.wanted.unsettled.dedup();
    }

    fn settle_what_can_stay(&mut self, order: ChildOrder) {
        for position in 0..self.wanted.unsettled.len() {
            let spot = self.wanted.unsettled[position];
            let state = &self.wanted.spots[spot as usize];
            let Some(node) = state.node else {
                self.wanted.spots[spot as usize].unsettled = state.refused;
                continue;
            };
            if state.adrift && self.host_parent(spot).is_none() {
                // Its parent may yet be created, or turn out to be hidden.
                continue;
            }
            if state.adrift {
                let stays = self.nodes.adrift[&node] == self.wanted.parent(spot);
                let state = &mut self.wanted.spots[spot as usize];
                (state.adrift, state.unsettled) = (stays, !stays);
                if !stays {
                    self.nodes.adrift.swap_remove(&node);
                }
            } else if self.has_right_parent(spot) {
                match order {
                    ChildOrder::Unordered => self.wanted.spots[spot as usize].unsettled = false,
                    _ => self.note_reordered(spot),
                }
            }
        }
        self.keep_longest_order();
    }

    #[inline]
    pub(super) fn has_right_parent(&self, spot: u32) -> bool {
        let placed_under = self.wanted.node(spot).and_then(|node| self.nodes.placed.parent(node.index()));
        placed_under.is_some() && placed_under == self.host_parent(spot).map(placed_index)
    }

    fn unsettle_suffixes(&mut self) {
        for position in 0..self.wanted.unsettled.len() {
            let mut spot = self.wanted.unsettled[position];
            if !self.wanted.is_unsettled(spot) || !self.wanted.is_landmark(spot) {
                continue;
            }
            while let Some(next) = { self.wanted.siblings::<true>(spot).next() }
                && !self.wanted.is_unsettled(next)
            {
                self.wanted.unsettle(next);
                spot = next;
            }
        }
    }

    fn place_unsettled<H: Host>(&mut self, courier: &mut Courier<H>, under_newborns_only: bool) {
        for position in 0..self.wanted.unsettled.len() {
            let spot = self.wanted.unsettled[position];
            let is_newborn = |parent: u32| self.wanted.spots[parent as usize].newborn;
            if self.awaits_place(spot)
                && (!under_newborns_only || self.wanted.parent(spot).is_some_and(is_newborn))
                && let Some(parent) = self.host_parent(spot)
            {
                match courier.host.child_order() {
                    ChildOrder::Unordered => drop(self.place_node(spot, parent, None, courier)),
                    _ => self.place_run(spot, parent, courier),
                }
            }
        }
    }

    #[inline]
    fn awaits_place(&self, spot: u32) -> bool {
        let state = &self.wanted.spots[spot as usize];
        state.unsettled && !state.refused && state.node.is_some()
    }

    /// Places a spot and its unsettled neighbours, in order, before the next settled sibling.
    fn place_run<H: Host>(&mut self, spot: u32, parent: Option<NodeId>, courier: &mut Courier<H>) {
        let wanted = &self.wanted;
        let first = wanted.siblings::<false>(spot).take_while(|&earlier| wanted.is_unsettled(earlier)).last();
        let end = wanted.siblings::<true>(spot).find(|&later| !wanted.is_unsettled(later));
        let appends = courier.host.child_order() == ChildOrder::AppendOnly;
        let before = end.and_then(|end| wanted.node(end));
        let (mut next, mut held_up) = (Some(first.unwrap_or(spot)), false);
        while let Some(spot) = next.filter(|&spot| Some(spot) != end) {
            // Where nodes can only go last, none may overtake one that has to wait.
            if !(appends && held_up) {
                held_up = !(self.awaits_place(spot) && self.place_node(spot, parent, before, courier));
            }
            next = self.wanted.siblings::<true>(spot).next();
        }
    }

    #[inline]
    fn place_node<H: Host>(
        &mut self,
        spot: u32,
        parent: Option<NodeId>,
        before: Option<NodeId>,
        courier: &mut Courier<H>,
    ) -> bool {
        let node = self.wanted.node(spot).expect("only spots with nodes are placed");
        let placed = &mut self.nodes.placed;
        let (old_parent, old_next) = (placed.parent(node.index()), placed.next_sibling(node.index()));
        if placed.link(node.index(), placed_index(parent), before.map(NodeId::index)).is_err() {
            return false;
        }
        let subject = || self.subject_at(self.wanted.origin(spot));
        let done = courier.send(subject, ("place", None), |host| host.place(node, parent, before));
        let state = &mut self.wanted.spots[spot as usize];
        (state.unsettled, state.refused) = (!done, !done);
        if let Some(anchor) = before.filter(|_| done) {
            self.anchorings.note(courier.push, node, anchor);
        }
        if !done {
            self.reclaim_ancestors(spot);
            self.nodes.placed.unlink(node.index());
            if let Some(old_parent) = old_parent {
                self.nodes.placed.link(node.index(), old_parent, old_next).expect("it was there a moment ago");
            }
        }
        done
    }
}
