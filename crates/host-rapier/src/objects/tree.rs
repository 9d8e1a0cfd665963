use mirrorset_reconcile::{NodeId, NodeTree};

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
    nodes: NodeTree<Node>,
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

    /// Calls `state` only if the node can be added. It goes under its parent at once, so that a collider is
    /// never taken for scenery.
    pub(crate) fn add(&mut self, node: NodeId, parent: Option<NodeId>, state: impl FnOnce() -> State) -> Result {
        self.check_parent(parent)?;
        if self.nodes.contains(node) {
            return Err(PhysicsError::DuplicateNode(node));
        }
        self.nodes.insert(node, Node { state: state(), listens: [false; 2] });
        self.link(node, parent)
    }

    /// Says whether the node has another parent than it had.
    pub(crate) fn place(&mut self, node: NodeId, parent: Option<NodeId>) -> Result<bool> {
        self.check_parent(parent)?;
        self.node(node)?;
        let moves = self.nodes.parent(node) != parent;
        self.link(node, parent).map(|()| moves)
    }

    pub(crate) fn remove(&mut self, node: NodeId) {
        self.nodes.remove(node);
    }

    pub(crate) fn children(&self, parent: Option<NodeId>) -> impl Iterator<Item = NodeId> {
        self.nodes.children(parent)
    }

    /// The nearest body above a node.
    pub(crate) fn body_above(&self, node: NodeId) -> Option<NodeId> {
        std::iter::successors(self.nodes.parent(node), |&below| self.nodes.parent(below))
            .find(|&above| self.body(above).is_ok())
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

    fn check_parent(&self, parent: Option<NodeId>) -> Result {
        parent.map_or(Ok(()), |parent| self.node(parent).map(drop))
    }

    /// Both nodes must exist.
    fn link(&mut self, node: NodeId, parent: Option<NodeId>) -> Result {
        self.nodes.place(node, parent, None).map_err(|_| PhysicsError::Cycle)
    }
}
