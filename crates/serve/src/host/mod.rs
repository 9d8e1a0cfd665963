//! The host whose nodes are in a page at the other end of a socket.

mod exchange;
mod keys;

use std::fmt;

use exchange::{Applied, Exchange};
use mirrorset_host_dom::Tag;
use mirrorset_host_dom::batch::{Batch, Report, Subject};
use mirrorset_reconcile::{Host, HostResult, NodeId, PushId, Sink};
use rustc_hash::FxHashMap;

use crate::link::{Link, PageId};
use crate::typing::Typing;

/// The host of one page. It is a [`FullDom`](mirrorset_host_dom::FullDom), with the rules of the DOM host.
///
/// Dropping it closes the page's connection.
pub struct ServedDom {
    pub(crate) batch: Batch,
    pub(crate) exchange: Exchange,
    /// By [`NodeId::index`], which is also a node's number in the page.
    nodes: Vec<Node>,
    /// Those whose text is bound both ways.
    fields: FxHashMap<NodeId, Field>,
}

/// What a page may say about a node.
#[derive(Default)]
struct Node {
    /// The patch that made it. In an earlier report, its number meant another node.
    made_in: u64,
    subjects: Vec<Subject>,
}

struct Field {
    subject: Subject,
    typing: Typing,
    write: fn(&mut Batch, NodeId, &String),
}

impl ServedDom {
    pub(crate) fn new(link: Link) -> Self {
        Self { batch: Batch::default(), exchange: Exchange::new(link), nodes: Vec::new(), fields: FxHashMap::default() }
    }

    /// Which page this is.
    pub fn page(&self) -> PageId {
        self.exchange.link.id
    }

    /// The query of the page's address when it connected, with its `?` and still percent-encoded. It may be empty.
    pub fn query(&self) -> &str {
        &self.exchange.link.location.query
    }

    /// Likewise the fragment, with its `#`. The window's event `hashchange` carries later ones.
    pub fn fragment(&self) -> &str {
        &self.exchange.link.location.fragment
    }

    /// Whether the page had applied all that it was sent, as of the last pull.
    pub fn is_caught_up(&self) -> bool {
        self.exchange.is_caught_up()
    }

    /// Sends what has been written, even if that is nothing.
    pub(crate) fn send(&mut self) {
        self.batch.finish(|script, has_moves| self.exchange.send(script, has_moves));
    }

    /// Whether the report is about a node that the page knew, and something that the view asked to hear of it.
    fn admits(&self, report: &Report, applied: Applied) -> bool {
        let Some(node) = self.nodes.get(report.node as usize) else { return report.node == 0 };
        node.made_in <= applied.patches && report.subject().is_none_or(|subject| node.subjects.contains(&subject))
    }

    fn receive(&mut self, report: &Report, applied: Applied, sink: &mut Sink<'_>) {
        if report.kind == "stored"
            && let Some(field) = self.batch.id(report.node).and_then(|node| self.fields.get_mut(&node))
            && report.subject() == Some(field.subject)
        {
            field.typing.stored(&report.text(0), applied.patches);
        }
        self.batch.receive(report, sink.as_of(applied.push));
    }

    /// The page has held back every write that crossed this edit. So the edit is not stale, but lacks those writes.
    fn receive_typing(&mut self, mut report: Report, sink: &mut Sink<'_>) {
        let Some(node) = self.batch.id(report.node) else { return };
        let Some(field) = self.fields.get_mut(&node).filter(|it| report.subject() == Some(it.subject)) else { return };
        let typed = report.text(0);
        let merged = field.typing.typed(&typed).to_owned();
        if merged != typed {
            (field.write)(&mut self.batch, node, &merged);
            field.typing.written(&merged, self.exchange.next_patch());
        }
        report.texts = vec![merged];
        self.batch.receive(&report, sink.as_of(self.exchange.push));
    }
}

impl Host for ServedDom {
    type Kind = Tag;

    fn create(&mut self, node: NodeId, tag: &Tag, _parent: Option<NodeId>) -> HostResult {
        self.batch.create(node, *tag)?;
        let index = node.index() as usize;
        self.nodes.resize_with(self.nodes.len().max(index + 1), Node::default);
        self.nodes[index] = Node { made_in: self.exchange.next_patch(), subjects: Vec::new() };
        Ok(())
    }

    fn place(&mut self, node: NodeId, parent: Option<NodeId>, before: Option<NodeId>) -> HostResult {
        Ok(self.batch.place(node, parent, before)?)
    }

    fn destroy(&mut self, node: NodeId) -> HostResult {
        self.batch.destroy(node)?;
        self.fields.remove(&node);
        Ok(())
    }

    fn poll(&mut self, sink: &mut Sink<'_>) {
        self.batch.displaced.clear();
        self.exchange.take_messages();
        let (mut has_acted, mut has_typed) = (false, false);
        // A setter may refuse a key, or a handler clear the field. So each edit waits for a push after those before it.
        while let Some(waiting) = self.exchange.next_report(|waiting| !(waiting.is_typed && has_acted)) {
            has_typed |= waiting.is_typed;
            if self.admits(&waiting.report, waiting.applied) {
                has_acted |= matches!(waiting.report.kind.as_str(), "event" | "changed");
                if waiting.is_typed {
                    self.receive_typing(waiting.report, sink);
                } else {
                    self.receive(&waiting.report, waiting.applied, sink);
                }
            }
        }
        self.exchange.owes_answer |= has_acted;
        // The page must learn that it has been heard, even if the view has nothing to say.
        if has_typed {
            self.send();
        }
        sink.as_of(self.exchange.reported_through());
    }

    fn begin(&mut self, push: PushId) {
        self.exchange.push = push;
    }

    fn commit(&mut self) -> HostResult {
        self.exchange.owes_answer = false;
        self.send();
        Ok(())
    }
}

impl fmt::Debug for ServedDom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ServedDom").field("page", &self.page()).finish_non_exhaustive()
    }
}
