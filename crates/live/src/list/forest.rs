//! Ordered siblings at every level of a tree, with the position of any row in logarithmic time.
//!
//! The children of one parent form a treap. A node thus has three links: to earlier siblings, to later ones, and to the
//! top of its own children's treap. All three count alike towards its total of rows, so one walk to the root gives a
//! position in the flattened tree. Edits only mark totals as stale, and [`Forest::settle`] finds each once.

use std::hash::BuildHasher;
use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};

use rustc_hash::FxBuildHasher;

use crate::collections::Row;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Node(NonZeroU32);

impl Node {
    /// The parent of the top level.
    pub(super) const ROOT: Self = Self(NonZeroU32::MIN);

    pub(super) fn from_index(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32))
    }

    #[inline]
    pub(super) fn row(self) -> Row {
        Row(self.0.get() - 1)
    }

    /// A node is above those with a lower one in its treap. It owes nothing to the keys, so no order of theirs is slow.
    #[inline]
    fn priority(self) -> u64 {
        FxBuildHasher.hash_one(FxBuildHasher.hash_one(self))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    Before,
    After,
    Below,
}

impl Side {
    fn opposite(self) -> Self {
        if self == Self::Before { Self::After } else { Self::Before }
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Links {
    /// `None` for the root, and for a node that is among no siblings.
    up: Option<Node>,
    /// For each [`Side`].
    down: [Option<Node>; 3],
    /// The rows of itself and of all that its links lead to.
    total: u32,
    /// Whether its children count as rows after it.
    is_expanded: bool,
    /// If set, it is set in every node above too.
    is_stale: bool,
}

pub(super) struct Forest(Vec<Links>);

impl Forest {
    pub(super) fn new() -> Self {
        Self(vec![Links { is_expanded: true, ..Links::default() }])
    }

    pub(super) fn reserve(&mut self, additional: usize) {
        self.0.reserve(additional);
    }

    /// Starts a node afresh. It is one that has no links, or the next that there is no room for yet.
    pub(super) fn add(&mut self, node: Node, is_expanded: bool) {
        let links = Links { total: 1, is_expanded, ..Links::default() };
        match self.0.get_mut(node.row().index()) {
            Some(old) => *old = links,
            None => self.0.push(links),
        }
    }

    #[inline]
    pub(super) fn is_linked(&self, node: Node) -> bool {
        self[node].up.is_some()
    }

    pub(super) fn is_expanded(&self, node: Node) -> bool {
        self[node].is_expanded
    }

    pub(super) fn set_expanded(&mut self, node: Node, is_expanded: bool) {
        if std::mem::replace(&mut self[node].is_expanded, is_expanded) != is_expanded {
            self.mark_stale(node);
        }
    }

    /// Where a node goes among a parent's children. `precedes` says whether it comes before one of them.
    #[inline]
    pub(super) fn find_place(&self, parent: Node, mut precedes: impl FnMut(Node) -> bool) -> (Node, Side) {
        let (mut above, mut side) = (parent, Side::Below);
        while let Some(sibling) = self.down(above, side) {
            (above, side) = (sibling, if precedes(sibling) { Side::Before } else { Side::After });
        }
        (above, side)
    }

    /// Puts a node just before or after a sibling, or below a parent that has no children.
    pub(super) fn insert(&mut self, node: Node, other: Node, side: Side) {
        match self.down(other, side) {
            Some(top) => self.attach(node, self.outermost(top, side.opposite()), side.opposite()),
            None => self.attach(node, other, side),
        }
    }

    /// Takes a node from among its siblings. It keeps its children.
    pub(super) fn remove(&mut self, node: Node) {
        self.mark_stale(node);
        while let [Some(before), Some(after), _] = self[node].down {
            self.rotate_up(if before.priority() > after.priority() { before } else { after });
        }
        let heir = self[node].down[Side::Before as usize].take().or(self[node].down[Side::After as usize].take());
        let (above, side) = self.above(node).expect("it is linked");
        self.set_down(above, side, heir);
        self[node].up = None;
    }

    pub(super) fn first_child(&self, parent: Node) -> Option<Node> {
        Some(self.outermost(self.down(parent, Side::Below)?, Side::Before))
    }

    /// The sibling just before or after a node.
    pub(super) fn sibling(&self, mut node: Node, side: Side) -> Option<Node> {
        if let Some(top) = self.down(node, side) {
            return Some(self.outermost(top, side.opposite()));
        }
        loop {
            match self.above(node)? {
                (_, Side::Below) => return None,
                (above, from) if from == side => node = above,
                (above, _) => return Some(above),
            }
        }
    }

    /// Brings the totals up to date. The calls below need that.
    pub(super) fn settle(&mut self) {
        let mut next = Some(Node::ROOT).filter(|&root| self[root].is_stale);
        while let Some(node) = next {
            next = self[node].down.into_iter().flatten().find(|&below| self[below].is_stale).or_else(|| {
                let total = self.total(node, Side::Before) + self.own_rows(node) + self.total(node, Side::After);
                (self[node].total, self[node].is_stale) = (total as u32, false);
                self[node].up
            });
        }
    }

    /// How many rows there are below a parent.
    pub(super) fn len(&self, parent: Node) -> usize {
        self.total(parent, Side::Below)
    }

    /// A node's position among the rows below `top`, if it is one of them.
    pub(super) fn position(&self, mut node: Node, top: Node) -> Option<usize> {
        let mut position = self.total(node, Side::Before);
        loop {
            let (above, side) = self.above(node)?;
            position += match side {
                Side::Below if above == top => return Some(position),
                Side::Below if !self[above].is_expanded => return None,
                Side::Below => self.total(above, Side::Before) + 1,
                Side::After => self.total(above, Side::Before) + self.own_rows(above),
                Side::Before => 0,
            };
            node = above;
        }
    }

    /// The row at a position below `top`.
    pub(super) fn at(&self, top: Node, mut position: usize) -> Option<Node> {
        let mut node = self.down(top, Side::Below)?;
        loop {
            let (side, passed) = match position.checked_sub(self.total(node, Side::Before)) {
                None => (Side::Before, position),
                Some(0) => return Some(node),
                Some(rest) if rest < self.own_rows(node) => (Side::Below, rest - 1),
                Some(rest) => (Side::After, rest - self.own_rows(node)),
            };
            (node, position) = (self.down(node, side)?, passed);
        }
    }

    #[inline]
    fn down(&self, node: Node, side: Side) -> Option<Node> {
        self[node].down[side as usize]
    }

    /// The node that links to this one, and on which side.
    #[inline]
    fn above(&self, node: Node) -> Option<(Node, Side)> {
        let above = self[node].up?;
        let side = [Side::Before, Side::After].into_iter().find(|&side| self.down(above, side) == Some(node));
        Some((above, side.unwrap_or(Side::Below)))
    }

    #[inline]
    fn total(&self, node: Node, side: Side) -> usize {
        self.down(node, side).map_or(0, |top| self[top].total as usize)
    }

    #[inline]
    fn own_rows(&self, node: Node) -> usize {
        1 + if self[node].is_expanded { self.total(node, Side::Below) } else { 0 }
    }

    fn outermost(&self, mut node: Node, side: Side) -> Node {
        while let Some(next) = self.down(node, side) {
            node = next;
        }
        node
    }

    #[inline]
    fn set_down(&mut self, above: Node, side: Side, node: Option<Node>) {
        self[above].down[side as usize] = node;
        node.into_iter().for_each(|node| self[node].up = Some(above));
    }

    fn attach(&mut self, node: Node, above: Node, side: Side) {
        self.set_down(above, side, Some(node));
        self[node].is_stale = true;
        self.mark_stale(above);
        while self.above(node).is_some_and(|(above, side)| side != Side::Below && above.priority() < node.priority()) {
            self.rotate_up(node);
        }
    }

    /// Swaps a node with the one above it in their treap, which is stale already.
    fn rotate_up(&mut self, node: Node) {
        let (above, side) = self.above(node).expect("it is linked");
        let (top, top_side) = self.above(above).expect("a treap hangs below a parent");
        self.set_down(above, side, self.down(node, side.opposite()));
        self.set_down(node, side.opposite(), Some(above));
        self.set_down(top, top_side, Some(node));
        self[node].is_stale = true;
    }

    fn mark_stale(&mut self, node: Node) {
        let mut next = Some(node);
        while let Some(node) = next.filter(|&node| !self[node].is_stale) {
            self[node].is_stale = true;
            next = self[node].up;
        }
    }
}

impl Index<Node> for Forest {
    type Output = Links;

    #[inline]
    fn index(&self, node: Node) -> &Links {
        &self.0[node.row().index()]
    }
}

impl IndexMut<Node> for Forest {
    #[inline]
    fn index_mut(&mut self, node: Node) -> &mut Links {
        &mut self.0[node.row().index()]
    }
}
