use indexmap::IndexMap;
use mirrorset_ecs::Entity;
use mirrorset_ecs::forest::Forest;
use slotmap::SlotMap;

use super::Origin;
use crate::host::{NodeId, NodeKey};

#[derive(Clone, Copy, Debug)]
pub(super) enum Holder {
    Spot(u32),
    /// It waits to be destroyed, at this position in [`Nodes::retired`].
    Retired(u32),
}

/// A node that is no longer wanted, with what a fault would say of it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Retired {
    pub(crate) node: NodeId,
    pub(crate) entity: Entity,
    pub(super) origin: Origin,
}

/// The nodes that the host has, and the tree that it has them in.
#[derive(Default)]
pub(crate) struct Nodes {
    ids: SlotMap<NodeKey, ()>,
    /// By [`NodeId::index`], as the placed tree is.
    holders: Vec<Holder>,
    pub(super) placed: Forest,
    pub(crate) retired: Vec<Retired>,
    /// Nodes that the host moved, each with the spot that it was wanted under then.
    pub(crate) adrift: IndexMap<NodeId, Option<u32>>,
    pub(crate) pinned: Option<NodeId>,
}

impl Nodes {
    pub(crate) fn len(&self) -> usize {
        self.ids.len()
    }

    pub(super) fn reserve(&mut self, nodes: usize) {
        self.ids.reserve(nodes);
        self.holders.reserve(nodes);
    }

    #[inline]
    pub(super) fn issue(&mut self, spot: u32) -> NodeId {
        let node = NodeId(self.ids.insert(()));
        let index = node.index() as usize;
        while index >= self.holders.len() {
            self.holders.push(Holder::Spot(spot));
        }
        self.holders[index] = Holder::Spot(spot);
        node
    }

    /// Forgets a node without children, and returns the index of the parent that it had.
    #[inline]
    pub(super) fn release(&mut self, node: NodeId) -> Option<u32> {
        self.ids.remove(node.0);
        self.placed.unlink(node.index())
    }

    #[inline]
    pub(super) fn retire(&mut self, retired: Retired) {
        self.holders[retired.node.index() as usize] = Holder::Retired(self.retired.len() as u32);
        self.retired.push(retired);
        if !self.adrift.is_empty() {
            self.adrift.swap_remove(&retired.node);
        }
    }

    #[inline]
    pub(super) fn exists(&self, node: NodeId) -> bool {
        self.ids.contains_key(node.0)
    }

    #[inline]
    pub(super) fn holder(&self, index: u32) -> Holder {
        self.holders[index as usize]
    }

    #[inline]
    pub(super) fn spot_at(&self, index: u32) -> Option<u32> {
        match self.holder(index) {
            Holder::Spot(spot) => Some(spot),
            Holder::Retired(_) => None,
        }
    }

    #[inline]
    pub(crate) fn spot_of(&self, node: NodeId) -> Option<u32> {
        self.exists(node).then(|| self.spot_at(node.index()))?
    }

    /// The spots of a node and of all that the host has below it.
    pub(crate) fn subtree(&self, node: NodeId) -> impl Iterator<Item = u32> {
        let top = self.exists(node).then(|| node.index()).into_iter();
        top.flat_map(|top| std::iter::once(top).chain(self.placed.descendants(top)))
            .filter_map(|index| self.spot_at(index))
    }

    /// Drops the destroyed from the list of the retired.
    pub(super) fn forget_destroyed(&mut self) {
        self.retired.retain(|retired| self.ids.contains_key(retired.node.0));
        for (position, retired) in (0..).zip(&self.retired) {
            self.holders[retired.node.index() as usize] = Holder::Retired(position);
        }
    }
}
