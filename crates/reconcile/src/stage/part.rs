use std::sync::Arc;

use crate::host::NodeId;

/// A group of spots that lives on while the place that shows it comes and goes.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Outlet {
    /// A named container: this spot.
    Container(u32),
    /// A slot for related entities: this part of the rule's own row.
    Slot(u32),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum PartRole {
    Node,
    /// Holds the rows of a branch or keyed list.
    Anchor,
    /// Holds the rows of related entities.
    Slot,
    Outlet(Outlet),
}

/// A node that stands in a container, away from the node that declares it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Portal {
    /// The group spot that it goes in.
    pub(crate) group: u32,
    /// The part that it comes and goes with.
    pub(crate) owner: u32,
}

/// One place in a template, which every row of its block has.
pub(crate) struct Part {
    pub(crate) role: PartRole,
    pub(crate) portal: Option<Portal>,
    /// The parts that are its portals.
    pub(crate) portals: Vec<u32>,
    pub(crate) label: Option<&'static str>,
    /// What faults call it.
    pub(crate) description: Arc<str>,
    /// The rows that have lost this node, and whose bindings must forget what they sent.
    pub(crate) bared: Vec<u32>,
    /// Each row's node. The spots have these too, but a binding finds them here in one small array.
    pub(super) nodes: Vec<Option<NodeId>>,
}

impl Part {
    pub(super) fn new(role: PartRole) -> Self {
        let (portals, description, bared, nodes) = Default::default();
        Self { role, portal: None, portals, label: None, description, bared, nodes }
    }

    #[inline]
    pub(super) fn is_node(&self) -> bool {
        matches!(self.role, PartRole::Node)
    }

    /// A row's node, if this part is one and it has been created.
    #[inline]
    pub(crate) fn node(&self, row: u32) -> Option<NodeId> {
        *self.nodes.get(row as usize)?
    }
}
