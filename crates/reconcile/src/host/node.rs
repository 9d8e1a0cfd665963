use std::fmt;

use slotmap::{Key, SecondaryMap};

slotmap::new_key_type! {
    pub(crate) struct NodeKey;
}

/// A view's name for one node of its host. It is generational: a destroyed node's id is never reused.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub(crate) NodeKey);

impl NodeId {
    /// A small number, above zero, that no other living node of the view has. Later nodes reuse it.
    #[inline]
    pub fn index(self) -> u32 {
        self.0.data().as_ffi() as u32
    }
}

impl fmt::Debug for NodeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "node {:?}", self.0.data())
    }
}

/// A host's data for each node, in an array: no call hashes, and a stale id finds nothing.
#[derive(Clone, Debug)]
pub struct NodeMap<T>(SecondaryMap<NodeKey, T>);

impl<T> NodeMap<T> {
    /// An empty map.
    pub fn new() -> Self {
        Self(SecondaryMap::new())
    }

    /// Stores a node's data, and returns what it had.
    #[inline]
    pub fn insert(&mut self, node: NodeId, data: T) -> Option<T> {
        self.0.insert(node.0, data)
    }

    /// Takes a node's data.
    #[inline]
    pub fn remove(&mut self, node: NodeId) -> Option<T> {
        self.0.remove(node.0)
    }

    /// A node's data.
    #[inline]
    pub fn get(&self, node: NodeId) -> Option<&T> {
        self.0.get(node.0)
    }

    /// A node's data, to change.
    #[inline]
    pub fn get_mut(&mut self, node: NodeId) -> Option<&mut T> {
        self.0.get_mut(node.0)
    }

    /// Whether a node has data.
    #[inline]
    pub fn contains(&self, node: NodeId) -> bool {
        self.0.contains_key(node.0)
    }

    /// How many nodes have data.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether no node has data.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each node with its data, in order of [`NodeId::index`].
    pub fn iter(&self) -> impl Iterator<Item = (NodeId, &T)> {
        self.0.iter().map(|(key, data)| (NodeId(key), data))
    }
}

impl<T> Default for NodeMap<T> {
    fn default() -> Self {
        Self::new()
    }
}

/// The number of a push that sent something. The default comes before the first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PushId(u64);

impl PushId {
    pub(crate) fn next(self) -> Self {
        Self(self.0 + 1)
    }
}
