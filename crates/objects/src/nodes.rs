//! The graph itself, as its one thread sees it.

use std::hint::black_box;

use mirrorset_ecs::forest::Forest;

use crate::edit::Edit;
use crate::error::GraphError;
use crate::id::{ObjectId, PoolId};

/// Stands for a dead object. The forest has no such node, and reads it as unlinked.
const NO_NODE: u32 = u32::MAX;
/// Edits whose links fit in the first-level cache together.
const LOOKAHEAD: usize = 64;

#[derive(Clone, Copy, Debug, Default)]
struct Slot {
    /// The owner's generation, or zero in a vacant slot.
    generation: u32,
    node: u32,
}

/// A forest whose nodes are the living objects of every pool.
#[derive(Debug)]
pub(crate) struct Nodes {
    forest: Forest,
    /// By pool, then by the object's index.
    slots: Vec<Vec<Slot>>,
    /// The latest object of each node.
    owners: Vec<ObjectId>,
    /// Nodes with no object and no links.
    free: Vec<u32>,
}

impl Nodes {
    pub(crate) fn with_capacity(objects: usize) -> Self {
        let (owners, free) = (Vec::with_capacity(objects), Vec::with_capacity(objects));
        // A forest keeps room for the highest node that it has ever linked.
        let mut forest = Forest::new();
        if let Ok(count @ 2..) = u32::try_from(objects) {
            forest.link(count - 1, 0, None).expect("two roots form no cycle");
            forest.unlink(count - 1);
        }
        Self { forest, slots: Vec::new(), owners, free }
    }

    /// The most objects that were alive at once.
    pub(crate) fn peak(&self) -> usize {
        self.owners.len()
    }

    pub(crate) fn insert(&mut self, object: ObjectId) {
        let node = self.free.pop().unwrap_or_else(|| {
            self.owners.push(object);
            u32::try_from(self.owners.len()).expect("a graph has at most 2^32 - 1 objects") - 1
        });
        self.owners[node as usize] = object;
        let pool = grow_to(&mut self.slots, object.pool().index());
        *grow_to(pool, object.index()) = Slot { generation: object.generation(), node };
    }

    pub(crate) fn remove(&mut self, object: ObjectId) {
        let slot = std::mem::take(&mut self.slots[object.pool().index()][object.index()]);
        self.release(slot.node);
    }

    pub(crate) fn remove_pool(&mut self, pool: PoolId) {
        let slots = self.slots.get_mut(pool.index()).map(std::mem::take).unwrap_or_default();
        for slot in slots.iter().filter(|slot| slot.generation != 0) {
            self.release(slot.node);
        }
    }

    /// Children belong to their own pools, so they become roots and live on.
    fn release(&mut self, node: u32) {
        self.forest.unlink(node);
        while let Some(child) = self.forest.first_child(node) {
            self.forest.unlink(child);
        }
        self.free.push(node);
    }

    #[inline]
    pub(crate) fn apply(&mut self, edit: Edit) -> Result<(), GraphError> {
        self.apply_at(edit, self.locate(edit))
    }

    /// As [`Self::apply`] for each edit in turn, but faster on a graph that outgrows the cache.
    ///
    /// An edit loads a slot, and then the links of that slot's node. Taking each step for many edits
    /// at a time lets their cache misses overlap. Edits never change which node an object has.
    pub(crate) fn apply_all(&mut self, edits: &[Edit], mut reject: impl FnMut(Edit, GraphError)) {
        let mut located = [[NO_NODE; 2]; LOOKAHEAD];
        for edits in edits.chunks(LOOKAHEAD) {
            let located = &mut located[..edits.len()];
            for (nodes, &edit) in located.iter_mut().zip(edits) {
                *nodes = self.locate(edit);
            }
            self.prefetch(located);
            for (&nodes, &edit) in located.iter().zip(edits) {
                if let Err(cause) = self.apply_at(edit, nodes) {
                    reject(edit, cause);
                }
            }
        }
    }

    /// The nodes of an edit's child and parent.
    #[inline]
    fn locate(&self, edit: Edit) -> [u32; 2] {
        let node = |object| self.node(object).unwrap_or(NO_NODE);
        match edit {
            Edit::SetParent { child, parent } | Edit::RemoveChild { parent, child } => [node(child), node(parent)],
            Edit::RemoveParent { child } => [node(child), NO_NODE],
        }
    }

    /// Reads the first and last link of each child, since its links may span two cache lines.
    fn prefetch(&self, located: &[[u32; 2]]) {
        let ends =
            |child| self.forest.parent(child).unwrap_or(NO_NODE) ^ self.forest.next_sibling(child).unwrap_or(NO_NODE);
        black_box(located.iter().fold(0, |all, &[child, _]| all ^ ends(child)));
    }

    // Left to itself the compiler makes this a call, and returns each result through memory.
    #[inline(always)]
    fn apply_at(&mut self, edit: Edit, [child_node, parent_node]: [u32; 2]) -> Result<(), GraphError> {
        let alive = |object, node| if node == NO_NODE { Err(GraphError::NoSuchObject(object)) } else { Ok(node) };
        match edit {
            Edit::SetParent { child, parent } => {
                let linked = self.forest.link(alive(child, child_node)?, alive(parent, parent_node)?, None);
                // With no sibling named, a cycle is all that can be wrong.
                linked.map_err(|_| GraphError::Cycle { child, parent })?;
            }
            Edit::RemoveChild { parent, child } => {
                if self.forest.parent(alive(child, child_node)?) != Some(alive(parent, parent_node)?) {
                    return Err(GraphError::NotAChild { parent, child });
                }
                self.forest.unlink(child_node);
            }
            Edit::RemoveParent { child } => {
                self.forest.unlink(alive(child, child_node)?);
            }
        }
        Ok(())
    }

    pub(crate) fn parent(&self, child: ObjectId) -> Result<Option<ObjectId>, GraphError> {
        Ok(self.forest.parent(self.node(child)?).map(|node| self.owners[node as usize]))
    }

    pub(crate) fn children(&self, parent: ObjectId) -> Result<impl Iterator<Item = ObjectId>, GraphError> {
        Ok(self.forest.children(self.node(parent)?).map(|node| self.owners[node as usize]))
    }

    #[inline]
    fn node(&self, object: ObjectId) -> Result<u32, GraphError> {
        match self.slots.get(object.pool().index()).and_then(|pool| pool.get(object.index())) {
            Some(slot) if slot.generation == object.generation() => Ok(slot.node),
            _ => Err(GraphError::NoSuchObject(object)),
        }
    }
}

fn grow_to<T: Default>(items: &mut Vec<T>, index: usize) -> &mut T {
    if index >= items.len() {
        items.resize_with(index + 1, T::default);
    }
    &mut items[index]
}
