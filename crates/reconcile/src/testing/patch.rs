use std::fmt;

use crate::host::{Cause, NodeId};

/// Which call to a host an [`Operation`] was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum OperationKind {
    /// A node was made.
    Create,
    /// A new node was put in the tree.
    Attach,
    /// A node that was in the tree was put somewhere else.
    Move,
    /// A node was destroyed.
    Destroy,
    /// A property was written.
    Set,
    /// A property was returned to its default.
    Clear,
    /// A property began to be watched.
    Watch,
    /// An event began to be listened for.
    Listen,
    /// One of the host's own objects became a node.
    Adopt,
}

/// One recorded call. It prints as one line, which names nodes by their paths.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Operation {
    /// Which call it was.
    pub kind: OperationKind,
    /// The node that it was about.
    pub node: NodeId,
    /// That node's path after the push, or just before the push's first destroy if it was destroyed.
    /// It counts only the view's own nodes, and keeps the last 12 steps.
    pub path: String,
    /// The rest of the line: the kind, the property and value, the event or the next sibling.
    pub detail: String,
    /// Whether the host refused it.
    pub failed: bool,
    /// Why the view sent it.
    pub cause: Option<Cause>,
}

impl fmt::Display for Operation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let gap = if self.detail.is_empty() { "" } else { " " };
        let outcome = if self.failed { " (failed)" } else { "" };
        write!(f, "{} {}{gap}{}{outcome}", format!("{:?}", self.kind).to_lowercase(), self.path, self.detail)
    }
}

/// What a [`Recorder`](super::Recorder) saw. It prints an operation to a line, without ids.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Patch(pub(super) Vec<Operation>);

impl Patch {
    /// The operations, in the order sent.
    pub fn operations(&self) -> &[Operation] {
        &self.0
    }

    /// How many operations there are.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether nothing was sent.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// How many operations are of one kind.
    pub fn count(&self, kind: OperationKind) -> usize {
        self.0.iter().filter(|operation| operation.kind == kind).count()
    }

    /// The patch with each operation's rule, entity and changed inputs after it.
    pub fn explained(&self) -> String {
        let line = |operation: &Operation| match &operation.cause {
            Some(cause) => format!("{operation}  # {cause}\n"),
            None => format!("{operation}\n"),
        };
        self.0.iter().map(line).collect()
    }
}

impl fmt::Display for Patch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|operation| writeln!(f, "{operation}"))
    }
}

impl fmt::Debug for Patch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
