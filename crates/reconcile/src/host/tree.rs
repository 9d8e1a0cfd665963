//! The bookkeeping of a host that has no tree of its own.

use std::fmt;
use std::iter::successors;

use mirrorset_ecs::forest::Forest;

use super::{HostError, HostResult, NodeId};

/// No node has this index, so it stands for the host's root.
const ROOT: u32 = 0;

/// A host's data for each node, with the nodes' parents and order. It answers [`Host::create`](super::Host::create),
/// [`Host::place`](super::Host::place) and [`Host::destroy`](super::Host::destroy) for a host that has no tree of its
/// own. One that has needs only a [`NodeMap`](super::NodeMap).
///
/// A parent of `None` is the root. Each call takes constant time unless it says otherwise.
///
/// ```
/// use mirrorset_ecs::World;
/// use mirrorset_reconcile::{Host, HostResult, NodeId, NodeTree, Rule, Sink, Template, View};
///
/// struct Outline(NodeTree<char>);
///
/// impl Host for Outline {
///     type Kind = char;
///
///     fn create(&mut self, node: NodeId, &letter: &char, _: Option<NodeId>) -> HostResult {
///         self.0.insert(node, letter);
///         Ok(())
///     }
///
///     fn place(&mut self, node: NodeId, parent: Option<NodeId>, before: Option<NodeId>) -> HostResult {
///         self.0.place(node, parent, before)
///     }
///
///     fn destroy(&mut self, node: NodeId) -> HostResult {
///         self.0.remove(node);
///         Ok(())
///     }
///
///     fn poll(&mut self, _: &mut Sink<'_>) {}
/// }
///
/// let mut world = World::new();
/// let mut view = View::new(&mut world, Outline(NodeTree::new()));
/// view.add(&mut world, Rule::once(Template::new('a').child(Template::new('b'))))?;
/// view.push(&world)?;
/// assert!(view.host().0.walk().map(|(depth, _, &letter)| (depth, letter)).eq([(0, 'a'), (1, 'b')]));
/// # Ok::<(), mirrorset_reconcile::ViewError>(())
/// ```
#[derive(Clone)]
pub struct NodeTree<T> {
    /// By [`NodeId::index`], as the links are. Only slots that are filled have links.
    slots: Vec<Option<(NodeId, T)>>,
    links: Forest,
    len: usize,
}

impl<T> NodeTree<T> {
    /// An empty tree.
    pub fn new() -> Self {
        Self { slots: Vec::new(), links: Forest::new(), len: 0 }
    }

    /// Stores a node's data, and returns what it had. A new node has no place until [`NodeTree::place`].
    pub fn insert(&mut self, node: NodeId, data: T) -> Option<T> {
        if let Some(held) = self.get_mut(node) {
            return Some(std::mem::replace(held, data));
        }
        // A node of the same index was destroyed without being removed. Its links must not pass to this one.
        if let Some((stale, _)) = self.at(node.index()) {
            self.remove(stale);
        }
        let index = node.index() as usize;
        if index >= self.slots.len() {
            self.slots.resize_with(index + 1, || None);
        }
        self.slots[index] = Some((node, data));
        self.len += 1;
        None
    }

    /// Puts a node, with its subtree, under `parent`: before its child `before`, or last. Giving a node that has
    /// children another parent costs the lesser of its subtree's size and the parent's depth.
    ///
    /// # Errors
    ///
    /// If one of the three is unknown, `before` is not under `parent`, or the node would be its own ancestor.
    /// The tree is then as it was.
    pub fn place(&mut self, node: NodeId, parent: Option<NodeId>, before: Option<NodeId>) -> HostResult {
        if let Some(missing) = [Some(node), parent, before].into_iter().flatten().find(|&each| !self.contains(each)) {
            return Err(unknown(missing));
        }
        let linked = self.links.link(node.index(), parent.map_or(ROOT, NodeId::index), before.map(NodeId::index));
        linked.map(drop).map_err(|cause| HostError::new(cause.to_string()))
    }

