//! The host itself.

mod inspect;
mod keys;

use std::fmt;

use mirrorset_reconcile::{Host, HostResult, NodeId, PushId, ReportQueue, Sink};
use web_sys::{Element, Node};

use crate::batch::Batch;
use crate::bridge::{self, Interpreter, Page};
use crate::error::DomError;
use crate::keys::Tag;

/// Keeps nodes under an element of the page, after whatever that already holds.
///
/// A push reaches the browser in one call, and subtrees of a shape seen before are cloned. Dropping
/// the host stops its listeners and leaves its nodes; closing its view removes them. Each operation takes
/// constant time, besides the browser's own work.
pub struct DomHost {
    pub(crate) page: Page,
    interpreter: Interpreter,
    pub(crate) batch: Batch,
    /// Reports taken before a push, while their nodes' numbers still meant the same nodes.
    kept: ReportQueue,
    applied: PushId,
}

impl DomHost {
    /// A host under this element.
    ///
    /// # Panics
    ///
    /// Outside a browser.
    pub fn new(root: &Element) -> Self {
        let (page, interpreter) = bridge::connect(root);
        Self { page, interpreter, batch: Batch::default(), kept: ReportQueue::new(), applied: PushId::default() }
    }

    /// A host under the first element that matches a CSS selector.
    ///
    /// # Errors
    ///
    /// If there is no such element, or no browser.
    pub fn mount(selector: &str) -> Result<Self, DomError> {
        if !cfg!(target_family = "wasm") {
            return Err(DomError::NoBrowser);
        }
        let root = bridge::select(selector).ok_or_else(|| DomError::NoSuchElement(selector.to_owned()))?;
        Ok(Self::new(&root))
    }

    /// The real node, to measure it or to draw on a canvas. There is none until its push has ended.
    pub fn dom_node(&self, node: NodeId) -> Option<Node> {
        self.page.node(self.number(node)?)
    }

    fn take_reports(&mut self, sink: &mut Sink<'_>) {
        while let Some(report) = self.page.next_report() {
            self.batch.receive(&report.into(), sink);
        }
    }

    fn number(&self, node: NodeId) -> Option<u32> {
        Some(node.index()).filter(|&number| self.batch.id(number) == Some(node))
    }
}

impl Host for DomHost {
    type Kind = Tag;

    fn create(&mut self, node: NodeId, tag: &Tag, _parent: Option<NodeId>) -> HostResult {
        Ok(self.batch.create(node, *tag)?)
    }

    fn place(&mut self, node: NodeId, parent: Option<NodeId>, before: Option<NodeId>) -> HostResult {
        Ok(self.batch.place(node, parent, before)?)
    }

    fn destroy(&mut self, node: NodeId) -> HostResult {
        Ok(self.batch.destroy(node)?)
    }

    fn poll(&mut self, sink: &mut Sink<'_>) {
        self.batch.displaced.clear();
        self.kept.drain_into(sink);
        self.take_reports(sink);
    }

    fn begin(&mut self, push: PushId) {
        let kept = self.kept.clone();
        self.take_reports(&mut kept.sink(self.applied));
        self.applied = push;
    }

    fn commit(&mut self) -> HostResult {
        self.batch.finish(|script, has_moves| self.interpreter.run(&script.words, &script.text, has_moves));
        Ok(())
    }
}

impl Drop for DomHost {
    fn drop(&mut self) {
        self.page.close();
    }
}

impl fmt::Debug for DomHost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DomHost").field("nodes", &self.batch.node_count()).finish_non_exhaustive()
    }
}
