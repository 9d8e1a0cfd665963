use std::collections::{HashSet, VecDeque};
use std::fmt;

use crate::host::{
    Adopt, AnyData, Cause, ChildOrder, Data, Description, Event, Get, Host, HostError, HostResult, Inspect, Listen,
    NodeId, Property, PushId, ReportQueue, Set, Sink,
};
use crate::mock::{MockTree, Mocked};

/// Changes a value of one property on its way to the host.
type Distortion = Box<dyn Fn(&dyn AnyData, &mut dyn AnyData)>;

/// Wraps any host, and makes it misbehave on request. It behaves until then.
///
/// ```
/// use mirrorset_ecs::World;
/// use mirrorset_reconcile::mock::MockHost;
/// use mirrorset_reconcile::testing::Faulty;
/// use mirrorset_reconcile::{Rule, Template, View};
///
/// let mut world = World::new();
/// let mut view = View::new(&mut world, Faulty::new(MockHost::new()));
/// view.add(&mut world, Rule::once(Template::new("window")))?;
/// view.host_mut().fail_call(0);
/// assert!(view.push(&world).is_err());
/// view.push(&world)?;
/// assert_eq!(view.tree().to_string(), "window\n");
/// # Ok::<(), mirrorset_reconcile::ViewError>(())
/// ```
#[derive(Default)]
pub struct Faulty<H> {
    inner: H,
    /// Counts the calls that can fail, and says which do.
    calls: usize,
    fails: Option<Box<dyn FnMut(usize) -> bool>>,
    distortions: Vec<Distortion>,
    delay: usize,
    push: PushId,
    /// Reports since the last poll.
    outbox: ReportQueue,
    /// The reports of earlier polls that are being held back, each with the push that they cover.
    held: VecDeque<(ReportQueue, PushId)>,
    delivered: PushId,
    /// What this push created, while new nodes are being destroyed.
    newborn: Option<Vec<NodeId>>,
    /// Nodes destroyed here, which the view has yet to destroy.
    gone: HashSet<NodeId>,
}

impl<H: Host> Faulty<H> {
    /// Passes every call to `inner`.
    pub fn new(inner: H) -> Self {
        let (calls, fails, distortions, delay, push, outbox, held, delivered, newborn, gone) = Default::default();
        Self { inner, calls, fails, distortions, delay, push, outbox, held, delivered, newborn, gone }
    }

    /// Refuses one operation: the next is number 0.
    pub fn fail_call(&mut self, number: usize) {
        self.fail_calls(move |call| call == number);
    }

    /// Refuses each operation whose number passes a test: the next is number 0.
    pub fn fail_calls(&mut self, fails: impl FnMut(usize) -> bool + 'static) {
        self.calls = 0;
        self.fails = Some(Box::new(fails));
    }

    /// Stops refusing operations, delaying reports and destroying new nodes. Distortions stay.
    pub fn heal(&mut self) {
        (self.fails, self.delay, self.newborn) = (None, 0, None);
    }

    /// Stores `change(value)` in place of each value of a property, as a host that rounds or clamps does.
    pub fn distort<P: Property>(&mut self, key: P, change: impl Fn(&P::Value) -> P::Value + 'static) {
        self.distortions.push(Box::new(move |written, value| {
            if let Some(value) = value.downcast_mut().filter(|_| written.equals(&key)) {
                *value = change(value);
            }
        }));
    }

    /// Holds every report back for this many polls, and says what a write stored only that late.
    pub fn delay_reports(&mut self, polls: usize) {
        self.delay = polls;
    }

    /// Destroys every node at the end of the push that creates it.
    pub fn destroy_new_nodes(&mut self) {
        self.newborn.get_or_insert_default();
    }

    /// Destroys nodes in the wrapped host, last first, and reports them lost. List parents before their children.
    pub fn destroy_nodes(&mut self, nodes: &[NodeId]) {
        for &node in nodes.iter().rev() {
            if !self.gone.contains(&node) && self.inner.destroy(node).is_ok() {
                self.gone.insert(node);
                self.outbox.sink(self.push).lost(node);
            }
        }
    }

    /// The wrapped host.
    pub fn inner(&self) -> &H {
        &self.inner
    }

