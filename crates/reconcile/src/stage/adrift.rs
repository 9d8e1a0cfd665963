//! Nodes that the host has moved by itself.

use indexmap::IndexSet;

use super::Stage;
use crate::host::{NodeId, PushId};

/// One call that put a node in a new place, or before another.
struct Placing {
    push: PushId,
    node: NodeId,
    before: Option<NodeId>,
}

/// The recent ones, oldest first. If the host turns out to have moved a node already, a later call for
/// that node took it back, and one that put another before it went to the wrong place.
#[derive(Default)]
pub(crate) struct Placings(Vec<Placing>);

impl Placings {
    pub(super) fn note(&mut self, push: PushId, node: NodeId, before: Option<NodeId>) {
        self.0.push(Placing { push, node, before });
    }

    /// The host has reported all that it did before applying this push.
    pub(crate) fn forget_through(&mut self, applied: PushId) {
        self.0.retain(|placing| placing.push > applied);
    }

    fn after(&self, applied: PushId) -> &[Placing] {
        &self.0[self.0.partition_point(|placing| placing.push <= applied)..]
    }

    /// Keeps memory in proportion to the nodes in a view that is never pulled.
    pub(super) fn bound(&mut self, nodes: usize) {
        let kept = nodes + 1024;
        if self.0.len() > 2 * kept {
            self.0.drain(..self.0.len() - kept);
        }
    }
}

impl Stage {
    /// Takes back the nodes above a spot that the host has moved. The host may have put one below the
    /// spot's own node, and then it would refuse to place that node for good.
    pub(super) fn reclaim_ancestors(&mut self, mut spot: u32) {
        while !self.nodes.adrift.is_empty()
            && let Some(above) = self.wanted.parent(spot)
        {
            if self.wanted.node(above).is_some_and(|node| self.nodes.adrift.swap_remove(&node).is_some()) {
                self.wanted.spots[above as usize].adrift = false;
                self.wanted.unsettle(above);
            }
            spot = above;
        }
    }

    /// Leaves a node where the host put it, until it is wanted under another parent, unless a restore or
    /// a later call has overruled that. `as_of` is the last push that the host had applied by then,
    /// unless it had applied all.
    pub(crate) fn note_reparented(&mut self, node: NodeId, as_of: Option<PushId>, is_overruled: bool) {
        let later = as_of.map_or(&[][..], |as_of| self.placings.after(as_of));
        let is_overruled = is_overruled || later.iter().any(|placing| placing.node == node);
        let mut astray = IndexSet::from([node]);
        for placing in later {
            if placing.before.is_some_and(|before| astray.contains(&before)) {
                astray.insert(placing.node);
            } else {
                astray.swap_remove(&placing.node);
            }
        }
        for stray in astray {
            let Some(spot) = self.nodes.spot_of(stray) else { continue };
            self.nodes.placed.unlink(stray.index());
            if stray == node && !is_overruled {
                self.wanted.spots[spot as usize].adrift = true;
                self.nodes.adrift.insert(node, self.wanted.parent(spot));
            } else {
                self.wanted.unsettle(spot);
            }
        }
    }
}
