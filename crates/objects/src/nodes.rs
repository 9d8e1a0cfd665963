//! The graph itself, as its one thread sees it.

use mirrorset_ecs::forest::Forest;

use crate::edit::Edit;
use crate::error::GraphError;
use crate::id::{ObjectId, PoolId};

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
        match edit {
            Edit::SetParent { child, parent } => {
                let linked = self.forest.link(self.node(child)?, self.node(parent)?, None);
                // With no sibling named, a cycle is all that can be wrong.
                linked.map_err(|_| GraphError::Cycle { child, parent })?;
            }
            Edit::RemoveChild { parent, child } => {
                let node = self.node(child)?;
                if self.forest.parent(node) != Some(self.node(parent)?) {
                    return Err(GraphError::NotAChild { parent, child });
                }
                self.forest.unlink(node);
            }
            Edit::RemoveParent { child } => {
                self.forest.unlink(self.node(child)?);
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