    /// Takes a node, with its subtree, out of its parent, and says whether it had a place. Its data stays.
    pub fn remove_parent(&mut self, node: NodeId) -> bool {
        self.contains(node) && self.links.unlink(node.index()).is_some()
    }

    /// Takes a node's data, and the node out of its parent. Costs its children, which are left without a place.
    pub fn remove(&mut self, node: NodeId) -> Option<T> {
        let (_, data) = self.slots.get_mut(node.index() as usize)?.take_if(|(held, _)| *held == node)?;
        self.len -= 1;
        self.links.unlink(node.index());
        while let Some(child) = self.links.first_child(node.index()) {
            self.links.unlink(child);
        }
        Some(data)
    }

    /// A node's data.
    pub fn get(&self, node: NodeId) -> Option<&T> {
        self.at(node.index()).filter(|&(held, _)| held == node).map(|(_, data)| data)
    }

    /// A node's data, to change.
    pub fn get_mut(&mut self, node: NodeId) -> Option<&mut T> {
        let (held, data) = self.slots.get_mut(node.index() as usize)?.as_mut()?;
        (*held == node).then_some(data)
    }

    /// As [`NodeTree::get_mut`], for a host's operations.
    ///
    /// # Errors
    ///
    /// If the node is unknown.
    pub fn try_get_mut(&mut self, node: NodeId) -> Result<&mut T, HostError> {
        self.get_mut(node).ok_or_else(|| unknown(node))
    }

    /// Whether a node has data.
    pub fn contains(&self, node: NodeId) -> bool {
        self.get(node).is_some()
    }

    /// How many nodes have data, placed or not.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether no node has data.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The node that this one is under. There is none for a child of the root, or a node without a place.
    pub fn parent(&self, node: NodeId) -> Option<NodeId> {
        self.get(node)?;
        self.at(self.links.parent(node.index())?).map(|(parent, _)| parent)
    }

    /// The children of a node or of the root, in order.
    pub fn children(&self, parent: Option<NodeId>) -> impl DoubleEndedIterator<Item = NodeId> {
        let parent = parent.map_or(Some(ROOT), |parent| self.contains(parent).then(|| parent.index()));
        let children = parent.into_iter().flat_map(|parent| self.links.children(parent));
        children.filter_map(|child| self.at(child)).map(|(child, _)| child)
    }

    /// The depth, id and data of every node below the root, each before its children. The root's children have
    /// depth 0. Costs the nodes that it gives, and does not recurse.
    pub fn walk(&self) -> impl Iterator<Item = (usize, NodeId, &T)> {
        let first = self.links.first_child(ROOT).map(|index| (0, index));
        successors(first, |&(depth, index)| self.after(depth, index))
            .filter_map(|(depth, index)| self.at(index).map(|(node, data)| (depth, node, data)))
    }

    /// The next step of a walk: down, or else along from the nearest level that has more.
    fn after(&self, depth: usize, index: u32) -> Option<(usize, u32)> {
        self.links.first_child(index).map(|child| (depth + 1, child)).or_else(|| {
            let mut upwards = (0..=depth).rev().zip(successors(Some(index), |&below| self.links.parent(below)));
            upwards.find_map(|(depth, index)| Some((depth, self.links.next_sibling(index)?)))
        })
    }

    fn at(&self, index: u32) -> Option<(NodeId, &T)> {
        self.slots.get(index as usize)?.as_ref().map(|(node, data)| (*node, data))
    }
}

fn unknown(node: NodeId) -> HostError {
    HostError::new(format!("{node:?} was never created, or has been destroyed"))
}

impl<T> Default for NodeTree<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: fmt::Debug> fmt::Debug for NodeTree<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.slots.iter().flatten().map(|(node, data)| (node, data))).finish()
    }
}
