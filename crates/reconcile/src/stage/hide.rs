//! Takes the nodes from the spots that can no longer be shown.
//!
//! It comes before any node is created, so that none is created only to be destroyed.

use super::{Origin, Presence, ROOT, Stage};
use crate::row_set::RowSet;

#[derive(Default)]
pub(super) struct Scratch {
    /// Spots that have no node, and are to get one unless something above them is hidden.
    awaited: RowSet,
    /// The same, as a list.
    trail: Vec<u32>,
    pending: Vec<u32>,
}

impl Stage {
    /// Whatever loses its way to the root is unsettled, or lies below something that is.
    pub(super) fn retire_hidden(&mut self, has_kind: &dyn Fn(u32, Origin) -> bool) {
        for position in 0..self.wanted.unsettled.len() {
            let spot = self.wanted.unsettled[position];
            if self.wanted.node(spot).is_some() && self.is_hidden(spot, has_kind) {
                self.retire_subtree(spot);
            }
        }
        self.hiding.forget_awaited(0);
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
        let mut tops = vec![top];
        while let Some(top) = tops.pop() {
            let subtree: Vec<u32> = std::iter::once(top).chain(self.wanted.links().descendants(top)).collect();
            for spot in subtree.into_iter().rev() {
                if self.wanted.node(spot).is_some() {
                    tops.extend(self.portals_of(spot));
                    self.retire(spot);
                }
            }
        }
    }
}

impl Scratch {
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
