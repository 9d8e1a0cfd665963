//! One list's entities, in their tree and their order.
//!
//! Each candidate has a node. One that is *listed* stands among its parent's children in the [`Forest`]; the parent is
//! the root, a header, or in a tree another candidate. [`update`](super::update) keeps all that true.

use std::cmp::Ordering;
use std::iter::successors;
use std::ops::{Index, IndexMut};

use super::forest::{Forest, Node, Side};
use super::groups::Grouping;
use super::keys::KeyColumn;
use super::row_fn::{Due, OwnerScope, Step};
use super::{List, ListRow, RowId};
use crate::collections::Map;

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) id: RowId,
    /// `None` for an entity without a group, or one that has left.
    pub(super) parent: Option<Node>,
    pub(super) listed_children: u32,
    /// The first test that it fails.
    pub(super) failed_test: Option<u8>,
    /// False for a header, and for a node that is free.
    pub(super) is_candidate: bool,
    /// It passes the tests.
    pub(super) is_kept: bool,
    /// The search finds it. This means nothing while there is none.
    pub(super) is_match: bool,
    pub(super) is_listed: bool,
    /// What its own test says. A search opens it all the same.
    pub(super) is_open: bool,
    /// Tells nodes apart within one step of an update, and is clear between them.
    pub(super) is_marked: bool,
}

impl Entry {
    pub(super) fn new(id: RowId, parent: Option<Node>) -> Self {
        let (listed_children, failed_test, is_candidate, is_kept, is_match, is_listed, is_marked) = Default::default();
        Self {
            id,
            parent,
            listed_children,
            failed_test,
            is_candidate,
            is_kept,
            is_match,
            is_listed,
            is_open: true,
            is_marked,
        }
    }
}

/// A row that may have come, gone, moved, opened or closed.
#[derive(Clone, Copy)]
pub(super) struct Touch {
    /// The parent that it had or has, or the root in a list that is flattened.
    pub(super) level: RowId,
    pub(super) row: RowId,
    pub(super) has_moved: bool,
}

pub(super) struct Arrangement {
    pub(super) forest: Forest,
    pub(super) entries: Vec<Entry>,
    pub(super) nodes: Map<RowId, Node>,
    pub(super) free: Vec<Node>,

    pub(super) tests: Vec<Step<bool>>,
    pub(super) search: Option<Step<bool>>,
    pub(super) opening: Option<Step<bool>>,
    pub(super) keys: Vec<Box<dyn KeyColumn>>,
    pub(super) grouping: Option<Box<dyn Grouping>>,
    /// For each step, what the next update is to work out again.
    pub(super) dues: Vec<Due>,
    pub(super) is_flattened: bool,
    pub(super) is_searching: bool,

    /// What has changed since the rows were last shown. `None` if anything may have.
    pub(super) touched: Option<Vec<Touch>>,
    pub(super) changed_headers: Vec<RowId>,
}

impl Arrangement {
    pub(super) fn new(list: &List, grouping: Option<Box<dyn Grouping>>) -> Self {
        Self {
            forest: Forest::new(),
            entries: vec![Entry::new(RowId::ROOT, None)],
            nodes: Map::default(),
            free: Vec::new(),
            tests: list.tests.iter().map(|test| test.start()).collect(),
            search: list.search.as_ref().map(|search| search.start()),
            opening: list.opening.as_ref().map(|opening| opening.start()),
            keys: list.keys.iter().map(|key| key.start()).collect(),
            grouping,
            dues: vec![Due::default(); list.steps.len()],
            is_flattened: list.is_flattened,
            is_searching: false,
            touched: None,
            changed_headers: Vec::new(),
        }
    }

    pub(super) fn read_owner(&mut self, owner: &mut OwnerScope<'_>) {
        for step in self.tests.iter_mut().chain(&mut self.search).chain(&mut self.opening) {
            step.read_owner(owner, &mut self.dues);
        }
        self.keys.iter_mut().for_each(|key| key.read_owner(owner, &mut self.dues));
        self.grouping.iter_mut().for_each(|grouping| grouping.read_owner(owner, &mut self.dues));
    }

    #[inline]
    pub(super) fn node(&self, row: RowId) -> Option<Node> {
        if row == RowId::ROOT { Some(Node::ROOT) } else { self.nodes.get(&row).copied() }
    }

    /// The node whose rows a listed node is counted among.
    pub(super) fn level(&self, node: Node) -> Option<Node> {
        if self.is_flattened { Some(Node::ROOT) } else { self[node].parent }
    }

    /// A row's position below `level`, if it is one of the rows there.
    pub(super) fn position(&self, row: RowId, level: Node) -> Option<usize> {
        self.forest.position(self.node(row)?, level)
    }

    /// The nodes above one, nearest first, without the root.
    pub(super) fn ancestors(&self, node: Node) -> impl Iterator<Item = Node> {
        successors(self[node].parent, |&above| self[above].parent).take_while(|&above| above != Node::ROOT)
    }

    pub(super) fn is_open(&self, node: Node) -> bool {
        self.is_searching || self[node].is_open
    }

    pub(super) fn describe(&self, node: Node, depth: usize) -> ListRow {
        ListRow { depth, has_children: self[node].listed_children > 0, is_open: self.is_open(node) }
    }

    /// A row and those that follow it below `level`, each with its depth, given the first one's.
    pub(super) fn rows_from(&self, first: (Node, usize), level: Node) -> impl Iterator<Item = (Node, usize)> {
        successors(Some(first), move |&(mut node, mut depth)| {
            if let Some(child) = self.forest.is_expanded(node).then(|| self.forest.first_child(node)).flatten() {
                return Some((child, depth + 1));
            }
            loop {
                if let Some(sibling) = self.forest.sibling(node, Side::After) {
                    return Some((sibling, depth));
                }
                node = self[node].parent.filter(|&parent| parent != level)?;
                depth -= 1;
            }
        })
    }

    /// The order of two siblings.
    pub(super) fn compare(&self, a: Node, b: Node) -> Ordering {
        match &self.grouping {
            Some(grouping) if !self[a].is_candidate => grouping.compare(a, b),
            _ => {
                let mut orders = self.keys.iter().map(|key| key.compare(a, b));
                orders.find(|order| order.is_ne()).unwrap_or_else(|| self[a].id.cmp(&self[b].id))
            }
        }
    }

    pub(super) fn touch(&mut self, node: Node, has_moved: bool) {
        let level = self.touched.as_ref().and_then(|_| self.level(node)).map(|level| self[level].id);
        if let (Some(touched), Some(level)) = (&mut self.touched, level) {
            touched.push(Touch { level, row: self.entries[node.row().index()].id, has_moved });
        }
    }
}

impl Index<Node> for Arrangement {
    type Output = Entry;

    #[inline]
    fn index(&self, node: Node) -> &Entry {
        &self.entries[node.row().index()]
    }
}

impl IndexMut<Node> for Arrangement {
    #[inline]
    fn index_mut(&mut self, node: Node) -> &mut Entry {
        &mut self.entries[node.row().index()]
    }
}
