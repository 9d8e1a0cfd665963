use std::iter::repeat_with;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::primitives::ArrayQueue;
use super::signal::{Signal, Sleeps};

/// Buffers that any thread may borrow, and that come back by themselves.
#[derive(Debug)]
pub(crate) struct Stock<T> {
    shelf: ArrayQueue<T>,
    restocked: Signal,
    lent: AtomicUsize,
    peak: AtomicUsize,
}

impl<T> Stock<T> {
    /// A stock of `count` items, and at least one.
    pub(crate) fn new(count: usize, make: impl FnMut() -> T) -> Arc<Self> {
        let shelf = ArrayQueue::new(count.max(1));
        for item in repeat_with(make).take(shelf.capacity()) {
            drop(shelf.push(item));
        }
        Arc::new(Self { shelf, restocked: Signal::default(), lent: AtomicUsize::new(0), peak: AtomicUsize::new(0) })
    }

    /// Lends an item, after waiting for one to come back if need be.
    pub(crate) fn lend(self: &Arc<Self>) -> Loan<T> {
        self.loan(self.restocked.wait_for(|| self.shelf.pop()))
    }

    /// Lends an item without waiting, for loans that may be held for any time.
    pub(crate) fn lend_or_make(self: &Arc<Self>, make: impl FnOnce() -> T) -> Loan<T> {
        self.loan(self.shelf.pop().unwrap_or_else(make))
    }

    fn loan(self: &Arc<Self>, item: T) -> Loan<T> {
        self.peak.fetch_max(self.lent.fetch_add(1, Relaxed) + 1, Relaxed);
        Loan { item: Some(item), stock: Arc::clone(self) }
    }

    /// The most items that were out at once.
    pub(crate) fn peak(&self) -> usize {
        self.peak.load(Relaxed)
    }

    pub(crate) fn borrower_sleeps(&self) -> Sleeps {
        self.restocked.sleeps()
    }
}

/// One item of a [`Stock`], to which it returns when dropped.
#[derive(Debug)]
pub(crate) struct Loan<T> {
    /// `None` only during the drop.
    item: Option<T>,
    stock: Arc<Stock<T>>,
}

impl<T> Deref for Loan<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.item.as_ref().expect("a loan holds its item")
    }
}

impl<T> DerefMut for Loan<T> {
    fn deref_mut(&mut self) -> &mut T {
        self.item.as_mut().expect("a loan holds its item")
    }
}

impl<T> Drop for Loan<T> {
    fn drop(&mut self) {
        self.stock.lent.fetch_sub(1, Relaxed);
        // Only an item that was made beyond the stock can find the shelf full.
        if self.item.take().is_some_and(|item| self.stock.shelf.push(item).is_ok()) {
            self.stock.restocked.notify();
        }
    }
}
