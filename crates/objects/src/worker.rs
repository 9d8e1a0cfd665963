//! The graph's thread. It runs no user code.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use crate::children::Children;
use crate::edit::Edit;
use crate::error::GraphError;
use crate::id::ObjectId;
use crate::mailbox::{Answer, Message, Question};
use crate::nodes::Nodes;
use crate::rejection::Rejections;
use crate::sync::{Receiver, Stock};
use crate::usage::Capacity;

/// What the worker measures, for other threads to read without waking it.
#[derive(Debug, Default)]
pub(crate) struct Meters {
    pub(crate) applied: AtomicU64,
    pub(crate) rejected: AtomicU64,
    pub(crate) peak_objects: AtomicUsize,
    pub(crate) peak_children: AtomicUsize,
}

#[derive(Debug)]
pub(crate) struct Worker {
    nodes: Nodes,
    rejections: Rejections,
    pub(crate) child_lists: Arc<Stock<Vec<ObjectId>>>,
    pub(crate) meters: Arc<Meters>,
}

impl Worker {
    pub(crate) fn new(capacity: Capacity) -> Self {
        Self {
            nodes: Nodes::with_capacity(capacity.objects),
            rejections: Rejections::default(),
            child_lists: Stock::new(capacity.child_lists, || Vec::with_capacity(capacity.children)),
            meters: Arc::default(),
        }
    }

    /// Serves until the queue is closed and empty. Returns the rejections that nobody took.
    pub(crate) fn run(mut self, messages: Receiver<Message>) -> Rejections {
        for message in messages {
            match message {
                Message::Insert(object) => {
                    self.nodes.insert(object);
                    self.meters.peak_objects.store(self.nodes.peak(), Relaxed);
                }
                Message::Remove(object) => self.nodes.remove(object),
                Message::RemovePool(pool) => self.nodes.remove_pool(pool),
                Message::Edit(edit) => self.apply_queued(&[edit]),
                Message::Batch(edits) => self.apply_queued(&edits),
                Message::Ask(question, responder) => responder.answer(self.answer(question)),
            }
        }
        self.rejections
    }

    fn apply_queued(&mut self, edits: &[Edit]) {
        let mut rejected = 0;
        self.nodes.apply_all(edits, |edit, cause| {
            self.rejections.record(edit, cause);
            rejected += 1;
        });
        add(&self.meters.applied, edits.len() as u64 - rejected);
        add(&self.meters.rejected, rejected);
    }

    fn answer(&mut self, question: Question) -> Result<Answer, GraphError> {
        match question {
            Question::Sync => Ok(Answer::Done),
            Question::Apply(edit) => {
                let outcome = self.nodes.apply(edit);
                add(if outcome.is_ok() { &self.meters.applied } else { &self.meters.rejected }, 1);
                outcome.map(|()| Answer::Done)
            }
            Question::Parent(child) => self.nodes.parent(child).map(Answer::Parent),
            Question::Children(parent) => self.list_children(parent).map(Answer::Children),
            Question::Rejections => Ok(Answer::Rejections(std::mem::take(&mut self.rejections))),
        }
    }

    fn list_children(&self, parent: ObjectId) -> Result<Children, GraphError> {
        let children = self.nodes.children(parent)?;
        let mut list = self.child_lists.lend_or_make(Vec::new);
        list.clear();
        list.extend(children);
        self.meters.peak_children.fetch_max(list.len(), Relaxed);
        Ok(Children(list))
    }
}

/// A meter has one writer, so it needs no atomic addition.
fn add(meter: &AtomicU64, amount: u64) {
    meter.store(meter.load(Relaxed) + amount, Relaxed);
}
