//! The handle to a graph, with one file for each thing that it does.

mod reads;
mod writes;

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::{fmt, io, panic};

use crate::id::ObjectId;
use crate::mailbox::Mailbox;
use crate::numbers::PoolNumbers;
use crate::rejection::Rejections;
use crate::sync::Stock;
use crate::usage::{Capacity, GraphStats};
use crate::worker::{Meters, Worker};

/// Parents and ordered children among the objects of any pools. Clones share one graph.
///
/// A background thread owns the links, and takes every write and read from one queue. So a read
/// sees each write that was queued before it, the caller's own included. That thread sleeps while
/// the queue is empty, and ends on [`Graph::close`] or when the last clone, pool and writer is dropped.
///
/// A write takes no lock, except briefly to wake the thread, and waits only if the queue is full.
/// A read always waits for its answer.
///
/// ```
/// use mirrorset_objects::{Graph, GraphError};
///
/// let graph = Graph::new()?;
/// let mut pool = graph.pool();
/// let (ship, mast) = (pool.insert("ship"), pool.insert("mast"));
/// graph.set_parent(mast, ship)?;
/// graph.set_parent(ship, mast)?;
///
/// assert_eq!(graph.parent(mast)?, Some(ship));
/// assert_eq!(graph.take_rejections()[0].cause, GraphError::Cycle { child: ship, parent: mast });
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # What may wait
///
/// | Call | Locks | Waits |
/// |---|---|---|
/// | `Pool::contains`, `get`, `get_mut`, `iter`; a `Writer`'s write that does not fill its batch | none | never |
/// | A write; `Pool::insert`, `remove` | only to wake the graph's thread, or to sleep | while the queue is full |
/// | Sending a batch | the same; once closed, the list of rejections | also while every batch buffer is in use |
/// | A read | the same | for everything queued before it, and for a reply slot if all are in use |
/// | Dropping `Children` | none | never |
/// | `Graph::pool`; dropping a pool | the list of pool numbers | the drop is a write |
/// | `peak`, `stats` | `stats` briefly takes the locks that sleepers use | never for the queue |
/// | `close` | the thread's handle | until the queue is empty |
///
/// The queue and the buffer pools are crossbeam's `ArrayQueue`. It uses no locks, but is not lock-free in the strictest
/// sense: a thread that is preempted halfway through a push or pop holds up whoever needs that entry next, until it
/// runs again.
#[derive(Clone)]
pub struct Graph(Arc<Shared>);

struct Shared {
    mailbox: Mailbox,
    child_lists: Arc<Stock<Vec<ObjectId>>>,
    meters: Arc<Meters>,
    pool_numbers: Mutex<PoolNumbers>,
    thread: Mutex<Option<JoinHandle<Rejections>>>,
}

impl Graph {
    /// Starts an empty graph with the default [`Capacity`].
    ///
    /// # Errors
    ///
    /// If the platform cannot start a thread.
    pub fn new() -> io::Result<Self> {
        Self::with_capacity(Capacity::default())
    }

    /// Starts an empty graph, and allocates its queue, nodes and buffers.
    ///
    /// # Errors
    ///
    /// If the platform cannot start a thread.
    pub fn with_capacity(capacity: Capacity) -> io::Result<Self> {
        let (mailbox, messages) = Mailbox::open(capacity);
        let worker = Worker::new(capacity);
        let (child_lists, meters) = (Arc::clone(&worker.child_lists), Arc::clone(&worker.meters));
        let thread = thread::Builder::new().name("mirrorset-graph".into()).spawn(move || worker.run(messages))?;
        let thread = Mutex::new(Some(thread));
        Ok(Self(Arc::new(Shared { mailbox, child_lists, meters, pool_numbers: Mutex::default(), thread })))
    }

    /// The most that the graph has used of each thing, to pass to [`Graph::with_capacity`] next time.
    ///
    /// Like [`Graph::stats`], it does not wake the graph's thread and leaves out what is still queued.
    pub fn peak(&self) -> Capacity {
        let Shared { mailbox, child_lists, meters, .. } = &*self.0;
        Capacity {
            queue: mailbox.queue.peak(),
            batches: mailbox.batches.peak(),
            reads: mailbox.replies.peak(),
            objects: meters.peak_objects.load(Relaxed),
            child_lists: child_lists.peak(),
            children: meters.peak_children.load(Relaxed),
        }
    }

    /// What the graph has done so far. Call [`Graph::wait_until_applied`] first to count what is still queued.
    pub fn stats(&self) -> GraphStats {
        let Shared { mailbox, meters, .. } = &*self.0;
        let sleeps = mailbox.queue.receiver_sleeps();
        GraphStats {
            applied: meters.applied.load(Relaxed),
            rejected: meters.rejected.load(Relaxed),
            stalls: mailbox.queue.sender_sleeps().begun + mailbox.batches.borrower_sleeps().begun,
            wake_ups: sleeps.ended,
            asleep: sleeps.begun > sleeps.ended,
        }
    }

    /// Closes the graph for every clone, and waits while all that was queued is applied and answered.
    /// Returns the rejections that nobody has taken.
    ///
    /// Later writes and reads give [`GraphError::Closed`](crate::GraphError::Closed). Pools keep their objects.
    /// What a [`Writer`](crate::Writer) still holds is rejected when it is sent, and
    /// [`Graph::take_rejections`] lists it.
    pub fn close(&self) -> Rejections {
        let mut rejections = self.0.close().unwrap_or_else(|bug| panic::resume_unwind(bug));
        rejections.append(&mut self.mailbox().too_late());
        rejections
    }

    /// Whether [`Graph::close`] has been called.
    pub fn is_closed(&self) -> bool {
        self.mailbox().queue.is_closed()
    }

    #[inline]
    pub(crate) fn mailbox(&self) -> &Mailbox {
        &self.0.mailbox
    }

    pub(crate) fn pool_numbers(&self) -> MutexGuard<'_, PoolNumbers> {
        self.0.pool_numbers.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Shared {
    fn close(&self) -> thread::Result<Rejections> {
        self.mailbox.queue.close();
        // Held through the join, so that a second caller also waits for the queue to drain.
        let mut thread = self.thread.lock().unwrap_or_else(PoisonError::into_inner);
        thread.take().map_or_else(|| Ok(Rejections::default()), JoinHandle::join)
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        _ = self.close();
    }
}

impl fmt::Debug for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Graph").field("closed", &self.is_closed()).field("stats", &self.stats()).finish()
    }
}
