use std::cell::RefCell;
use std::sync::{Arc, mpsc};
use std::{fmt, mem};

use super::link::{Link, RemoteError};
use super::outbox::Outbox;
use super::site::Site;
use crate::host::{
    Adopt, Cause, ChildOrder, Data, Description, Event, Get, Host, HostError, HostResult, Inspect, Listen, NodeId,
    Property, PushId, Set, Sink,
};

/// One push being applied, and one ready to follow it.
const DEFAULT_LAG_LIMIT: usize = 2;

/// Stands in for a host `H` on another thread. It has all of `H`'s properties and events, and is
/// `Send` even if `H` is not. Get one from [`Remote::spawn`] or [`Server::new`](super::Server::new).
///
/// A push costs a copy of each value that changed. An operation that the host refuses is a fault of
/// a later pull, and the view then makes that node anew. If the server goes, the next pull fails,
/// and so does every push that has something to send.
///
/// ```
/// use mirrorset_ecs::World;
/// use mirrorset_reconcile::mock::MockHost;
/// use mirrorset_reconcile::remote::Remote;
/// use mirrorset_reconcile::{Rule, Template, View};
///
/// let (remote, _thread) = Remote::spawn(MockHost::new, |mut server| server.run())?;
/// let mut world = World::new();
/// let mut view = View::new(&mut world, remote);
/// view.add(&mut world, Rule::once(Template::new("window")))?;
/// view.push(&world)?;
/// assert_eq!(view.host().call(|host| host.tree().to_string())?, "window\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Remote<H> {
    /// In a cell because questions travel through it too.
    outbox: RefCell<Outbox<H>>,
    lag_limit: usize,
    link: Arc<Link>,
    applied: PushId,
    has_reported_end: bool,
    child_order: ChildOrder,
    wants_causes: bool,
}

impl<H: Host> Remote<H> {
    pub(super) fn new(host: &H, link: Arc<Link>, outbox: Outbox<H>) -> Self {
        Self {
            outbox: RefCell::new(outbox),
            lag_limit: DEFAULT_LAG_LIMIT,
            link,
            applied: PushId::default(),
            has_reported_end: false,
            child_order: host.child_order(),
            wants_causes: host.wants_causes(),
        }
    }

    /// Makes each push wait until at most this many are unapplied, unless the server is on the same
    /// thread. The default is 2. With 0 the host keeps in lockstep, so that a
    /// [settle](crate::View::settle) or the [oracle](crate::testing::check_oracle) sees all it does.
    pub fn set_lag_limit(&mut self, pushes: usize) {
        self.lag_limit = pushes;
    }

    /// How many pushes the host has yet to apply. To go on without ever waiting, push only while
    /// this is below the limit: the next push then sends the net change of the frames in between.
    pub fn lag(&self) -> usize {
        self.outbox.borrow_mut().lag()
    }

    /// Whether the server is still there.
    ///
    /// # Errors
    ///
    /// Why it has gone.
    pub fn status(&self) -> Result<(), RemoteError> {
        self.link.status()
    }

    /// Waits until the host has applied every push, and the next pull will have all its reports.
    ///
    /// # Errors
    ///
    /// If the server has gone, or is on this thread.
    pub fn wait_until_applied(&self) -> Result<(), RemoteError> {
        self.call(|_| ())
    }

    /// Runs a closure on the host's thread, after every push so far, and waits as [`Remote::wait_until_applied`] does.
    ///
    /// # Errors
    ///
    /// As [`Remote::wait_until_applied`]. A panic in the closure ends the server.
    pub fn call<R: Send + 'static>(&self, call: impl FnOnce(&mut H) -> R + Send + 'static) -> Result<R, RemoteError> {
        self.status()?;
        let mut outbox = self.outbox.borrow_mut();
        if outbox.shares_thread() {
            return Err(RemoteError::SameThread);
        }
        let (reply, answer) = mpsc::channel();
        outbox.patch.add(move |site| drop(reply.send(call(&mut site.host))));
        outbox.send(0)?;
        answer.try_recv().map_err(|_| self.link.reason())
    }

    fn queue(&self, operation: impl FnOnce(&mut Site<H>) + Send + 'static) {
        self.outbox.borrow_mut().patch.add(operation);
    }

    /// Queues an operation, which cannot fail before the host gets to it.
    fn accept(&self, operation: impl FnOnce(&mut Site<H>) + Send + 'static) -> HostResult {
        self.queue(operation);
        Ok(())
    }

    fn inspect<R: Send + 'static>(&self, ask: impl FnOnce(&H) -> R + Send + 'static) -> R {
        self.call(|host| ask(host)).unwrap_or_else(|reason| panic!("the host cannot be inspected: {reason}"))
    }
}

