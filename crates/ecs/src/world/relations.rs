use super::World;
use crate::entity::Entity;
use crate::error::WorldError;
use crate::forest::Forest;
use crate::relation::{Hierarchy, OnDespawn, Relation};
use crate::storage::Source;

/// One relation. The forest holds the order; the column repeats each parent, so that queries and
/// readers treat a relation as they do a component.
pub(super) struct RelationState {
    source: Source,
    column: usize,
    forest: Forest,
    on_despawn: OnDespawn,
}

impl World {
    /// Reads the relation `R`: parents, children, ancestors and descendants.
    #[inline]
    pub fn hierarchy<R: Relation>(&self) -> Hierarchy<'_> {
        static UNLINKED: Forest = Forest::new();
        let forest = self.relation_position::<R>().map_or(&UNLINKED, |position| &self.relations[position].forest);
        Hierarchy::new(forest, &self.store.records)
    }

    /// Makes `child` the last child of `parent` in `R`, with its subtree.
    ///
    /// Constant time for a leaf and for a move among siblings. Otherwise the cycle check costs the
    /// lesser of the parent's depth and the subtree's size.
    ///
    /// # Errors
    ///
    /// [`WorldError::NoSuchEntity`] or [`WorldError::Cycle`].
    pub fn set_parent<R: Relation>(&mut self, child: Entity, parent: Entity) -> Result<(), WorldError> {
        self.check_alive(parent)?;
        self.link::<R>(child, parent, None)
    }

    /// Puts `child` just before `sibling` in `R`, under the same parent. Costs as [`World::set_parent`].
    ///
    /// # Errors
    ///
    /// [`WorldError::NoSuchEntity`], [`WorldError::NoParent`] or [`WorldError::Cycle`].
    pub fn insert_before<R: Relation>(&mut self, child: Entity, sibling: Entity) -> Result<(), WorldError> {
        self.check_alive(sibling)?;
        let parent = self.hierarchy::<R>().parent(sibling).ok_or(WorldError::NoParent(sibling))?;
        self.link::<R>(child, parent, Some(sibling))
    }

    /// Makes `child` a root of `R`, in constant time. Returns the parent that it had.
    pub fn remove_parent<R: Relation>(&mut self, child: Entity) -> Option<Entity> {
        let position = self.relation_position::<R>()?;
        let relation = &mut self.relations[position];
        let parent = self.store.take(relation.column, child)?;
        relation.forest.unlink(child.index());
        Some(parent)
    }

    fn link<R: Relation>(&mut self, child: Entity, parent: Entity, before: Option<Entity>) -> Result<(), WorldError> {
        self.check_alive(child)?;
        let position = self.relation_position::<R>().unwrap_or_else(|| self.add_relation::<R>());
        let relation = &mut self.relations[position];
        let moved = relation.forest.link(child.index(), parent.index(), before.map(Entity::index));
        // `before` is a child of `parent`, so a cycle is all that can be wrong.
        if moved.map_err(|_| WorldError::Cycle { child, parent })? {
            self.store.put(relation.column, child, parent);
        }
        Ok(())
    }

    #[inline]
    fn relation_position<R: Relation>(&self) -> Option<usize> {
        self.relations.iter().position(|relation| relation.source == Source::relation::<R>())
    }

    fn add_relation<R: Relation>(&mut self) -> usize {
        let source = Source::relation::<R>();
        let column = self.store.table.position_or_add(source);
        self.relations.push(RelationState { source, column, forest: Forest::new(), on_despawn: R::ON_DESPAWN });
        self.relations.len() - 1
    }

    /// Makes roots of an entity's children in every relation, so that its despawn takes none along.
    pub(crate) fn orphan_children(&mut self, entity: Entity) {
        for relation in &mut self.relations {
            while let Some(node) = relation.forest.last_child(entity.index()) {
                relation.forest.unlink(node);
                let child = self.store.records.owner(node).expect("only living entities are linked");
                self.store.discard(relation.column, child);
            }
        }
    }

    /// Unlinks an entity that has left its columns, and dooms or orphans its children.
    #[inline(never)]
    pub(super) fn cut_links(&mut self, entity: Entity) {
        for relation in &mut self.relations {
            relation.forest.unlink(entity.index());
            while let Some(node) = relation.forest.last_child(entity.index()) {
                relation.forest.unlink(node);
                let child = self.store.records.owner(node).expect("only living entities are linked");
                match relation.on_despawn {
                    OnDespawn::Cascade => self.doomed.push(child),
                    OnDespawn::Orphan => self.store.discard(relation.column, child),
                }
            }
        }
    }
}
