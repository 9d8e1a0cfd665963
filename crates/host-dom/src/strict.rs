//! The mock that has the real host's rules.

use std::fmt;

use mirrorset_reconcile::mock::{MockTree, Mocked};
use mirrorset_reconcile::{Description, Get, Host, HostResult, Inspect, Listen, NodeId, PushId, Set, Sink};

use crate::batch::{Batch, Edited, Heard, Written};
use crate::keys::Tag;
use crate::vocabulary::MockDom;

/// A [`MockDom`] that refuses what [`DomHost`](crate::DomHost) refuses, with the same errors, and blocks the same URLs.
///
/// ```
/// use mirrorset_ecs::World;
/// use mirrorset_host_dom::{Attr, StrictMockDom, html};
/// use mirrorset_reconcile::{Rule, View};
///
/// let mut world = World::new();
/// let mut view = View::new(&mut world, StrictMockDom::new());
/// view.add(&mut world, Rule::once(html("img").set(Attr("onerror"), "retry()")))?;
/// assert!(view.push(&world).unwrap_err().to_string().contains("\"onerror\" is refused"));
/// # Ok::<(), mirrorset_reconcile::ViewError>(())
/// ```
#[derive(Default)]
pub struct StrictMockDom {
    mock: MockDom,
    /// Each call goes through the real host's encoder first. Its script is thrown away.
    batch: Batch,
}

impl StrictMockDom {
    /// An empty host.
    pub fn new() -> Self {
        Self::default()
    }
}

impl Host for StrictMockDom {
    type Kind = Tag;

    fn create(&mut self, node: NodeId, tag: &Tag, parent: Option<NodeId>) -> HostResult {
        self.batch.create(node, *tag)?;
        self.mock.create(node, tag, parent)
    }

    fn place(&mut self, node: NodeId, parent: Option<NodeId>, before: Option<NodeId>) -> HostResult {
        self.batch.place(node, parent, before)?;
        self.mock.place(node, parent, before)
    }

    fn destroy(&mut self, node: NodeId) -> HostResult {
        self.batch.destroy(node)?;
        self.mock.destroy(node)
    }

    fn poll(&mut self, sink: &mut Sink<'_>) {
        self.mock.poll(sink);
    }

    fn begin(&mut self, push: PushId) {
        self.mock.begin(push);
    }

    fn commit(&mut self) -> HostResult {
        self.batch.finish(|_, _| {});
        self.mock.commit()
    }
}

#[diagnostic::do_not_recommend]
impl<P: Written> Set<P> for StrictMockDom {
    fn set(&mut self, node: NodeId, key: &P, value: &P::Value) -> HostResult {
        key.write(&mut self.batch, node, Some(value))?;
        self.mock.set(node, key, key.substitute(&mut self.batch, node, value).as_ref().unwrap_or(value))
    }

    fn clear(&mut self, node: NodeId, key: &P) -> HostResult {
        key.write(&mut self.batch, node, None)?;
        self.mock.clear(node, key)
    }
}

#[diagnostic::do_not_recommend]
impl<P: Edited> Get<P> for StrictMockDom {
    fn watch(&mut self, node: NodeId, key: &P) -> HostResult {
        key.watch(&mut self.batch, node)?;
        self.mock.watch(node, key)
    }

    fn get(&self, node: NodeId, key: &P) -> Option<P::Value> {
        self.mock.get(node, key)
    }
}

#[diagnostic::do_not_recommend]
impl<E: Heard> Listen<E> for StrictMockDom {
    fn listen(&mut self, node: NodeId, key: &E) -> HostResult {
        key.listen(&mut self.batch, node)?;
        self.mock.listen(node, key)
    }
}

impl Inspect for StrictMockDom {
    fn children(&self, parent: Option<NodeId>) -> Vec<NodeId> {
        self.mock.children(parent)
    }

    fn describe(&self, node: NodeId) -> Option<Description> {
        self.mock.describe(node)
    }

    fn node_count(&self) -> usize {
        self.mock.node_count()
    }
}

impl Mocked for StrictMockDom {
    fn tree(&self) -> &MockTree<Tag> {
        self.mock.tree()
    }

    fn tree_mut(&mut self) -> &mut MockTree<Tag> {
        self.mock.tree_mut()
    }
}

impl fmt::Debug for StrictMockDom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.mock.fmt(f)
    }
}
