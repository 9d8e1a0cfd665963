//! Keeps a host's contract when one of its calls fails too late for the view to hold back the next.
//!
//! The view went on as if the call had worked. So whatever builds on that call is left out, and its
//! node is reported as failed, which makes the view build it anew.

use std::collections::HashSet;
use std::fmt;

use crate::host::{Host, HostError, HostResult, NodeId, NodeMap, PushId, ReportQueue, Sink};

/// Where a node that the host has made really is.
#[derive(Clone, Copy, Default)]
struct Standing {
    parent: Option<NodeId>,
    /// The view believes that it has moved or gone.
    is_stuck: bool,
    /// While it has such children, it cannot be destroyed.
    stuck_children: usize,
}

/// A host, and how its tree differs from what the view believes.
pub(super) struct Site<H> {
    pub(super) host: H,
    pub(super) reports: ReportQueue,
    /// The push in progress, or else the last one.
    pub(super) push: PushId,
    nodes: NodeMap<Standing>,
    /// Nodes that the view has forgotten but the host still has, children first.
    undead: Vec<NodeId>,
    /// Their indices, which the view reuses but the host cannot take twice.
    undead_indices: HashSet<u32>,
}

impl<H: Host> Site<H> {
    pub(super) fn new(host: H) -> Self {
        let (reports, push, nodes, undead, undead_indices) = Default::default();
        Self { host, reports, push, nodes, undead, undead_indices }
    }

    pub(super) fn sink(&self) -> Sink<'_> {
        self.reports.sink(self.push)
    }

    pub(super) fn create(&mut self, node: NodeId, kind: &H::Kind, parent: Option<NodeId>) {
        let outcome = if self.undead_indices.contains(&node.index()) {
            Err(HostError::new("the node that had its index before could not be destroyed"))
        } else {
            self.check_parent(parent).and_then(|()| self.host.create(node, kind, parent))
        };
        match outcome {
            Ok(()) => drop(self.nodes.insert(node, Standing::default())),
            Err(error) => self.fail(Some(node), &format_args!("create {kind:?}"), error),
        }
    }

    pub(super) fn place(&mut self, node: NodeId, parent: Option<NodeId>, before: Option<NodeId>) {
        if !self.nodes.contains(node) {
            return;
        }
        let outcome = self.check_parent(parent).and_then(|()| self.check_sibling(before));
        match outcome.and_then(|()| self.host.place(node, parent, before)) {
            Ok(()) => {
                self.set_stuck(node, false);
                self.nodes.get_mut(node).into_iter().for_each(|standing| standing.parent = parent);
            }
            Err(error) => {
                self.set_stuck(node, true);
                self.fail(Some(node), &"place", error);
            }
        }
    }

    /// Makes a call about one key of a node, unless the node was never made.
    pub(super) fn with_key(
        &mut self,
        node: NodeId,
        name: &str,
        key: &dyn fmt::Debug,
        call: impl FnOnce(&mut H) -> HostResult,
    ) {
        if self.has(node)
            && let Err(error) = call(&mut self.host)
        {
            self.fail(Some(node), &format_args!("{name} {key:?}"), error);
        }
    }

    pub(super) fn has(&self, node: NodeId) -> bool {
        self.nodes.contains(node)
    }

    /// The view will not ask again, so a node that cannot go yet waits for [`Self::retry_destroys`].
    pub(super) fn destroy(&mut self, node: NodeId) {
        if let Err(error) = self.try_destroy(node) {
            self.fail(None, &"destroy", error);
        }
    }

    pub(super) fn has_undead(&self) -> bool {
        !self.undead.is_empty()
    }

    pub(super) fn retry_destroys(&mut self) {
        self.undead_indices.clear();
        // Each failure was reported the first time.
        std::mem::take(&mut self.undead).into_iter().for_each(|node| drop(self.try_destroy(node)));
    }

    pub(super) fn commit(&mut self) {
        if let Err(error) = self.host.commit() {
            self.fail(None, &"commit", error);
        }
    }

    fn try_destroy(&mut self, node: NodeId) -> HostResult {
        let Some(standing) = self.nodes.get(node) else { return Ok(()) };
        let outcome = (standing.stuck_children == 0).then(|| self.host.destroy(node));
        let is_gone = matches!(outcome, Some(Ok(())));
        self.set_stuck(node, !is_gone);
        if is_gone {
            self.nodes.remove(node);
        } else {
            self.undead.push(node);
            self.undead_indices.insert(node.index());
        }
        outcome.unwrap_or(Ok(()))
    }

    fn set_stuck(&mut self, node: NodeId, is_stuck: bool) {
        let Some(standing) = self.nodes.get_mut(node).filter(|standing| standing.is_stuck != is_stuck) else { return };
        standing.is_stuck = is_stuck;
        if let Some(parent) = standing.parent.and_then(|parent| self.nodes.get_mut(parent)) {
            parent.stuck_children = if is_stuck { parent.stuck_children + 1 } else { parent.stuck_children - 1 };
        }
    }

    fn check_parent(&self, parent: Option<NodeId>) -> HostResult {
        let exists = parent.is_none_or(|parent| self.has(parent));
        exists.then_some(()).ok_or_else(|| HostError::new("its parent could not be created"))
    }

    fn check_sibling(&self, sibling: Option<NodeId>) -> HostResult {
        let is_placed =
            sibling.is_none_or(|sibling| self.nodes.get(sibling).is_some_and(|standing| !standing.is_stuck));
        is_placed.then_some(()).ok_or_else(|| HostError::new("its next sibling could not be placed"))
    }

    #[cold]
    fn fail(&self, node: Option<NodeId>, operation: &dyn fmt::Display, cause: HostError) {
        self.sink().failed(node, HostError::new(LateError { operation: operation.to_string(), cause }));
    }
}

/// Names the operation, which the view no longer knows.
#[derive(Debug)]
struct LateError {
    operation: String,
    cause: HostError,
}

impl fmt::Display for LateError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.operation, self.cause)
    }
}

impl std::error::Error for LateError {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(&self.cause)
    }
}
