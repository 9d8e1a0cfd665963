use std::sync::Arc;

use super::primitives::ArrayQueue;
use super::signal::Signal;

#[derive(Debug)]
struct Slot<T> {
    /// Holds `None` if the responder was dropped unused.
    answer: ArrayQueue<Option<T>>,
    filled: Signal,
}

/// Where one thread waits for another's answer. It is reused, so asking allocates nothing.
#[derive(Debug)]
pub(crate) struct Reply<T>(Arc<Slot<T>>);

impl<T> Reply<T> {
    pub(crate) fn new() -> Self {
        Self(Arc::new(Slot { answer: ArrayQueue::new(1), filled: Signal::default() }))
    }

    /// Hands out a responder, and waits until it answers or is dropped.
    pub(crate) fn ask(&mut self, send: impl FnOnce(Responder<T>)) -> Option<T> {
        send(Responder { slot: Arc::clone(&self.0), answer: None });
        self.0.filled.wait_for(|| self.0.answer.pop())
    }
}

/// The duty to answer one question. Dropping it releases the asker too.
#[derive(Debug)]
pub(crate) struct Responder<T> {
    slot: Arc<Slot<T>>,
    answer: Option<T>,
}

impl<T> Responder<T> {
    pub(crate) fn answer(mut self, answer: T) {
        self.answer = Some(answer);
    }
}

impl<T> Drop for Responder<T> {
    fn drop(&mut self) {
        let pushed = self.slot.answer.push(self.answer.take());
        debug_assert!(pushed.is_ok(), "an answer is taken before the next question is asked");
        self.slot.filled.notify();
    }
}
