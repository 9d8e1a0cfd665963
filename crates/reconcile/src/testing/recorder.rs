use std::fmt;

use super::outline::Outline;
use super::{Operation, OperationKind, Patch};
use crate::api::View;
use crate::host::{
    Adopt, AnyData, Cause, ChildOrder, Data, Description, Event, Get, Host, HostResult, Inspect, Listen, NodeId,
    Property, PushId, Set, Sink,
};
use crate::mock::{MockTree, Mocked, kind_step};
use crate::text::{kind_label, stable};

/// Wraps any host, and records what a view sends it.
///
/// Naming nodes by path costs the siblings of those that a push touches, so this is for tests.
///
/// ```
/// use mirrorset_ecs::World;
/// use mirrorset_reconcile::mock::MockHost;
/// use mirrorset_reconcile::testing::Recorder;
/// use mirrorset_reconcile::{Rule, Template, View};
///
/// let mut world = World::new();
/// let mut view = View::new(&mut world, Recorder::new(MockHost::new()));
/// view.add(&mut world, Rule::once(Template::new("window")))?;
/// view.push(&world)?;
/// assert_eq!(view.take_patch().to_string(), "create window window\nattach window\n");
/// # Ok::<(), mirrorset_reconcile::ViewError>(())
/// ```
#[derive(Default)]
pub struct Recorder<H> {
    inner: H,
    outline: Outline,
    patch: Patch,
    /// This push's operations, whose paths are not known yet, each with another node that it names.
    open: Vec<(Operation, Option<NodeId>)>,
    cause: Option<Cause>,
}

impl<H: Host> Recorder<H> {
    /// Records the calls to `inner`.
    pub fn new(inner: H) -> Self {
        Self { inner, outline: Outline::default(), patch: Patch::default(), open: Vec::new(), cause: None }
    }

    /// All that was sent since the last call.
    pub fn take_patch(&mut self) -> Patch {
        std::mem::take(&mut self.patch)
    }

    /// The wrapped host.
    pub fn inner(&self) -> &H {
        &self.inner
    }

    /// The wrapped host, to drive it.
    pub fn inner_mut(&mut self) -> &mut H {
        &mut self.inner
    }

    fn record(
        &mut self,
        kind: OperationKind,
        node: NodeId,
        detail: String,
        other: Option<NodeId>,
        result: HostResult,
    ) -> HostResult {
        let (path, failed, cause) = (String::new(), result.is_err(), self.cause.take());
        self.open.push((Operation { kind, node, path, detail, failed, cause }, other));
        result
    }

    fn record_new(&mut self, kind: OperationKind, node: NodeId, detail: String, result: HostResult) -> HostResult {
        let result = self.record(kind, node, detail, None, result);
        // The next node takes this one's index.
        if let Some((refused, _)) = self.open.last_mut().filter(|_| result.is_err()) {
            self.outline.forget_paths();
            refused.path = self.outline.path(node);
        }
        result
    }

    fn write_paths(&mut self) {
        let destroys = |operation: &Operation| operation.kind == OperationKind::Destroy && !operation.failed;
        self.outline.forget_paths();
        for (operation, _) in self.open.iter_mut().filter(|(operation, _)| destroys(operation)) {
            operation.path = self.outline.path(operation.node);
        }
        self.open
            .iter()
            .filter(|(operation, _)| destroys(operation))
            .for_each(|(operation, _)| self.outline.remove(operation.node));
        self.outline.forget_paths();
        for (mut operation, other) in self.open.drain(..) {
            if operation.path.is_empty() {
                operation.path = self.outline.path(operation.node);
            }
            match other {
                Some(target) if operation.kind == OperationKind::Set => {
                    operation.detail += &format!("<{}>", self.outline.path(target));
                }
                Some(sibling) => operation.detail = format!("before {}", self.outline.segment(sibling)),
                None => {}
            }
            self.patch.0.push(operation);
        }
    }
}

impl<H: Host> View<Recorder<H>> {
    /// All that this view has sent since the last call.
    pub fn take_patch(&mut self) -> Patch {
        self.host_mut().take_patch()
    }
}

