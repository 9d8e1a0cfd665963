use std::any::Any;
use std::fmt;
use std::sync::Arc;

use crossbeam_queue::SegQueue;

use super::{AnyData, Event, HostError, NodeId, Property, Provenance, PushId, ValueBatch};

/// One thing that a host has to say, other than a property's value, with its data borrowed or boxed.
#[derive(Debug)]
pub(crate) enum News<D> {
    Event { node: NodeId, key: D, payload: D },
    Lost(NodeId),
    Reparented(NodeId),
    Pinned(Option<NodeId>),
    Failed { node: Option<NodeId>, error: HostError },
}

impl<D> News<D> {
    fn map<'a, T>(&'a self, convert: impl Fn(&'a D) -> T) -> News<T> {
        match self {
            Self::Event { node, key, payload } => {
                News::Event { node: *node, key: convert(key), payload: convert(payload) }
            }
            Self::Lost(node) => News::Lost(*node),
            Self::Reparented(node) => News::Reparented(*node),
            Self::Pinned(node) => News::Pinned(*node),
            Self::Failed { node, error } => News::Failed { node: *node, error: error.clone() },
        }
    }
}

pub(crate) trait Receiver {
    /// `as_of` is `None` if the host had applied every push.
    fn receive(&mut self, news: News<&dyn AnyData>, as_of: Option<PushId>);

    /// Comes before any later news.
    fn receive_values(&mut self, batch: &ValueBatch);

    /// Takes a panic from keeping a report for its batch, which must not cut the host's poll short.
    fn hold(&mut self, panic: Box<dyn Any + Send>);
}

/// One call to a [`Sink`], kept for later.
#[derive(Debug)]
enum Report {
    News(News<Box<dyn AnyData>>, Option<PushId>),
    Value(NodeId, Box<dyn KeptValue>, Provenance),
}

/// A key with its value, whose type is known again when it is passed on.
trait KeptValue: fmt::Debug + Send {
    fn key(&self) -> &dyn AnyData;
    fn send(&self, sink: &mut Sink<'_>, node: NodeId, from: Provenance);
}

impl<P: Property> KeptValue for (P, P::Value) {
    fn key(&self) -> &dyn AnyData {
        &self.0
    }

    fn send(&self, sink: &mut Sink<'_>, node: NodeId, from: Provenance) {
        sink.send_value(node, &self.0, &self.1, from);
    }
}

/// Where a host tells a view what happened. Reports about nodes that are gone are dropped.
pub struct Sink<'a> {
    target: Target<'a>,
    as_of: Option<PushId>,
}

enum Target<'a> {
    View(&'a mut dyn Receiver, &'a mut ValueBatch),
    Queue(&'a ReportQueue),
}

impl<'a> Sink<'a> {
    /// Values wait in `batch`, so the caller must [deliver](ValueBatch::deliver_to) it after the poll.
    pub(crate) fn new(receiver: &'a mut dyn Receiver, batch: &'a mut ValueBatch) -> Self {
        Self { target: Target::View(receiver, batch), as_of: None }
    }

    /// Says that what follows happened when `push` was the last that the host had applied. A change
    /// from before the view's own write is then ignored.
    ///
    /// Only a host that lags needs this; it also calls it last in each poll, with where it is now.
    pub fn as_of(&mut self, push: PushId) -> &mut Self {
        self.as_of = Some(push);
        self
    }

    pub(crate) fn last_applied(&self) -> Option<PushId> {
        self.as_of
    }

    /// An event that the node listens for.
    pub fn event<E: Event>(&mut self, node: NodeId, key: &E, payload: &E::Payload) {
        self.send(News::Event { node, key, payload }, self.as_of);
    }

    /// The host, or its user, changed a watched property.
    #[inline]
    pub fn changed<P: Property>(&mut self, node: NodeId, key: &P, value: &P::Value) {
        self.send_value(node, key, value, Provenance { is_echo: false, as_of: self.as_of });
    }

