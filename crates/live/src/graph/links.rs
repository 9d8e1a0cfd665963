//! What each row reached through links when its input was last read, and the way back.

use std::iter::successors;

use mirrorset_ecs::Entity;

use crate::collections::{Map, PerRow, Row, Slab};

/// Something that an input can reach, and whose change makes it due.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    /// An entity's components and derived values.
    Entity(Entity),
    /// The derived values under the keys that have this hash.
    Key(u64),
    /// An entity's node with this label, or else its root, outside any list.
    Node(Option<Entity>, Option<&'static str>),
    /// The node with this label within one item of a list.
    ItemNode(Place, &'static str),
    /// One piece of a node's state.
    State(Place),
}

/// A place in a view, whose numbers only the view understands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub table: u32,
    pub row: Row,
    pub index: u32,
}

/// Behind a trait so that a program which follows no link leaves its code out, as a small page must.
pub trait LinkIndex: Send {
    fn set(&mut self, follower: Row, targets: &[Target]);

    fn for_each_follower(&self, target: Target, visit: &mut dyn FnMut(Row));
}

pub(super) fn new_index() -> Box<dyn LinkIndex> {
    Box::<Edges>::default()
}

/// One row's dependence on one target. It is in a list of that row's edges, and in a list of that target's.
struct Edge {
    follower: Row,
    target: Target,
    next_of_follower: Option<usize>,
    previous_of_target: Option<usize>,
    next_of_target: Option<usize>,
}

#[derive(Default)]
struct Edges {
    edges: Slab<Edge>,
    first_of_follower: PerRow<Option<u32>>,
    first_of_target: Map<Target, usize>,
}

impl Edges {
    fn unlink(&mut self, Edge { target, previous_of_target, next_of_target, .. }: &Edge) {
        match (*previous_of_target, *next_of_target) {
            (Some(previous), next) => self.edges[previous].next_of_target = next,
            (None, Some(next)) => _ = self.first_of_target.insert(*target, next),
            (None, None) => _ = self.first_of_target.remove(target),
        }
        next_of_target.iter().for_each(|&next| self.edges[next].previous_of_target = *previous_of_target);
    }
}

impl LinkIndex for Edges {
    fn set(&mut self, follower: Row, targets: &[Target]) {
        let mut first = self.first_of_follower.get(follower).copied().flatten().map(|edge| edge as usize);
        let known = successors(first, |&edge| self.edges[edge].next_of_follower);
        if known.map(|edge| &self.edges[edge].target).eq(targets) {
            return;
        }
        while let Some(edge) = first.and_then(|edge| self.edges.remove(edge)) {
            self.unlink(&edge);
            first = edge.next_of_follower;
        }
        for &target in targets.iter().rev() {
            let edge =
                Edge { follower, target, next_of_follower: first, previous_of_target: None, next_of_target: None };
            let edge = *first.insert(self.edges.insert(edge));
            if let Some(next) = self.first_of_target.insert(target, edge) {
                (self.edges[edge].next_of_target, self.edges[next].previous_of_target) = (Some(next), Some(edge));
            }
        }
        *self.first_of_follower.at(follower) = first.map(|edge| edge as u32);
        if self.first_of_target.is_empty() && self.edges.capacity() > 1024 {
            *self = Self::default();
        }
    }

    fn for_each_follower(&self, target: Target, visit: &mut dyn FnMut(Row)) {
        let edges = successors(self.first_of_target.get(&target).copied(), |&edge| self.edges[edge].next_of_target);
        edges.for_each(|edge| visit(self.edges[edge].follower));
    }
}
