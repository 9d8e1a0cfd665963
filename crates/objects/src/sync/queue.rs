use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use crossbeam_utils::CachePadded;

use super::primitives::{ArrayQueue, AtomicU64};
use super::signal::{Signal, Sleeps};

const CLOSED: u64 = 1 << 63;

/// The queue admits no more messages, and gives this one back.
#[derive(Debug)]
pub(crate) struct Closed<T>(pub(crate) T);

/// A bounded queue from many threads to one. What it admits is received, even if it then closes.
#[derive(Debug)]
pub(crate) struct Queue<T> {
    entries: ArrayQueue<T>,
    /// How many messages were ever admitted, and the `CLOSED` bit. They share a word so that
    /// closing fixes the count, and the receiver knows how many more to wait for.
    admitted: CachePadded<AtomicU64>,
    arrival: Signal,
    room: Signal,
    peak: AtomicUsize,
}

impl<T> Queue<T> {
    pub(crate) fn open(capacity: usize) -> (Arc<Self>, Receiver<T>) {
        let queue = Arc::new(Self {
            entries: ArrayQueue::new(capacity.max(1)),
            admitted: CachePadded::default(),
            arrival: Signal::default(),
            room: Signal::default(),
            peak: AtomicUsize::new(0),
        });
        (Arc::clone(&queue), Receiver { queue, received: 0, since_notice: 0 })
    }

    /// Queues a message, after waiting for room if need be.
    #[inline]
    pub(crate) fn send(&self, message: T) -> Result<(), Closed<T>> {
        let admit = |count| (count & CLOSED == 0).then_some(count + 1);
        if self.admitted.fetch_update(Relaxed, Relaxed, admit).is_err() {
            return Err(Closed(message));
        }
        let mut unsent = Some(message);
        self.room.wait_for(|| {
            unsent = unsent.take().and_then(|message| self.entries.push(message).err());
            unsent.is_none().then_some(())
        });
        self.arrival.notify();
        Ok(())
    }

    pub(crate) fn close(&self) {
        self.admitted.fetch_or(CLOSED, Relaxed);
        self.arrival.notify();
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.admitted.load(Relaxed) & CLOSED != 0
    }

    /// The most messages that were admitted and not yet received, those waiting for room included.
    pub(crate) fn peak(&self) -> usize {
        self.peak.load(Relaxed)
    }

    pub(crate) fn receiver_sleeps(&self) -> Sleeps {
        self.arrival.sleeps()
    }

    pub(crate) fn sender_sleeps(&self) -> Sleeps {
        self.room.sleeps()
    }
}

/// Gives a queue's messages in order, sleeping while there is none, until it is closed and empty.
#[derive(Debug)]
pub(crate) struct Receiver<T> {
    queue: Arc<Queue<T>>,
    received: u64,
    since_notice: usize,
}

impl<T> Iterator for Receiver<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        let queue = &*self.queue;
        let message = queue.arrival.wait_for(|| match queue.entries.pop() {
            None if queue.admitted.load(Relaxed) != self.received | CLOSED => None,
            message_or_end => Some(message_or_end),
        })?;

        let backlog = ((queue.admitted.load(Relaxed) & !CLOSED) - self.received) as usize;
        if backlog > queue.peak() {
            queue.peak.store(backlog, Relaxed);
        }
        self.received += 1;

        // A sender sleeps only behind a full queue, so a notice every half queue always reaches it,
        // and it wakes to room for more than one message.
        self.since_notice += 1;
        if self.since_notice >= queue.entries.capacity() / 2 {
            self.since_notice = 0;
            queue.room.notify();
        }
        Some(message)
    }
}

/// However the receiver ends, no sender is left waiting for room and no message is left undropped.
impl<T> Drop for Receiver<T> {
    fn drop(&mut self) {
        self.queue.close();
        self.for_each(drop);
    }
}
