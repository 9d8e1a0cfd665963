use crate::entity::{Entity, Records};
use crate::forest::Forest;

/// A read-only look at one relation, from [`World::hierarchy`](crate::World::hierarchy).
///
/// Each step costs constant time, and nothing recurses. A dead entity has no relatives.
#[derive(Clone, Copy, Debug)]
pub struct Hierarchy<'w> {
    forest: &'w Forest,
    records: &'w Records,
}

impl<'w> Hierarchy<'w> {
    pub(crate) fn new(forest: &'w Forest, records: &'w Records) -> Self {
        Self { forest, records }
    }

    /// The entity's parent.
    #[inline]
    pub fn parent(self, entity: Entity) -> Option<Entity> {
        self.step(entity, Forest::parent)
    }

    /// The sibling just after the entity.
    #[inline]
    pub fn next_sibling(self, entity: Entity) -> Option<Entity> {
        self.step(entity, Forest::next_sibling)
    }

    /// The sibling just before the entity.
    #[inline]
    pub fn previous_sibling(self, entity: Entity) -> Option<Entity> {
        self.step(entity, Forest::previous_sibling)
    }

    /// The entity's children, in order.
    #[inline]
    pub fn children(self, entity: Entity) -> impl DoubleEndedIterator<Item = Entity> + use<'w> {
        self.forest.children(self.node(entity)).map(move |node| self.entity(node))
    }

    /// The entity's parent, then its parent, up to the root.
    pub fn ancestors(self, entity: Entity) -> impl Iterator<Item = Entity> + use<'w> {
        self.forest.ancestors(self.node(entity)).map(move |node| self.entity(node))
    }

    /// Everything below the entity: depth first, each parent before its children, siblings in order.
    pub fn descendants(self, entity: Entity) -> impl Iterator<Item = Entity> + use<'w> {
        self.forest.descendants(self.node(entity)).map(move |node| self.entity(node))
    }

    /// Whether `entity` is anywhere below `ancestor`. Costs the depth of `entity`.
    pub fn is_descendant_of(self, entity: Entity, ancestor: Entity) -> bool {
        self.ancestors(entity).any(|above| above == ancestor)
    }

    /// Starts to fetch what it takes to find the parents and children of these entities.
    #[doc(hidden)]
    pub fn prefetch_relatives(self, entities: &[Entity]) {
        let prefetch = |node: u32| {
            self.forest.prefetch(node);
            self.records.prefetch(node);
        };
        entities.iter().for_each(|entity| prefetch(entity.index()));
        for node in entities.iter().map(|entity| entity.index()) {
            self.forest.parent(node).into_iter().for_each(|parent| self.records.prefetch(parent));
            [self.forest.first_child(node), self.forest.last_child(node)].into_iter().flatten().for_each(prefetch);
        }
    }

    #[inline]
    fn step(self, entity: Entity, step: fn(&Forest, u32) -> Option<u32>) -> Option<Entity> {
        step(self.forest, self.node(entity)).map(|node| self.entity(node))
    }

    /// A dead entity stands for a node that is never linked.
    #[inline]
    fn node(self, entity: Entity) -> u32 {
        if self.records.contains(entity) { entity.index() } else { Entity::DANGLING.index() }
    }

    #[inline]
    fn entity(self, node: u32) -> Entity {
        self.records.owner(node).expect("a despawn unlinks its entity")
    }
}
