use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;

use super::{Host, NodeId};
use crate::text::rewrite_floats;

/// A host whose tree can be read back, which the oracle and the conformance suite need.
///
/// Answer from the real objects, and not from a record of the calls.
#[diagnostic::on_unimplemented(
    message = "the tree of `{Self}` cannot be read back",
    note = "the oracle and the conformance suite need a host that implements `Inspect`"
)]
pub trait Inspect: Host {
    /// The view's nodes directly under a node or the root, in order.
    fn children(&self, parent: Option<NodeId>) -> Vec<NodeId>;

    /// What a node is now, if it exists.
    fn describe(&self, node: NodeId) -> Option<Description>;

    /// How many nodes have been created and not destroyed.
    fn node_count(&self) -> usize;
}

/// A property's value in a [`Description`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Described {
    Value(String),
    Node(NodeId),
}

/// One node, in a form that can be compared with another host's.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Description {
    pub(crate) kind: String,
    pub(crate) properties: BTreeMap<String, Described>,
    pub(crate) listeners: BTreeSet<String>,
}

/// A `Debug` form with floats in full, but without the sign of zero, which `==` ignores too.
pub(crate) fn exact(value: &dyn Debug) -> String {
    rewrite_floats(&format!("{value:?}"), |float| float)
}

impl Description {
    /// A node of this kind.
    pub fn new(kind: &dyn Debug) -> Self {
        Self { kind: exact(kind), properties: BTreeMap::new(), listeners: BTreeSet::new() }
    }

    /// Adds a property. Its key should print as the key that a template uses does.
    pub fn property(mut self, key: &dyn Debug, value: &dyn Debug) -> Self {
        self.properties.insert(exact(key), Described::Value(exact(value)));
        self
    }

    /// Adds a property that holds another node.
    pub fn reference(mut self, key: &dyn Debug, node: NodeId) -> Self {
        self.properties.insert(exact(key), Described::Node(node));
        self
    }

    /// Adds an event that the node listens for.
    pub fn listener(mut self, key: &dyn Debug) -> Self {
        self.listeners.insert(exact(key));
        self
    }
}
