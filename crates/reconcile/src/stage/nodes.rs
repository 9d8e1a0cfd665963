use indexmap::IndexMap;
use mirrorset_ecs::forest::Forest;
use mirrorset_ecs::{Entity, prefetch};

use super::Origin;
use crate::host::NodeId;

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
    pub(crate) origin: Origin,
}

const RETIRED_BIT: u32 = 1 << 31;

#[derive(Clone, Copy, Default)]
struct Slot {
    /// The generation of the node that has this index, or zero.
    generation: u32,
    /// A [`Holder`], told apart by [`RETIRED_BIT`].
    holder: u32,
}

/// The nodes that the host has, and the tree that it has them in.
///
/// A slot map would keep its free list inside the slots, where each new id waits on a cache miss.
pub(crate) struct Nodes {
    /// By [`NodeId::index`], as the placed tree is. The first stands for the host's root.
    slots: Vec<Slot>,
    /// The next id of each vacant slot.
    free: Vec<NodeId>,
    len: usize,
    pub(super) placed: Forest,
    pub(crate) retired: Vec<Retired>,
    /// Nodes that the host moved, each with the spot that it was wanted under then.
    pub(crate) adrift: IndexMap<NodeId, Option<u32>>,
    pub(crate) pinned: Option<NodeId>,
}

impl Default for Nodes {
    fn default() -> Self {
        let (free, placed, retired, adrift) = Default::default();
        Self { slots: vec![Slot::default()], free, len: 0, placed, retired, adrift, pinned: None }
    }
}

impl Nodes {
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// Makes room for this many more nodes, and if `linked` for their links too.
    pub(super) fn reserve(&mut self, nodes: usize, linked: bool) {
        self.slots.reserve(nodes);
        if linked {
            self.placed.reserve((self.slots.len() + nodes) as u32);
        }
    }

    /// The ids that will be issued next, as far as they reuse an index.
    #[inline]
    pub(super) fn upcoming(&self) -> impl Iterator<Item = NodeId> {
        self.free.iter().rev().copied()
    }

    #[inline]
    pub(super) fn prefetch(&self, node: NodeId) {
        self.slots.get(node.index() as usize).inspect(|&slot| prefetch(slot));
    }

    #[inline]
    pub(super) fn issue(&mut self, spot: u32) -> NodeId {
        debug_assert!(spot < RETIRED_BIT);
        self.len += 1;
        let slot = |node: NodeId| Slot { generation: node.generation().get(), holder: spot };
        match self.free.pop() {
            Some(node) => {
                self.slots[node.index() as usize] = slot(node);
                node
            }
            None => {
                let node = NodeId::first_at(self.slots.len() as u32);
                self.slots.push(slot(node));
                node
            }
        }
    }

    /// Forgets a node without children, and returns the index of the parent that it had.
    #[inline]
    pub(super) fn release(&mut self, node: NodeId) -> Option<u32> {
        self.len -= 1;
        self.slots[node.index() as usize].generation = 0;
        if let Some(next) = node.successor() {
            self.free.push(next);
        }
        self.placed.unlink(node.index())
    }

    #[inline]
    pub(super) fn retire(&mut self, retired: Retired) {
        self.slots[retired.node.index() as usize].holder = RETIRED_BIT | self.retired.len() as u32;
        self.retired.push(retired);
        if !self.adrift.is_empty() {
            self.adrift.swap_remove(&retired.node);
        }
    }

    #[inline]
    pub(super) fn exists(&self, node: NodeId) -> bool {
        self.slots.get(node.index() as usize).is_some_and(|slot| slot.generation == node.generation().get())
    }

    #[inline]
    pub(super) fn holder(&self, index: u32) -> Holder {
        match self.slots[index as usize].holder {
            spot @ ..RETIRED_BIT => Holder::Spot(spot),
            retired => Holder::Retired(retired - RETIRED_BIT),
        }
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
    #[cold]
    pub(super) fn forget_destroyed(&mut self) {
        for retired in std::mem::take(&mut self.retired) {
            if self.exists(retired.node) {
                self.retire(retired);
            }
        }
    }
}
