//! Keeps a host's contract when one of its calls fails too late for the view to hold back the next.
//!
//! The view went on as if the call had worked. So whatever builds on that call is left out, and its
//! node is reported as failed, which makes the view build it anew.

use std::{fmt, iter, mem};

use mirrorset_ecs::forest::Forest;

use crate::host::{Host, HostError, HostResult, NodeId, PushId, ReportQueue, Sink};

/// How a node that the host has compares with what the view believes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Standing {
    Sound,
    /// It could not be placed, and has been reported.
    Stuck,
    /// It is to be destroyed, and takes no other call.
    Condemned,
}

/// A host, and how its tree differs from what the view believes.
pub(super) struct Site<H> {
    pub(super) host: H,
    pub(super) reports: ReportQueue,
    /// The push in progress, or else the last one.
    pub(super) push: PushId,
    /// The host's nodes, by index.
    nodes: Vec<Option<(NodeId, Standing)>>,
    /// Each node's parent, by index. The order of siblings is not kept.
    placed: Forest,
    /// Condemned nodes that the host still has, children first.
    undead: Vec<NodeId>,
}

impl<H: Host> Site<H> {
    pub(super) fn new(host: H) -> Self {
        let (reports, push, nodes, undead) = Default::default();
        Self { host, reports, push, nodes, placed: Forest::new(), undead }
    }

    pub(super) fn sink(&self) -> Sink<'_> {
        self.reports.sink(self.push)
    }

    /// Makes the call that creates or adopts a node.
    pub(super) fn add(
        &mut self,
        node: NodeId,
        parent: Option<NodeId>,
        operation: &dyn fmt::Display,
        call: impl FnOnce(&mut H) -> HostResult,
    ) {
        let outcome = if self.at(node.index()).is_some() {
            Err(HostError::new("the node that had its index before could not be destroyed"))
        } else {
            self.check_parent(parent).and_then(|()| call(&mut self.host))
        };
        match outcome {
            Ok(()) => self.set(node, Some(Standing::Sound)),
            Err(error) => self.fail(Some(node), operation, error),
        }
    }

    pub(super) fn place(&mut self, node: NodeId, parent: Option<NodeId>, before: Option<NodeId>) {
        if !self.has(node) {
            return;
        }
        let outcome = self.check_parent(parent).and_then(|()| self.check_sibling(before));
        match outcome.and_then(|()| self.host.place(node, parent, before)) {
            Ok(()) => {
                self.set(node, Some(Standing::Sound));
                self.placed.unlink(node.index());
                // This finds a cycle only if the host has moved nodes by itself.
                _ = parent.map(|parent| self.placed.link(node.index(), parent.index(), None));
            }
            Err(error) => {
                self.set(node, Some(Standing::Stuck));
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

    /// Whether calls about a node can be passed on.
    pub(super) fn has(&self, node: NodeId) -> bool {
        self.at(node.index()).is_some_and(|(held, standing)| held == node && standing != Standing::Condemned)
    }

    /// Children that failed to move out go too. Waiting for the view to replace them would keep this
    /// node's index from the very nodes that replace them.
    pub(super) fn destroy(&mut self, node: NodeId) {
        if !self.has(node) {
            return;
        }
        let stuck = self.placed.children(node.index()).filter(|&child| self.is(child, Standing::Stuck));
        let trapped: Vec<_> = stuck.flat_map(|top| iter::once(top).chain(self.placed.descendants(top))).collect();
        for index in trapped.into_iter().rev() {
            let Some((below, standing)) = self.at(index).filter(|&(below, _)| self.has(below)) else { continue };
            if standing == Standing::Sound {
                self.fail(Some(below), &"place", HostError::new("its ancestor could not be moved"));
            }
            self.condemn(below);
        }
        self.condemn(node);
    }

    pub(super) fn has_undead(&self) -> bool {
        !self.undead.is_empty()
    }

    pub(super) fn retry_destroys(&mut self) {
        // Each failure was reported the first time.
        mem::take(&mut self.undead).into_iter().for_each(|node| drop(self.try_destroy(node)));
    }

    pub(super) fn commit(&mut self) {
        if let Err(error) = self.host.commit() {
            self.fail(None, &"commit", error);
        }
    }

    /// The view will not ask again, so a node that cannot go yet waits for [`Self::retry_destroys`].
    fn condemn(&mut self, node: NodeId) {
        self.set(node, Some(Standing::Condemned));
        if let Err(error) = self.try_destroy(node) {
            self.fail(None, &"destroy", error);
        }
    }

    fn try_destroy(&mut self, node: NodeId) -> HostResult {
        let must_wait = self.placed.children(node.index()).any(|child| self.is(child, Standing::Condemned));
        let outcome = if must_wait { Ok(()) } else { self.host.destroy(node) };
        if must_wait || outcome.is_err() {
            self.undead.push(node);
            return outcome;
        }
        // Any children left are those that the host has moved elsewhere by itself.
        while let Some(child) = self.placed.last_child(node.index()) {
            self.placed.unlink(child);
        }
        self.placed.unlink(node.index());
        self.set(node, None);
        Ok(())
    }

    fn at(&self, index: u32) -> Option<(NodeId, Standing)> {
        *self.nodes.get(index as usize)?
    }

    fn is(&self, index: u32, wanted: Standing) -> bool {
        self.at(index).is_some_and(|(_, standing)| standing == wanted)
    }

    fn set(&mut self, node: NodeId, standing: Option<Standing>) {
        let index = node.index() as usize;
        self.nodes.resize(self.nodes.len().max(index + 1), None);
        self.nodes[index] = standing.map(|standing| (node, standing));
    }

    fn check_parent(&self, parent: Option<NodeId>) -> HostResult {
        let exists = parent.is_none_or(|parent| self.has(parent));
        exists.then_some(()).ok_or_else(|| HostError::new("its parent could not be created"))
    }

    fn check_sibling(&self, sibling: Option<NodeId>) -> HostResult {
        let is_placed = sibling.is_none_or(|sibling| self.at(sibling.index()) == Some((sibling, Standing::Sound)));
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
