use std::fmt;
use std::num::NonZeroU32;

use mirrorset_ecs::prefetch;

use super::NodeId;

/// A host's data for each node, in an array: no call hashes, and a stale id finds nothing.
#[derive(Clone)]
pub struct NodeMap<T> {
    /// By [`NodeId::index`], each with its node's generation. A secondary slot map would do, but
    /// cannot say where a slot is without reading it.
    slots: Vec<Option<(NonZeroU32, T)>>,
    len: usize,
}

impl<T> NodeMap<T> {
    /// An empty map.
    pub const fn new() -> Self {
        Self { slots: Vec::new(), len: 0 }
    }

    /// Stores a node's data, and returns what it had. Data under an older node with the same
    /// [index](NodeId::index) is dropped, and a stale id does not displace a newer one.
    #[inline]
    pub fn insert(&mut self, node: NodeId, data: T) -> Option<T> {
        let (index, generation) = (node.index() as usize, node.generation());
        let Some(slot) = self.slots.get_mut(index) else {
            self.slots.resize_with(index, || None);
            self.slots.push(Some((generation, data)));
            self.len += 1;
            return None;
        };
        match slot {
            None => self.len += 1,
            Some((held, old)) if *held == generation => return Some(std::mem::replace(old, data)),
            Some((held, _)) if generation < *held => return None,
            Some(_) => {}
        }
        *slot = Some((generation, data));
        None
    }

    /// Takes a node's data.
    #[inline]
    pub fn remove(&mut self, node: NodeId) -> Option<T> {
        let (_, data) = self.slots.get_mut(node.index() as usize)?.take_if(|(held, _)| *held == node.generation())?;
        self.len -= 1;
        Some(data)
    }

    /// A node's data.
    #[inline]
    pub fn get(&self, node: NodeId) -> Option<&T> {
        let (held, data) = self.slots.get(node.index() as usize)?.as_ref()?;
        (*held == node.generation()).then_some(data)
    }

    /// A node's data, to change.
    #[inline]
    pub fn get_mut(&mut self, node: NodeId) -> Option<&mut T> {
        let (held, data) = self.slots.get_mut(node.index() as usize)?.as_mut()?;
        (*held == node.generation()).then_some(data)
    }

    /// Starts to bring a node's data into the processor's cache, for [`Host::prefetch`](super::Host::prefetch).
    #[inline]
    pub fn prefetch(&self, node: NodeId) {
        self.slots.get(node.index() as usize).inspect(|&slot| prefetch(slot));
    }

    /// Whether a node has data.
    #[inline]
    pub fn contains(&self, node: NodeId) -> bool {
        self.get(node).is_some()
    }

    /// How many nodes have data.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether no node has data.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Each node with its data, in order of [`NodeId::index`].
    pub fn iter(&self) -> impl Iterator<Item = (NodeId, &T)> {
        (0..).zip(&self.slots).filter_map(|(index, slot)| {
            slot.as_ref().map(|(generation, data)| (NodeId::from_parts(index, *generation), data))
        })
    }
}

impl<T> Default for NodeMap<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: fmt::Debug> fmt::Debug for NodeMap<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}
