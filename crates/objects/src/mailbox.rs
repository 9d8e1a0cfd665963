//! What travels to the graph's thread and back, and the pooled means of travel.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::children::Children;
use crate::edit::Edit;
use crate::error::GraphError;
use crate::id::{ObjectId, PoolId};
use crate::rejection::Rejections;
use crate::sync::{Closed, Loan, Queue, Receiver, Reply, Responder, Stock};
use crate::usage::Capacity;

pub(crate) const BATCH_LEN: usize = 256;

#[derive(Debug)]
pub(crate) enum Message {
    Insert(ObjectId),
    Remove(ObjectId),
    RemovePool(PoolId),
    Edit(Edit),
    Batch(Loan<Vec<Edit>>),
    Ask(Question, Responder<Result<Answer, GraphError>>),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Question {
    Sync,
    Apply(Edit),
    Parent(ObjectId),
    Children(ObjectId),
    Rejections,
}

#[derive(Debug)]
pub(crate) enum Answer {
    Done,
    Parent(Option<ObjectId>),
    Children(Children),
    Rejections(Rejections),
}

/// The sending side of a graph.
#[derive(Debug)]
pub(crate) struct Mailbox {
    pub(crate) queue: Arc<Queue<Message>>,
    pub(crate) batches: Arc<Stock<Vec<Edit>>>,
    pub(crate) replies: Arc<Stock<Reply<Result<Answer, GraphError>>>>,
    /// The batched writes that the closed queue turned away.
    too_late: Mutex<Rejections>,
}

impl Mailbox {
    pub(crate) fn open(capacity: Capacity) -> (Self, Receiver<Message>) {
        let (queue, receiver) = Queue::open(capacity.queue);
        let batches = Stock::new(capacity.batches, || Vec::with_capacity(BATCH_LEN));
        let replies = Stock::new(capacity.reads, Reply::new);
        (Self { queue, batches, replies, too_late: Mutex::default() }, receiver)
    }

    #[inline]
    pub(crate) fn send(&self, message: Message) -> Result<(), GraphError> {
        self.queue.send(message).map_err(|_| GraphError::Closed)
    }

    /// Sends the edits as one message, and leaves an empty buffer in their place.
    pub(crate) fn send_batch(&self, edits: &mut Vec<Edit>) -> Result<(), GraphError> {
        let mut batch = self.batches.lend();
        batch.clear();
        std::mem::swap(&mut *batch, edits);
        let Err(Closed(Message::Batch(batch))) = self.queue.send(Message::Batch(batch)) else { return Ok(()) };
        // A writer has accepted these, and may be too far into its drop to tell anyone.
        let mut too_late = self.too_late();
        batch.iter().for_each(|&edit| too_late.record(edit, GraphError::Closed));
        Err(GraphError::Closed)
    }

    pub(crate) fn too_late(&self) -> MutexGuard<'_, Rejections> {
        self.too_late.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn ask(&self, question: Question) -> Result<Answer, GraphError> {
        // A closed queue drops the responder, which ends the wait with no answer.
        let answer = self.replies.lend().ask(|responder| _ = self.send(Message::Ask(question, responder)));
        answer.unwrap_or(Err(GraphError::Closed))
    }
}
