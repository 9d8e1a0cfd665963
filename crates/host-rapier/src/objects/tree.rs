use indexmap::IndexSet;
use mirrorset_reconcile::{NodeId, NodeMap};

use super::{Body, Collider, Joint};
use crate::error::{PhysicsError, Result};
use crate::vocabulary::Object;

/// Which end of a collision.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    Started,
    Ended,
}

#[derive(Debug)]
pub(crate) enum State {
    Group,
    Body(Body),
    Collider(Collider),
    Joint(Joint),
}

#[derive(Debug)]
pub(crate) struct Node {
    pub(crate) state: State,
    /// For each [`Phase`].
    pub(crate) listens: [bool; 2],
    parent: Option<NodeId>,
    children: IndexSet<NodeId>,
    is_placed: bool,
}

impl Node {
    pub(crate) fn kind(&self) -> Object {
        match self.state {
            State::Group => Object::Group,
            State::Body(_) => Object::Body,
            State::Collider(_) => Object::Collider,
            State::Joint(_) => Object::Joint,
        }
    }
}

/// The nodes. Rapier's sets are flat, so the tree is kept here.
#[derive(Debug, Default)]
pub(crate) struct Tree {
    nodes: NodeMap<Node>,
    roots: IndexSet<NodeId>,
}

macro_rules! accessors {
    ($($Kind:ident: $get:ident, $get_mut:ident;)+) => {
        $(
            pub(crate) fn $get(&self, node: NodeId) -> Result<&$Kind> {
                match self.node(node)? {
                    Node { state: State::$Kind(state), .. } => Ok(state),
                    other => Err(PhysicsError::WrongKind { expected: Object::$Kind, found: other.kind() }),
                }
            }

            pub(crate) fn $get_mut(&mut self, node: NodeId) -> Result<&mut $Kind> {
                let node = self.node_mut(node)?;
                let found = node.kind();
                match &mut node.state {
                    State::$Kind(state) => Ok(state),
                    _ => Err(PhysicsError::WrongKind { expected: Object::$Kind, found }),
                }
            }
        )+
    };
}

impl Tree {
    accessors! {
        Body: body, body_mut;
        Collider: collider, collider_mut;
        Joint: joint, joint_mut;
    }

    pub(crate) fn node(&self, node: NodeId) -> Result<&Node> {
        self.nodes.get(node).ok_or(PhysicsError::UnknownNode(node))
    }

    pub(crate) fn node_mut(&mut self, node: NodeId) -> Result<&mut Node> {
        self.nodes.get_mut(node).ok_or(PhysicsError::UnknownNode(node))
    }

    pub(crate) fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Calls `state` only if the node can be added.
    pub(crate) fn add(&mut self, node: NodeId, parent: Option<NodeId>, state: impl FnOnce() -> State) -> Result {
        self.check_parent(parent)?;
        if self.nodes.contains(node) {
            return Err(PhysicsError::DuplicateNode(node));
        }
        let (listens, children) = ([false; 2], IndexSet::new());
        self.nodes.insert(node, Node { state: state(), listens, parent, children, is_placed: false });
        Ok(())
    }

    /// Says whether the node has another parent than it had, or was made for.
    pub(crate) fn place(&mut self, node: NodeId, parent: Option<NodeId>) -> Result<bool> {
        self.check_parent(parent)?;
        let placed = self.node(node)?;
        let moves = placed.parent != parent;
        if parent == Some(node) || moves && !placed.children.is_empty() && self.lineage(parent).any(|up| up == node) {
            return Err(PhysicsError::Cycle);
        }
        self.unlink(node);
        let placed = self.node_mut(node)?;
        (placed.parent, placed.is_placed) = (parent, true);
        self.children_mut(parent).map(|children| children.insert(node));
        Ok(moves)
    }

    pub(crate) fn remove(&mut self, node: NodeId) {
        self.unlink(node);
        self.nodes.remove(node);
    }

    pub(crate) fn children(&self, parent: Option<NodeId>) -> impl Iterator<Item = NodeId> {
        let children = parent.map_or(Some(&self.roots), |parent| Some(&self.nodes.get(parent)?.children));
        children.into_iter().flatten().copied()
    }

    /// The nearest body above a node.
    pub(crate) fn body_above(&self, node: NodeId) -> Option<NodeId> {
        self.lineage(Some(node)).skip(1).find(|&above| self.body(above).is_ok())
    }

    /// The colliders at or below a node, but not those of a body below it.
    pub(crate) fn colliders_within(&self, top: NodeId) -> Vec<NodeId> {
        let (mut colliders, mut pending) = (Vec::new(), vec![top]);
        while let Some(node) = pending.pop() {
            colliders.extend(self.collider(node).is_ok().then_some(node));
            pending.extend(self.children(Some(node)).filter(|&child| self.body(child).is_err()));
        }
        colliders
    }

    fn lineage(&self, node: Option<NodeId>) -> impl Iterator<Item = NodeId> {
        std::iter::successors(node, |&node| self.nodes.get(node)?.parent)
    }

    fn check_parent(&self, parent: Option<NodeId>) -> Result {
        parent.map_or(Ok(()), |parent| self.node(parent).map(drop))
    }

    fn unlink(&mut self, node: NodeId) {
        if let Some(parent) = self.nodes.get(node).filter(|node| node.is_placed).map(|node| node.parent) {
            self.children_mut(parent).map(|siblings| siblings.swap_remove(&node));
        }
    }

    fn children_mut(&mut self, parent: Option<NodeId>) -> Option<&mut IndexSet<NodeId>> {
        match parent {
            None => Some(&mut self.roots),
            Some(parent) => Some(&mut self.nodes.get_mut(parent)?.children),
        }
    }
}
