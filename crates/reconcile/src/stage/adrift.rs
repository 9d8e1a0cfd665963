//! Nodes that the host has moved by itself.

use indexmap::IndexSet;

use super::Stage;
use crate::host::{NodeId, PushId};

/// The recent calls that put one node before another, oldest first. If the host turns out to have
/// moved that other node already, they went to the wrong place.
#[derive(Default)]
pub(crate) struct Anchorings(Vec<(PushId, NodeId, NodeId)>);

impl Anchorings {
    pub(super) fn note(&mut self, push: PushId, node: NodeId, anchor: NodeId) {
        self.0.push((push, node, anchor));
    }

    /// The host has reported all that it did before applying this push.
    pub(crate) fn forget_through(&mut self, applied: PushId) {
        self.0.retain(|&(push, ..)| push > applied);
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

    /// Leaves a node where the host put it, until it is wanted under another parent. `as_of` is the
    /// last push that the host had applied by then, unless it had applied all.
    pub(crate) fn set_adrift(&mut self, node: NodeId, as_of: Option<PushId>) {
        if let Some(spot) = self.nodes.spot_of(node) {
            self.wanted.spots[spot as usize].adrift = true;
            self.nodes.adrift.insert(node, self.wanted.parent(spot));
            self.nodes.placed.unlink(node.index());
        }
        let Some(as_of) = as_of else { return };
        let mut astray = IndexSet::new();
        astray.insert(node);
        for &(push, follower, anchor) in &self.anchorings.0 {
            if push > as_of
                && astray.contains(&anchor)
                && astray.insert(follower)
                && let Some(spot) = self.nodes.spot_of(follower)
            {
                self.nodes.placed.unlink(follower.index());
                self.wanted.unsettle(spot);
            }
        }
    }
}