    /// What the host really stored for the view's last write, when [`Get::get`](crate::Get::get) could not say.
    pub fn stored<P: Property>(&mut self, node: NodeId, key: &P, value: &P::Value) {
        self.send_value(node, key, value, Provenance { is_echo: true, as_of: self.as_of });
    }

    /// The node, with its subtree, is no longer in the host's tree.
    pub fn lost(&mut self, node: NodeId) {
        self.send(News::Lost(node), self.as_of);
    }

    /// The host moved the node elsewhere in its tree. This cancels a loss in the same poll.
    pub fn reparented(&mut self, node: NodeId) {
        self.send(News::Reparented(node), self.as_of);
    }

    /// The node that has the focus. Where it costs no more moves, its siblings move around it.
    pub fn pinned(&mut self, node: Option<NodeId>) {
        self.send(News::Pinned(node), self.as_of);
    }

    /// An operation that was accepted has failed since. The view reports it, and makes the node anew.
    pub fn failed(&mut self, node: Option<NodeId>, error: HostError) {
        self.send(News::Failed { node, error }, self.as_of);
    }

    /// Passes on a report that was kept.
    fn replay(&mut self, report: &Report) {
        match report {
            Report::News(news, as_of) => self.send(news.map(|data| &**data), as_of.or(self.as_of)),
            Report::Value(node, kept, from) => {
                kept.send(self, *node, Provenance { as_of: from.as_of.or(self.as_of), ..*from });
            }
        }
    }

    fn send(&mut self, news: News<&dyn AnyData>, as_of: Option<PushId>) {
        match &mut self.target {
            Target::View(receiver, batch) => {
                batch.deliver_to(*receiver);
                receiver.receive(news, as_of);
            }
            Target::Queue(queue) => queue.0.push(Report::News(news.map(|data| (**data).boxed()), as_of)),
        }
    }

    #[inline(always)]
    fn send_value<P: Property>(&mut self, node: NodeId, key: &P, value: &P::Value, from: Provenance) {
        match &mut self.target {
            Target::View(receiver, batch) => batch.add(*receiver, (node, key, value), from),
            Target::Queue(queue) => queue.keep_value(node, key, value, from),
        }
    }
}

impl fmt::Debug for Sink<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sink").field("as_of", &self.as_of).finish_non_exhaustive()
    }
}

/// Keeps a host's reports until it is polled. Clones share one lock-free queue, so callbacks and
/// other threads can each have one.
#[derive(Clone, Debug, Default)]
pub struct ReportQueue(Arc<SegQueue<Report>>);

impl ReportQueue {
    /// An empty queue.
    pub fn new() -> Self {
        Self::default()
    }

    /// A sink that adds to this queue. `applied` is the last push that the host has applied.
    pub fn sink(&self, applied: PushId) -> Sink<'_> {
        Sink { target: Target::Queue(self), as_of: Some(applied) }
    }

    /// Passes on, in order, the reports that were queued before this call.
    pub fn drain_into(&self, sink: &mut Sink<'_>) {
        for report in std::iter::from_fn(|| self.0.pop()).take(self.0.len()) {
            sink.replay(&report);
        }
    }

    #[inline(never)]
    fn keep_value<P: Property>(&self, node: NodeId, key: &P, value: &P::Value, from: Provenance) {
        self.0.push(Report::Value(node, Box::new((key.clone(), value.clone())), from));
    }

    /// Visits the node and key of each waiting change to a property. Nothing may add reports meanwhile.
    pub(crate) fn for_each_changed(&self, mut visit: impl FnMut(NodeId, &dyn AnyData)) {
        for report in std::iter::from_fn(|| self.0.pop()).take(self.0.len()) {
            if let Report::Value(node, kept, Provenance { is_echo: false, .. }) = &report {
                visit(*node, kept.key());
            }
            self.0.push(report);
        }
    }

    /// Whether no report waits.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
