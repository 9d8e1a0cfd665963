//! Takes the nodes from the spots that can no longer be shown.
//!
//! It comes before any node is created, so that none is created only to be destroyed.

use indexmap::IndexSet;

use super::{Origin, Presence, ROOT, SpotRole, Stage};
use crate::row_set::RowSet;

#[derive(Default)]
pub(super) struct Hiding {
    /// Portals whose owner's node is being replaced. If the host refuses the new one, that can take many pushes.
    ownerless: Vec<u32>,
    /// Spots that have no node, and are to get one unless something above them is hidden.
    awaited: RowSet,
    /// The same, as a list.
    trail: Vec<u32>,
    pending: Vec<u32>,
}

impl Stage {
    /// Comes before a spot's node is taken away to be replaced.
    pub(super) fn note_ownerless_portals(&mut self, owner: u32) {
        if self.wanted.node(owner).is_some() {
            let mut ownerless = std::mem::take(&mut self.hiding.ownerless);
            ownerless.extend(self.portals_of(owner));
            self.hiding.ownerless = ownerless;
        }
    }

    /// Whatever loses its way to the root is unsettled or ownerless, or lies below something that is.
    pub(super) fn retire_hidden(&mut self, has_kind: &dyn Fn(u32, Origin) -> bool) {
        for position in 0..self.wanted.unsettled.len() {
            let spot = self.wanted.unsettled[position];
            if self.wanted.node(spot).is_some() {
                self.retire_if_hidden(spot, has_kind);
            }
        }
        let mut ownerless = std::mem::take(&mut self.hiding.ownerless);
        ownerless.retain(|&portal| self.lacks_owner(portal) && !self.retire_if_hidden(portal, has_kind));
        self.hiding.ownerless = ownerless;
        self.hiding.forget_awaited(0);
    }

    fn retire_if_hidden(&mut self, spot: u32, has_kind: &dyn Fn(u32, Origin) -> bool) -> bool {
        let is_hidden = self.is_hidden(spot, has_kind);
        if is_hidden {
            self.retire_subtree(spot);
        }
        is_hidden
    }

    /// Whether a spot needs a node that neither exists nor can be created: its parent's, that of its
    /// owner if it is a portal, and so on upwards.
    fn is_hidden(&mut self, top: u32, has_kind: &dyn Fn(u32, Origin) -> bool) -> bool {
        let known = self.hiding.trail.len();
        self.hiding.pending.clear();
        self.hiding.pending.push(top);
        while let Some(below) = self.hiding.pending.pop() {
            for needed in [self.wanted.parent(below), self.portal_owner(below).or(Some(ROOT))] {
                match needed {
                    Some(spot) if spot == ROOT || self.wanted.node(spot).is_some() => {}
                    Some(spot) if self.can_have_node(spot, has_kind) => self.hiding.await_node(spot),
                    _ => {
                        self.hiding.forget_awaited(known);
                        return true;
                    }
                }
            }
        }
        false
    }

    fn can_have_node(&self, spot: u32, has_kind: &dyn Fn(u32, Origin) -> bool) -> bool {
        let origin = self.wanted.origin(spot);
        self.row(origin.row()).presence == Presence::Live && has_kind(spot, origin)
    }

    /// Retires a spot, all below it and all their portals, children first.
    fn retire_subtree(&mut self, top: u32) {
        let (mut tops, mut done) = (IndexSet::from([top]), 0);
        while let Some(&top) = tops.get_index(done) {
            let subtree: Vec<u32> = std::iter::once(top).chain(self.wanted.links().descendants(top)).collect();
            for spot in subtree.into_iter().rev() {
                if self.wanted.role(spot) == SpotRole::Node {
                    tops.extend(self.portals_of(spot));
                    self.retire(spot);
                }
            }
            done += 1;
        }
    }
}

impl Hiding {
    fn await_node(&mut self, spot: u32) {
        if self.awaited.insert(spot) {
            self.trail.push(spot);
            self.pending.push(spot);
        }
    }

    fn forget_awaited(&mut self, kept: usize) {
        self.trail.drain(kept..).for_each(|spot| self.awaited.remove(spot));
    }
}