    /// The wrapped host, to drive it.
    pub fn inner_mut(&mut self) -> &mut H {
        &mut self.inner
    }

    fn admit(&mut self) -> HostResult {
        self.calls += 1;
        if self.fails.as_mut().is_some_and(|fails| fails(self.calls - 1)) {
            return Err(HostError::new("the faulty host was told to refuse this call"));
        }
        Ok(())
    }
}

impl<H: Host> Host for Faulty<H> {
    type Kind = H::Kind;

    fn create(&mut self, node: NodeId, kind: &H::Kind, parent: Option<NodeId>) -> HostResult {
        self.admit()?;
        self.inner.create(node, kind, parent)?;
        self.newborn.iter_mut().for_each(|newborn| newborn.push(node));
        Ok(())
    }

    fn place(&mut self, node: NodeId, parent: Option<NodeId>, before: Option<NodeId>) -> HostResult {
        self.admit()?;
        self.inner.place(node, parent, before)
    }

    fn destroy(&mut self, node: NodeId) -> HostResult {
        self.admit()?;
        if self.gone.remove(&node) { Ok(()) } else { self.inner.destroy(node) }
    }

    fn poll(&mut self, sink: &mut Sink<'_>) {
        let batch = std::mem::take(&mut self.outbox);
        let mut inner_sink = batch.sink(self.push);
        self.inner.poll(&mut inner_sink);
        let applied = inner_sink.last_applied().unwrap_or(self.push);
        self.held.push_back((batch, applied));
        while self.held.len() > self.delay
            && let Some((batch, applied)) = self.held.pop_front()
        {
            batch.drain_into(sink);
            self.delivered = applied;
        }
        sink.as_of(self.delivered);
    }

    fn child_order(&self) -> ChildOrder {
        self.inner.child_order()
    }

    fn begin(&mut self, push: PushId) {
        // What the host has said so far must stay ahead of this push's echoes.
        self.inner.poll(&mut self.outbox.sink(self.push));
        self.push = push;
        self.inner.begin(push);
    }

    fn commit(&mut self) -> HostResult {
        let newborn = self.newborn.as_mut().map(std::mem::take).unwrap_or_default();
        self.destroy_nodes(&newborn);
        self.inner.commit()
    }

    fn wants_causes(&self) -> bool {
        self.inner.wants_causes()
    }

    fn explain(&mut self, cause: &Cause) {
        self.inner.explain(cause);
    }
}

#[diagnostic::do_not_recommend]
impl<H: Set<P>, P: Property> Set<P> for Faulty<H> {
    fn set(&mut self, node: NodeId, key: &P, value: &P::Value) -> HostResult {
        self.admit()?;
        let mut value = value.clone();
        self.distortions.iter().for_each(|distort| distort(key, &mut value));
        self.inner.set(node, key, &value)
    }

    fn clear(&mut self, node: NodeId, key: &P) -> HostResult {
        self.admit()?;
        self.inner.clear(node, key)
    }
}

#[diagnostic::do_not_recommend]
impl<H: Get<P>, P: Property> Get<P> for Faulty<H> {
    fn watch(&mut self, node: NodeId, key: &P) -> HostResult {
        self.admit()?;
        self.inner.watch(node, key)
    }

    fn get(&self, node: NodeId, key: &P) -> Option<P::Value> {
        let stored = self.inner.get(node, key)?;
        if self.delay == 0 {
            return Some(stored);
        }
        self.outbox.sink(self.push).stored(node, key, &stored);
        None
    }
}

#[diagnostic::do_not_recommend]
impl<H: Listen<E>, E: Event> Listen<E> for Faulty<H> {
    fn listen(&mut self, node: NodeId, key: &E) -> HostResult {
        self.admit()?;
        self.inner.listen(node, key)
    }
}

#[diagnostic::do_not_recommend]
impl<H: Adopt<N>, N: Data> Adopt<N> for Faulty<H> {
    fn adopt(&mut self, node: NodeId, object: &N) -> HostResult {
        self.admit()?;
        self.inner.adopt(node, object)
    }
}

super::forward_to_inner!(Faulty);

impl<H: fmt::Debug> fmt::Debug for Faulty<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Faulty").field("inner", &self.inner).field("delay", &self.delay).finish_non_exhaustive()
    }
}
