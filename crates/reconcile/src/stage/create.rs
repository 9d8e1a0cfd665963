//! Gives a node to each spot that can be shown, and takes it from each that cannot.

use super::{Origin, Presence, ROOT, Stage};
use crate::courier::Courier;
use crate::host::{Host, NodeId};

impl Stage {
    /// `kind_of` has no answer for a node whose kind comes from data that is missing.
    pub(crate) fn create_nodes<'k, H: Host>(
        &mut self,
        courier: &mut Courier<H>,
        kind_of: impl Fn(u32, Origin) -> Option<&'k H::Kind>,
    ) {
        let queued = self.wanted.unsettled.len();
        for position in 0..queued {
            self.wanted.spots[self.wanted.unsettled[position] as usize].refused = false;
        }
        for position in 0..queued {
            let top = self.wanted.unsettled[position];
            if self.wanted.node(top).is_none() {
                self.create_subtree(top, courier, &kind_of);
            }
        }
        // A spot that was queued since is below one that has just been given a node.
        for position in 0..queued {
            let spot = self.wanted.unsettled[position];
            if self.wanted.node(spot).is_some() && self.is_hidden(spot) {
                self.retire_subtree(spot);
            }
        }
    }

    /// What a host calls the parent of a spot, if it has that parent.
    #[inline]
    pub(super) fn host_parent(&self, spot: u32) -> Option<Option<NodeId>> {
        match self.wanted.parent(spot)? {
            ROOT => Some(None),
            parent => self.wanted.node(parent).map(Some),
        }
    }

    #[inline]
    fn create_subtree<'k, H: Host>(
        &mut self,
        top: u32,
        courier: &mut Courier<H>,
        kind_of: &impl Fn(u32, Origin) -> Option<&'k H::Kind>,
    ) {
        self.scratch.clear();
        let mut next = Some(top);
        while let Some(spot) = next {
            self.wanted.unsettle(spot);
            if self.wanted.node(spot).is_none() && self.create_node(spot, courier, kind_of) {
                let first = self.scratch.len();
                self.scratch.extend(self.wanted.children(spot));
                self.scratch[first..].reverse();
            }
            next = self.scratch.pop();
        }
    }

    #[inline]
    fn create_node<'k, H: Host>(
        &mut self,
        spot: u32,
        courier: &mut Courier<H>,
        kind_of: &impl Fn(u32, Origin) -> Option<&'k H::Kind>,
    ) -> bool {
        let origin = self.wanted.origin(spot);
        let (entity, presence) = (self.row(origin.row()).entity, self.row(origin.row()).presence);
        if presence != Presence::Live || self.wanted.spots[spot as usize].refused {
            return false;
        }
        let Some((parent, kind)) = self.host_parent(spot).zip(kind_of(spot, origin)) else { return false };
        let node = self.nodes.issue(spot);
        if !courier.send(|| self.subject_at(origin), ("create", None), |host| host.create(node, kind, parent)) {
            self.nodes.release(node);
            self.wanted.spots[spot as usize].refused = true;
            return false;
        }
        let state = &mut self.wanted.spots[spot as usize];
        (state.node, state.newborn) = (Some(node), true);
        self.blocks[origin.row().block].mark_stale(origin.row);
        self.note_renoded(entity);
        true
    }

    /// Whether a spot's parent has no node, for a reason other than a refusal that may pass.
    #[inline]
    fn is_hidden(&self, spot: u32) -> bool {
        self.host_parent(spot).is_none() && !self.is_below_a_refusal(spot)
    }

    #[cold]
    fn is_below_a_refusal(&self, spot: u32) -> bool {
        std::iter::successors(self.wanted.parent(spot), |&above| self.wanted.parent(above))
            .take_while(|&above| self.wanted.node(above).is_none())
            .any(|above| self.wanted.spots[above as usize].refused)
    }

    fn retire_subtree(&mut self, top: u32) {
        let subtree: Vec<u32> = std::iter::once(top).chain(self.wanted.links().descendants(top)).collect();
        subtree.into_iter().rev().for_each(|spot| self.retire(spot));
    }
}