impl<H: Host> Host for Recorder<H> {
    type Kind = H::Kind;

    fn create(&mut self, node: NodeId, kind: &H::Kind, parent: Option<NodeId>) -> HostResult {
        let result = self.inner.create(node, kind, parent);
        self.outline.create(node, kind_step(kind), parent);
        self.record_new(OperationKind::Create, node, kind_label(kind), result)
    }

    fn place(&mut self, node: NodeId, parent: Option<NodeId>, before: Option<NodeId>) -> HostResult {
        let kind = if self.outline.is_placed(node) { OperationKind::Move } else { OperationKind::Attach };
        let result = self.inner.place(node, parent, before).map(|()| self.outline.place(node, parent, before));
        self.record(kind, node, String::new(), before, result)
    }

    fn destroy(&mut self, node: NodeId) -> HostResult {
        let result = self.inner.destroy(node);
        self.record(OperationKind::Destroy, node, String::new(), None, result)
    }

    fn poll(&mut self, sink: &mut Sink<'_>) {
        self.inner.poll(sink);
    }

    fn child_order(&self) -> ChildOrder {
        self.inner.child_order()
    }

    fn begin(&mut self, push: PushId) {
        self.inner.begin(push);
    }

    fn commit(&mut self) -> HostResult {
        self.write_paths();
        self.inner.commit()
    }

    fn wants_causes(&self) -> bool {
        true
    }

    fn explain(&mut self, cause: &Cause) {
        self.cause = Some(cause.clone());
        self.inner.explain(cause);
    }
}

#[diagnostic::do_not_recommend]
impl<H: Set<P>, P: Property> Set<P> for Recorder<H> {
    fn set(&mut self, node: NodeId, key: &P, value: &P::Value) -> HostResult {
        let (result, value) = (self.inner.set(node, key, value), value as &dyn AnyData);
        if key.is_name() && result.is_ok() {
            self.outline.rename(node, value.as_text());
        }
        let target = value.downcast().copied();
        let detail = format!("{}={}", stable(key), if target.is_some() { String::new() } else { stable(value) });
        self.record(OperationKind::Set, node, detail, target, result)
    }

    fn clear(&mut self, node: NodeId, key: &P) -> HostResult {
        let result = self.inner.clear(node, key);
        if key.is_name() && result.is_ok() {
            self.outline.rename(node, None);
        }
        self.record(OperationKind::Clear, node, stable(key), None, result)
    }

    fn held(&self, node: NodeId, key: &P) -> Option<&P::Value> {
        self.inner.held(node, key)
    }
}

#[diagnostic::do_not_recommend]
impl<H: Get<P>, P: Property> Get<P> for Recorder<H> {
    fn watch(&mut self, node: NodeId, key: &P) -> HostResult {
        let result = self.inner.watch(node, key);
        self.record(OperationKind::Watch, node, stable(key), None, result)
    }

    fn get(&self, node: NodeId, key: &P) -> Option<P::Value> {
        self.inner.get(node, key)
    }
}

#[diagnostic::do_not_recommend]
impl<H: Listen<E>, E: Event> Listen<E> for Recorder<H> {
    fn listen(&mut self, node: NodeId, key: &E) -> HostResult {
        let result = self.inner.listen(node, key);
        self.record(OperationKind::Listen, node, stable(key), None, result)
    }
}

#[diagnostic::do_not_recommend]
impl<H: Adopt<N>, N: Data> Adopt<N> for Recorder<H> {
    fn adopt(&mut self, node: NodeId, object: &N) -> HostResult {
        let result = self.inner.adopt(node, object);
        self.outline.create(node, kind_step(object), None);
        self.record_new(OperationKind::Adopt, node, kind_label(object), result)
    }
}

super::forward_to_inner!(Recorder);

impl<H: fmt::Debug> fmt::Debug for Recorder<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recorder").field("inner", &self.inner).field("patch", &self.patch).finish_non_exhaustive()
    }
}
