//! Where nodes are kept: the slot map that every library mirrors into, and the `NodeMap` of a tuned host.

use mirrorset::reconcile::{NodeId, NodeMap};
use slotmap::{DefaultKey, SlotMap};

const CREATED: &str = "a node is created before it is used";

/// A slot map of nodes, with the key of each by its owner's index: an entity's, or a view's node's.
pub struct SideTable<N> {
    pub nodes: SlotMap<DefaultKey, N>,
    pub keys: ByIndex<DefaultKey>,
}

impl<N> Default for SideTable<N> {
    fn default() -> Self {
        Self { nodes: SlotMap::new(), keys: ByIndex::default() }
    }
}

impl<N> SideTable<N> {
    #[inline]
    pub fn set(&mut self, index: usize, node: N) {
        match self.keys.entry(index) {
            Some(key) => self.nodes[*key] = node,
            vacant => *vacant = Some(self.nodes.insert(node)),
        }
    }

    /// Must come before the `set` of the index's next owner.
    #[inline]
    pub fn remove(&mut self, index: usize) {
        if let Some(key) = self.keys.take(index) {
            self.nodes.remove(key);
        }
    }
}

/// A map from small numbers, in a vector.
pub struct ByIndex<T>(Vec<Option<T>>);

impl<T> Default for ByIndex<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Copy> ByIndex<T> {
    #[inline]
    pub fn entry(&mut self, index: usize) -> &mut Option<T> {
        if index >= self.0.len() {
            self.0.resize((index + 1).next_power_of_two(), None);
        }
        &mut self.0[index]
    }

    #[inline]
    pub fn get(&self, index: usize) -> &T {
        self.0[index].as_ref().expect(CREATED)
    }

    #[inline]
    pub fn take(&mut self, index: usize) -> Option<T> {
        self.0.get_mut(index)?.take()
    }
}

/// How Mirrorset is used: as the README teaches, or with every trick in the manual.
pub trait Style: 'static {
    const TUNED: bool;
    /// The host's own name for a node.
    type Key: Copy;
    type Store<N: 'static>: Store<N, Key = Self::Key>;
}

pub struct Plain;

impl Style for Plain {
    const TUNED: bool = false;
    type Key = DefaultKey;
    type Store<N: 'static> = SideTable<N>;
}

pub struct Tuned;

impl Style for Tuned {
    const TUNED: bool = true;
    type Key = NodeId;
    type Store<N: 'static> = NodeMap<N>;
}

/// A host's nodes, found by the ids that a view issues.
pub trait Store<N: 'static>: Default + 'static {
    type Key: Copy;

    fn create(&mut self, id: NodeId, node: N);
    fn destroy(&mut self, id: NodeId);
    fn key(&self, id: NodeId) -> Self::Key;
    fn at(&self, key: Self::Key) -> &N;
    fn at_mut(&mut self, key: Self::Key) -> &mut N;
    fn nodes(&self) -> impl Iterator<Item = &N>;

    #[inline]
    fn node_mut(&mut self, id: NodeId) -> &mut N {
        self.at_mut(self.key(id))
    }

    /// For `Set::held`.
    #[inline]
    fn lend(&self, _: NodeId) -> Option<&N> {
        None
    }

    /// For `Host::prefetch`.
    #[inline]
    fn prefetch(&self, _: NodeId) {}
}

impl<N: 'static> Store<N> for SideTable<N> {
    type Key = DefaultKey;

    #[inline]
    fn create(&mut self, id: NodeId, node: N) {
        *self.keys.entry(id.index() as usize) = Some(self.nodes.insert(node));
    }

    #[inline]
    fn destroy(&mut self, id: NodeId) {
        self.remove(id.index() as usize);
    }

    #[inline]
    fn key(&self, id: NodeId) -> DefaultKey {
        *self.keys.get(id.index() as usize)
    }

    #[inline]
    fn at(&self, key: DefaultKey) -> &N {
        &self.nodes[key]
    }

    #[inline]
    fn at_mut(&mut self, key: DefaultKey) -> &mut N {
        &mut self.nodes[key]
    }

    fn nodes(&self) -> impl Iterator<Item = &N> {
        self.nodes.values()
    }
}

impl<N: 'static> Store<N> for NodeMap<N> {
    type Key = NodeId;

    #[inline]
    fn create(&mut self, id: NodeId, node: N) {
        self.insert(id, node);
    }

    #[inline]
    fn destroy(&mut self, id: NodeId) {
        self.remove(id);
    }

    #[inline]
    fn key(&self, id: NodeId) -> NodeId {
        id
    }

    #[inline]
    fn at(&self, id: NodeId) -> &N {
        self.get(id).expect(CREATED)
    }

    #[inline]
    fn at_mut(&mut self, id: NodeId) -> &mut N {
        self.get_mut(id).expect(CREATED)
    }

    fn nodes(&self) -> impl Iterator<Item = &N> {
        self.iter().map(|(_, node)| node)
    }

    #[inline]
    fn lend(&self, id: NodeId) -> Option<&N> {
        self.get(id)
    }

    #[inline]
    fn prefetch(&self, id: NodeId) {
        NodeMap::prefetch(self, id);
    }
}
