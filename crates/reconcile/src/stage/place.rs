//! Moves the host's nodes to where they are wanted.

use super::{ROOT, Stage};
use crate::courier::Courier;
use crate::host::{ChildOrder, Host, NodeId};
use crate::sort::sort_distinct;

#[inline]
pub(super) fn placed_index(node: Option<NodeId>) -> u32 {
    node.map_or(ROOT, NodeId::index)
}

impl Stage {
    /// Whatever cannot be placed stays unsettled for the next push.
    pub(crate) fn place_nodes<H: Host>(&mut self, courier: &mut Courier<H>) {
        let order = courier.host.child_order();
        self.placings.bound(self.nodes.len());
        // New subtrees are put together before they join the tree, which is cheaper for most hosts.
        self.append_inner_nodes(courier);
        self.settle_what_can_stay(order);
        self.wanted.unsettled.append(&mut self.newborn.tops);
        if order == ChildOrder::AppendOnly {
            self.unsettle_suffixes();
        }
        // A node waits while its new parent is still below it. Each round moves some of those out.
        while !self.wanted.unsettled.is_empty() {
            let before = self.wanted.unsettled.len();
            if self.place_unsettled(courier) {
                return self.wanted.unsettled.clear();
            }
            self.wanted.end_round();
            if self.wanted.unsettled.len() == before {
                break;
            }
            self.wanted.unsettled.reverse();
        }
        sort_distinct(&mut self.wanted.unsettled);
    }

    fn append_inner_nodes<H: Host>(&mut self, courier: &mut Courier<H>) {
        for position in 0..self.newborn.inner.len() {
            let (node, parent) = self.newborn.inner[position];
            let spot = || self.nodes.spot_of(node).expect("a node is not retired in the push that creates it");
            let subject = || self.subject_at(self.wanted.origin(spot()));
            if courier.send(subject, ("place", None), |host| host.place(node, Some(parent), None)) {
                self.nodes.placed.link(node.index(), parent.index(), None).expect("it has no children yet");
            } else {
                self.wanted.refuse(spot());
            }
        }
        self.newborn.inner.clear();
    }

    fn settle_what_can_stay(&mut self, order: ChildOrder) {
        for position in 0..self.wanted.unsettled.len() {
            let spot = self.wanted.unsettled[position];
            let state = &self.wanted.spots[spot as usize];
            if !state.unsettled {
                continue;
            }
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

    /// Says whether that has settled them all.
    fn place_unsettled<H: Host>(&mut self, courier: &mut Courier<H>) -> bool {
        let (count, mut settled) = (self.wanted.unsettled.len(), 0);
        for position in 0..count {
            let spot = self.wanted.unsettled[position];
            if self.wanted.spots[spot as usize].loose {
                self.place_loose(spot, courier);
            } else if self.awaits_place(spot)
                && let Some(parent) = self.host_parent(spot)
            {
                match courier.host.child_order() {
                    ChildOrder::Unordered => drop(self.place_node(spot, parent, None, courier)),
                    _ => self.place_run(spot, parent, courier),
                }
            }
            settled += usize::from(!self.wanted.is_unsettled(spot));
        }
        settled == self.wanted.unsettled.len()
    }

    #[inline]
    fn awaits_place(&self, spot: u32) -> bool {
        let state = &self.wanted.spots[spot as usize];
        state.unsettled && !state.refused && !state.waits && state.node.is_some()
    }

    #[inline]
    fn place_loose<H: Host>(&mut self, spot: u32, courier: &mut Courier<H>) {
        let Some(node) = self.wanted.node(spot).filter(|_| self.awaits_place(spot)) else { return };
        let subject = || self.subject_at(self.wanted.origin(spot));
        if courier.send(subject, ("place", None), |host| host.place(node, None, None)) {
            self.wanted.spots[spot as usize].unsettled = false;
        } else {
            self.wanted.refuse(spot);
        }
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
            self.wanted.spots[spot as usize].waits = held_up;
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
        self.wanted.spots[spot as usize].unsettled = !done;
        if done && (before.is_some() || old_parent.is_some()) {
            self.placings.note(courier.push, node, before);
        }
        if !done {
            self.wanted.refuse(spot);
            self.reclaim_ancestors(spot);
            self.nodes.placed.unlink(node.index());
            if let Some(old_parent) = old_parent {
                self.nodes.placed.link(node.index(), old_parent, old_next).expect("it was there a moment ago");
            }
        }
        done
    }
}
