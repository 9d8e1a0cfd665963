use std::sync::PoisonError;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};

use super::primitives::{AtomicBool, Backoff, Condvar, Mutex, fence};

/// How often threads have slept on a [`Signal`].
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sleeps {
    pub(crate) begun: u64,
    pub(crate) ended: u64,
}

/// Lets threads sleep until some condition holds, with no lock on either side while none sleeps.
///
/// A waiter raises `wanted` and then polls; a notifier changes the condition and then reads
/// `wanted`. Each has a fence between its two steps, so at least one sees what the other wrote.
#[derive(Debug, Default)]
pub(crate) struct Signal {
    wanted: AtomicBool,
    /// Held from a waiter's last poll until it sleeps, so that no notice can fall between the two.
    sleeps: Mutex<Sleeps>,
    bell: Condvar,
}

impl Signal {
    /// Polls until there is a result: busily for a moment, and then once for each notice.
    #[inline]
    pub(crate) fn wait_for<T>(&self, mut poll: impl FnMut() -> Option<T>) -> T {
        let backoff = Backoff::new();
        loop {
            match poll() {
                Some(result) => return result,
                None if backoff.is_completed() => return self.sleep_for(poll),
                None => backoff.snooze(),
            }
        }
    }

    #[cold]
    fn sleep_for<T>(&self, mut poll: impl FnMut() -> Option<T>) -> T {
        let mut sleeps = self.sleeps.lock().unwrap_or_else(PoisonError::into_inner);
        loop {
            self.wanted.swap(true, Relaxed);
            fence(SeqCst);
            if let Some(result) = poll() {
                return result;
            }
            sleeps.begun += 1;
            sleeps = self.bell.wait(sleeps).unwrap_or_else(PoisonError::into_inner);
            sleeps.ended += 1;
        }
    }

    /// Makes every waiter poll again. Call it after changing the condition.
    #[inline]
    pub(crate) fn notify(&self) {
        fence(SeqCst);
        // Lowering the flag spares later notifiers the lock while the sleeper is still waking.
        if self.wanted.load(Relaxed) && self.wanted.swap(false, Relaxed) {
            drop(self.sleeps.lock());
            self.bell.notify_all();
        }
    }

    pub(crate) fn sleeps(&self) -> Sleeps {
        *self.sleeps.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