impl<H: Host> Host for Remote<H> {
    type Kind = H::Kind;

    fn create(&mut self, node: NodeId, kind: &H::Kind, parent: Option<NodeId>) -> HostResult {
        let kind = kind.clone();
        self.accept(move |site| {
            site.add(node, parent, &format_args!("create {kind:?}"), |host| host.create(node, &kind, parent));
        })
    }

    fn place(&mut self, node: NodeId, parent: Option<NodeId>, before: Option<NodeId>) -> HostResult {
        self.accept(move |site| site.place(node, parent, before))
    }

    fn destroy(&mut self, node: NodeId) -> HostResult {
        self.accept(move |site| site.destroy(node))
    }

    fn poll(&mut self, sink: &mut Sink<'_>) {
        // Asked first, so that the server's last reports come before the news that it has gone.
        let status = self.status();
        let bulletins = &self.link.bulletins;
        for bulletin in std::iter::from_fn(|| bulletins.pop()).take(bulletins.len()) {
            bulletin.reports.drain_into(sink);
            self.applied = bulletin.applied;
        }
        sink.as_of(self.applied);
        if let Err(reason) = status
            && !mem::replace(&mut self.has_reported_end, true)
        {
            sink.failed(None, HostError::new(reason));
        }
    }

    fn child_order(&self) -> ChildOrder {
        self.child_order
    }

    fn begin(&mut self, push: PushId) {
        self.outbox.get_mut().patch.push = Some(push);
    }

    fn commit(&mut self) -> HostResult {
        self.outbox.get_mut().send(self.lag_limit).map_err(HostError::new)
    }

    fn wants_causes(&self) -> bool {
        self.wants_causes
    }

    fn explain(&mut self, cause: &Cause) {
        let cause = cause.clone();
        self.queue(move |site| site.host.explain(&cause));
    }
}

#[diagnostic::do_not_recommend]
impl<P: Property, H: Set<P>> Set<P> for Remote<H> {
    fn set(&mut self, node: NodeId, key: &P, value: &P::Value) -> HostResult {
        let (key, value) = (key.clone(), value.clone());
        self.accept(move |site| site.with_key(node, "set", &key, |host| host.set(node, &key, &value)))
    }

    fn clear(&mut self, node: NodeId, key: &P) -> HostResult {
        let key = key.clone();
        self.accept(move |site| site.with_key(node, "clear", &key, |host| host.clear(node, &key)))
    }
}

#[diagnostic::do_not_recommend]
impl<P: Property, H: Get<P>> Get<P> for Remote<H> {
    fn watch(&mut self, node: NodeId, key: &P) -> HostResult {
        let key = key.clone();
        self.accept(move |site| site.with_key(node, "watch", &key, |host| host.watch(node, &key)))
    }

    /// Passes the question on. The answer comes as a report.
    fn get(&self, node: NodeId, key: &P) -> Option<P::Value> {
        let key = key.clone();
        self.queue(move |site| {
            if site.has(node)
                && let Some(value) = site.host.get(node, &key)
            {
                site.sink().stored(node, &key, &value);
            }
        });
        None
    }
}

#[diagnostic::do_not_recommend]
impl<E: Event, H: Listen<E>> Listen<E> for Remote<H> {
    fn listen(&mut self, node: NodeId, key: &E) -> HostResult {
        let key = key.clone();
        self.accept(move |site| site.with_key(node, "listen", &key, |host| host.listen(node, &key)))
    }
}

#[diagnostic::do_not_recommend]
impl<N: Data, H: Adopt<N>> Adopt<N> for Remote<H> {
    fn adopt(&mut self, node: NodeId, object: &N) -> HostResult {
        let object = object.clone();
        self.accept(move |site| site.add(node, None, &"adopt", |host| host.adopt(node, &object)))
    }
}

/// Each answer is a [call](Remote::call), and panics where that would fail.
impl<H: Inspect> Inspect for Remote<H> {
    fn children(&self, parent: Option<NodeId>) -> Vec<NodeId> {
        self.inspect(move |host| host.children(parent))
    }

    fn describe(&self, node: NodeId) -> Option<Description> {
        self.inspect(move |host| host.describe(node))
    }

    fn node_count(&self) -> usize {
        self.inspect(H::node_count)
    }
}

impl<H> fmt::Debug for Remote<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Remote")
            .field("applied", &self.applied)
            .field("status", &self.link.status())
            .finish_non_exhaustive()
    }
}
