//! What a world should do, written for plainness alone.

use std::collections::{BTreeMap, BTreeSet};

use mirrorset::prelude::*;

use super::KINDS;

pub const CASCADING: usize = 0;
pub const ORPHANING: usize = 1;

/// A value, and the number of the write that stored it: a write of an equal value is a change too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamped<T> {
    pub value: T,
    pub write: u64,
}

#[derive(Default)]
pub struct Naive {
    pub alive: BTreeSet<Entity>,
    pub components: [BTreeMap<Entity, Stamped<u32>>; KINDS],
    pub resource: Option<Stamped<u32>>,
    /// The links of each relation, as child and parent. Siblings are in order.
    pub links: [Vec<(Entity, Stamped<Entity>)>; 2],
    pub groups: Vec<Vec<usize>>,
    writes: u64,
}

impl Naive {
    pub fn stamp<T>(&mut self, value: T) -> Stamped<T> {
        self.writes += 1;
        Stamped { value, write: self.writes }
    }

    pub fn get(&self, entity: Entity, kind: usize) -> Option<u32> {
        self.components[kind].get(&entity).map(|stamped| stamped.value)
    }

    /// Returns whether the entity is alive, and so was written.
    pub fn set(&mut self, entity: Entity, kinds: &[usize], value: u32) -> bool {
        let (stamped, alive) = (self.stamp(value), self.alive.contains(&entity));
        for &kind in kinds.iter().filter(|_| alive) {
            self.components[kind].insert(entity, stamped);
        }
        alive
    }

    pub fn remove(&mut self, entity: Entity, kind: usize) -> Option<u32> {
        self.components[kind].remove(&entity).map(|stamped| stamped.value)
    }

    pub fn despawn(&mut self, entity: Entity) -> bool {
        for child in self.children(CASCADING, entity) {
            self.despawn(child);
        }
        for kind in 0..KINDS {
            self.remove(entity, kind);
        }
        for links in &mut self.links {
            links.retain(|(child, parent)| *child != entity && parent.value != entity);
        }
        self.alive.remove(&entity)
    }

    pub fn parent(&self, relation: usize, entity: Entity) -> Option<Entity> {
        self.links[relation].iter().find(|(child, _)| *child == entity).map(|(_, parent)| parent.value)
    }

    pub fn children(&self, relation: usize, entity: Entity) -> Vec<Entity> {
        self.links[relation].iter().filter(|(_, parent)| parent.value == entity).map(|&(child, _)| child).collect()
    }

    pub fn ancestors(&self, relation: usize, entity: Entity) -> Vec<Entity> {
        std::iter::successors(self.parent(relation, entity), |&above| self.parent(relation, above)).collect()
    }

    pub fn descendants(&self, relation: usize, entity: Entity) -> Vec<Entity> {
        let subtree = |child| [vec![child], self.descendants(relation, child)].concat();
        self.children(relation, entity).into_iter().flat_map(subtree).collect()
    }

    /// Returns whether the link is allowed.
    pub fn link(&mut self, relation: usize, child: Entity, parent: Entity, before: Option<Entity>) -> bool {
        let both_alive = self.alive.contains(&child) && self.alive.contains(&parent);
        if !both_alive || child == parent || self.ancestors(relation, parent).contains(&child) {
            return false;
        }
        let siblings = self.children(relation, parent);
        let place = siblings.iter().position(|&sibling| sibling == child);
        let stays = place.is_some_and(|place| before == Some(child) || before == siblings.get(place + 1).copied());
        if !stays {
            self.unlink(relation, child);
            let link = (child, self.stamp(parent));
            let links = &mut self.links[relation];
            links.insert(links.iter().position(|&(other, _)| Some(other) == before).unwrap_or(links.len()), link);
        }
        true
    }

    pub fn unlink(&mut self, relation: usize, entity: Entity) -> Option<Entity> {
        let parent = self.parent(relation, entity);
        self.links[relation].retain(|&(child, _)| child != entity);
        parent
    }

    /// Returns whether the group is allowed.
    pub fn group(&mut self, kinds: &[usize]) -> bool {
        let clashes = |group: &Vec<usize>| group != kinds && kinds.iter().any(|kind| group.contains(kind));
        let allowed = !self.groups.iter().any(clashes);
        if allowed && kinds.len() > 1 {
            self.groups.push(kinds.to_vec());
        }
        allowed
    }
}
