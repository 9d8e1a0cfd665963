//! Gives a node to each spot that can be shown.

use super::{Origin, Presence, ROOT, Stage};
use crate::ahead::{Batch, batches};
use crate::courier::Courier;
use crate::host::{Host, NodeId};

/// The nodes that have been created, and are yet to be placed.
#[derive(Default)]
pub(super) struct Newborn {
    /// Unsettled spots, whose place among their siblings is to be found.
    pub(super) tops: Vec<u32>,
    /// Nodes that need no search, each with the new parent that it is appended to.
    pub(super) inner: Vec<(NodeId, NodeId)>,
    levels: Vec<Level>,
}

/// The children of a new node that are yet to be visited.
#[derive(Clone, Copy)]
struct Level {
    next: u32,
    parent: NodeId,
    /// No child so far is an older node, so they can be appended as they come.
    is_inner: bool,
}

impl Stage {
    /// `kind_of` has no answer for a node whose kind comes from data that is missing.
    pub(crate) fn create_nodes<'k, H: Host>(
        &mut self,
        courier: &mut Courier<H>,
        kind_of: impl Fn(u32, Origin) -> Option<&'k H::Kind>,
    ) {
        if !self.newborn.tops.is_empty() {
            // A panic has cut a push short.
            self.unsettle_newborn();
        }
        self.wanted.forgive_refusals();
        if self.wanted.unsettled.is_empty() {
            return;
        }
        self.retire_hidden(&|spot, origin| kind_of(spot, origin).is_some());
        self.newborn.tops.reserve(self.wanted.unsettled.len());
        self.scratch.clear();
        // The list grows as nodes are created, by their portals.
        let mut done = 0;
        while let queued @ 1.. = self.wanted.unsettled.len() - done {
            for Batch { coming, current } in batches(queued) {
                for node in self.nodes.upcoming().skip(coming.start.saturating_sub(current.start)).take(coming.len()) {
                    self.nodes.prefetch(node);
                    courier.host.prefetch(node);
                }
                for position in current {
                    let top = self.wanted.unsettled[done + position];
                    if !self.create_subtree(top, courier, &kind_of) {
                        self.scratch.push(top);
                    }
                }
            }
            done += queued;
        }
        self.wanted.unsettled.clone_from(&self.scratch);
    }

    /// What a host calls the parent of a spot, if it has that parent.
    #[inline]
    pub(super) fn host_parent(&self, spot: u32) -> Option<Option<NodeId>> {
        match self.wanted.parent(spot)? {
            ROOT => Some(None),
            parent => self.wanted.node(parent).map(Some),
        }
    }

    /// Has the new nodes placed like any that moved, since the tree may have changed after their creation.
    #[cold]
    fn unsettle_newborn(&mut self) {
        self.wanted.unsettled.append(&mut self.newborn.tops);
        while let Some(level) = self.newborn.levels.pop() {
            self.wanted.unsettle(level.next);
            self.newborn.levels.extend(self.wanted.step::<true>(level.next).map(|next| Level { next, ..level }));
        }
        let inner = self.newborn.inner.drain(..).filter_map(|(node, _)| self.nodes.spot_of(node));
        inner.for_each(|spot| self.wanted.unsettle(spot));
    }

    /// Creates a spot's node and the missing ones below it, and says whether it did.
    #[inline(always)]
    fn create_subtree<'k, H: Host>(
        &mut self,
        top: u32,
        courier: &mut Courier<H>,
        kind_of: &impl Fn(u32, Origin) -> Option<&'k H::Kind>,
    ) -> bool {
        if self.wanted.node(top).is_some() {
            return false;
        }
        let Some(node) = self.host_parent(top).and_then(|parent| self.create_node(top, parent, courier, kind_of))
        else {
            return false;
        };
        self.wanted.spots[top as usize].unsettled = true;
        self.newborn.tops.push(top);
        if self.wanted.links().first_child(top).is_some() {
            self.create_descendants(top, node, courier, kind_of);
        }
        true
    }

    fn create_descendants<'k, H: Host>(
        &mut self,
        top: u32,
        node: NodeId,
        courier: &mut Courier<H>,
        kind_of: &impl Fn(u32, Origin) -> Option<&'k H::Kind>,
    ) {
        self.descend(top, node);
        while let Some(&Level { next: spot, parent, is_inner }) = self.newborn.levels.last() {
            let is_bare = self.wanted.node(spot).is_none();
            let created = if is_bare { self.create_node(spot, Some(parent), courier, kind_of) } else { None };
            self.newborn.levels.pop();
            if let Some(next) = self.wanted.step::<true>(spot) {
                self.newborn.levels.push(Level { next, parent, is_inner: is_inner && is_bare });
            }
            let Some(node) = created else {
                self.wanted.unsettle(spot);
                continue;
            };
            self.wanted.spots[spot as usize].unsettled = !is_inner;
            if is_inner {
                self.newborn.inner.push((node, parent));
            } else {
                self.newborn.tops.push(spot);
            }
            self.descend(spot, node);
        }
    }

    #[inline(always)]
    fn descend(&mut self, spot: u32, node: NodeId) {
        if let Some(next) = self.wanted.first_child(spot) {
            self.newborn.levels.push(Level { next, parent: node, is_inner: true });
        }
    }

    #[inline(always)]
    fn create_node<'k, H: Host>(
        &mut self,
        spot: u32,
        parent: Option<NodeId>,
        courier: &mut Courier<H>,
        kind_of: &impl Fn(u32, Origin) -> Option<&'k H::Kind>,
    ) -> Option<NodeId> {
        let origin = self.wanted.origin(spot);
        let (entity, presence) = (self.row(origin.row()).entity, self.row(origin.row()).presence);
        if presence != Presence::Live || self.wanted.spots[spot as usize].refused || self.lacks_owner(spot) {
            return None;
        }
        let kind = kind_of(spot, origin)?;
        let node = self.nodes.issue(spot);
        if !courier.send(|| self.subject_at(origin), ("create", None), |host| host.create(node, kind, parent)) {
            self.nodes.release(node);
            self.wanted.refuse(spot);
            return None;
        }
        self.wanted.spots[spot as usize].node = Some(node);
        let block = &mut self.blocks[origin.block as usize];
        block.mark_stale(origin.row);
        let part = &mut block.parts[origin.part as usize];
        part.nodes[origin.row as usize] = Some(node);
        if !part.portals.is_empty() {
            self.wanted.unsettled.extend(part.portals.iter().map(|portal| spot - origin.part + portal));
        }
        self.note_renoded(entity);
        Some(node)
    }
}
