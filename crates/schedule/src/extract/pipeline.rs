use std::thread::{self, JoinHandle};
use std::{fmt, io};

use super::{Disconnected, FrameReceiver, FrameSender, Pacing, frame_channel};
use crate::panic::catch;

/// A render thread, and the way to hand it frames of type `F`. The thread ends with an `R`.
///
/// Dropping a pipeline tells the renderer, and waits for it to return.
///
/// ```
/// use mirrorset_ecs::World;
/// use mirrorset_schedule::{Pacing, Pipeline};
///
/// let mut pipeline = Pipeline::<Vec<u32>, _>::spawn(Pacing::BackPressure, |frames| {
///     let mut drawn = 0;
///     while let Ok(frame) = frames.recv() {
///         drawn += frame.len();
///     }
///     drawn
/// })?;
///
/// let mut world = World::new();
/// for number in 0..3_u32 {
///     world.spawn((number,));
///     pipeline.extract(|frame| {
///         frame.clear();
///         frame.extend(world.query::<&u32>());
///     })?;
/// }
/// assert_eq!(pipeline.close()?, 1 + 2 + 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Pipeline<F, R = ()> {
    // Fields drop in order, and the renderer must hear of the end before it is awaited.
    sender: FrameSender<F>,
    renderer: JoinOnDrop<Result<R, Disconnected>>,
}

impl<F: Default + Send + 'static, R: Send + 'static> Pipeline<F, R> {
    /// Starts a thread that runs `render`, which should return once its receiver gives an error.
    /// What it draws with is made on that thread, and need not be `Send`.
    ///
    /// # Errors
    ///
    /// If the thread cannot be started.
    pub fn spawn(pacing: Pacing, render: impl FnOnce(&mut FrameReceiver<F>) -> R + Send + 'static) -> io::Result<Self> {
        let (sender, mut receiver) = frame_channel(pacing);
        let thread = thread::Builder::new().name("render".into()).spawn(move || {
            let outcome = catch(|| render(&mut receiver)).map_err(|message| Disconnected::Panicked(Some(message)));
            receiver.close(outcome.as_ref().err().cloned().unwrap_or(Disconnected::Closed));
            outcome
        })?;
        Ok(Self { sender, renderer: JoinOnDrop(Some(thread)) })
    }
}

impl<F, R> Pipeline<F, R> {
    /// As [`FrameSender::send`].
    ///
    /// # Errors
    ///
    /// If the renderer has returned or panicked.
    pub fn extract(&mut self, fill: impl FnOnce(&mut F)) -> Result<(), Disconnected> {
        let _span = tracing::info_span!("extract").entered();
        self.sender.send(fill)
    }

    /// As [`FrameSender::skipped`].
    pub fn skipped(&self) -> u64 {
        self.sender.skipped()
    }

    /// Lets the renderer draw the last frame, and waits for what it returns.
    ///
    /// # Errors
    ///
    /// [`Disconnected::Panicked`] if it panicked.
    pub fn close(self) -> Result<R, Disconnected> {
        let Self { sender, mut renderer } = self;
        drop(sender);
        renderer.join().unwrap_or(Err(Disconnected::Panicked(None)))
    }
}

impl<F, R> fmt::Debug for Pipeline<F, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pipeline").field("sender", &self.sender).finish_non_exhaustive()
    }
}

struct JoinOnDrop<T>(Option<JoinHandle<T>>);

impl<T> JoinOnDrop<T> {
    /// `None` if the thread panicked, or has been joined.
    fn join(&mut self) -> Option<T> {
        self.0.take()?.join().ok()
    }
}

impl<T> Drop for JoinOnDrop<T> {
    fn drop(&mut self) {
        self.join();
    }
}
