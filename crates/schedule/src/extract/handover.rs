//! Three buffers change places: one is being filled, one waits, and one is being drawn.

use std::sync::PoisonError;
use std::{fmt, mem, thread};

use crate::sync::{Arc, Condvar, Mutex, MutexGuard};

/// What happens when a frame is ready and the one before it has not been taken yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pacing {
    /// The sender waits. Every frame is drawn. Do not send from a thread of a rayon pool that the
    /// renderer uses too: in a schedule, send from an exclusive system.
    BackPressure,
    /// The new frame takes the old one's place. The sender never waits, so each frame must be whole
    /// in itself, and not a list of changes.
    LatestWins,
}

/// The other side has gone.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Disconnected {
    /// It finished, or was dropped.
    #[error("the other side of the pipeline has shut down")]
    Closed,
    /// It panicked. The message is known only for the render thread of a `Pipeline`.
    #[error("the other side of the pipeline panicked{}", .0.as_ref().map(|text| format!(": {text}")).unwrap_or_default())]
    Panicked(Option<String>),
}

struct Slot<F> {
    frame: F,
    is_fresh: bool,
    /// Why the side that went first did.
    ended: Option<Disconnected>,
}

struct Shared<F> {
    slot: Mutex<Slot<F>>,
    /// At most one side waits at a time: the sender on a fresh frame, the receiver on a stale one.
    changed: Condvar,
}

impl<F> Shared<F> {
    // No user code runs under the lock, so a poisoned one still guards a sound slot.
    fn lock(&self) -> MutexGuard<'_, Slot<F>> {
        self.slot.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wait_while(&self, blocked: impl Fn(&Slot<F>) -> bool) -> MutexGuard<'_, Slot<F>> {
        let mut slot = self.lock();
        while slot.ended.is_none() && blocked(&slot) {
            slot = self.changed.wait(slot).unwrap_or_else(PoisonError::into_inner);
        }
        slot
    }

    /// Swaps a fresh frame for `spent`, and says whether there was one.
    fn take(&self, mut slot: MutexGuard<'_, Slot<F>>, spent: &mut F) -> Result<bool, Disconnected> {
        if !mem::take(&mut slot.is_fresh) {
            return slot.ended.clone().map_or(Ok(false), Err);
        }
        mem::swap(&mut slot.frame, spent);
        drop(slot);
        self.changed.notify_one();
        Ok(true)
    }

    fn end(&self, reason: Disconnected) {
        self.lock().ended.get_or_insert(reason);
        self.changed.notify_one();
    }

    fn end_on_drop(&self) {
        self.end(if thread::panicking() { Disconnected::Panicked(None) } else { Disconnected::Closed });
    }
}

/// The two ends of a hand-over of frames, for threads that you run yourself. It makes three
/// frames, and never allocates again. Dropping either end wakes the other.
pub fn frame_channel<F: Default>(pacing: Pacing) -> (FrameSender<F>, FrameReceiver<F>) {
    let slot = Mutex::new(Slot { frame: F::default(), is_fresh: false, ended: None });
    let (filling, drawing) = (F::default(), F::default());
    let shared = Arc::new(Shared { slot, changed: Condvar::new() });
    let sender = FrameSender { shared: Arc::clone(&shared), frame: filling, pacing, skipped: 0 };
    (sender, FrameReceiver { shared, frame: drawing })
}

/// The updating end of a [`frame_channel`].
pub struct FrameSender<F> {
    shared: Arc<Shared<F>>,
    frame: F,
    pacing: Pacing,
    skipped: u64,
}

impl<F> FrameSender<F> {
    /// Lets `fill` write a frame, and hands it over. The buffer still holds some earlier frame, so
    /// that its memory can be reused: clear it first. If `fill` panics, nothing is handed over.
    ///
    /// # Errors
    ///
    /// If the receiver has gone, before the call or while it waits.
    pub fn send(&mut self, fill: impl FnOnce(&mut F)) -> Result<(), Disconnected> {
        fill(&mut self.frame);
        let mut slot = self.shared.wait_while(|slot| slot.is_fresh && self.pacing == Pacing::BackPressure);
        if let Some(reason) = &slot.ended {
            return Err(reason.clone());
        }
        mem::swap(&mut slot.frame, &mut self.frame);
        self.skipped += u64::from(mem::replace(&mut slot.is_fresh, true));
        drop(slot);
        self.shared.changed.notify_one();
        Ok(())
    }

    /// How many frames gave way to a later one, under [`Pacing::LatestWins`].
    pub fn skipped(&self) -> u64 {
        self.skipped
    }
}

/// The rendering end of a [`frame_channel`].
pub struct FrameReceiver<F> {
    shared: Arc<Shared<F>>,
    frame: F,
}

impl<F> FrameReceiver<F> {
    /// Sleeps until there is a new frame, and lends it until the next call.
    ///
    /// # Errors
    ///
    /// If the sender has gone, and its last frame has been received.
    pub fn recv(&mut self) -> Result<&mut F, Disconnected> {
        self.shared.take(self.shared.wait_while(|slot| !slot.is_fresh), &mut self.frame)?;
        Ok(&mut self.frame)
    }

    /// The new frame if there is one, without waiting for it.
    ///
    /// # Errors
    ///
    /// As [`FrameReceiver::recv`].
    pub fn try_recv(&mut self) -> Result<Option<&mut F>, Disconnected> {
        let taken = self.shared.take(self.shared.lock(), &mut self.frame)?;
        Ok(taken.then_some(&mut self.frame))
    }

    /// The frame that was received last, to draw it again. Before the first, the default frame.
    pub fn current(&self) -> &F {
        &self.frame
    }

    /// Goes, with a better reason than dropping can give.
    pub(crate) fn close(self, reason: Disconnected) {
        self.shared.end(reason);
    }
}

impl<F> Drop for FrameSender<F> {
    fn drop(&mut self) {
        self.shared.end_on_drop();
    }
}

impl<F> Drop for FrameReceiver<F> {
    fn drop(&mut self) {
        self.shared.end_on_drop();
    }
}

impl<F> fmt::Debug for FrameSender<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FrameSender")
            .field("pacing", &self.pacing)
            .field("skipped", &self.skipped)
            .finish_non_exhaustive()
    }
}

impl<F> fmt::Debug for FrameReceiver<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FrameReceiver").finish_non_exhaustive()
    }
}
