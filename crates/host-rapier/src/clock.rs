use std::time::Duration;

/// Turns frames of any length into steps of one length. It counts whole nanoseconds, so the number of
/// steps does not depend on how time was cut into frames.
#[derive(Debug)]
pub(crate) struct Clock {
    pub(crate) step: Duration,
    pub(crate) max_steps: u32,
    unspent: Duration,
}

impl Clock {
    pub(crate) fn new(step: Duration, max_steps: u32) -> Self {
        Self { step, max_steps, unspent: Duration::ZERO }
    }

    /// How many steps are due. Those beyond the limit are dropped, or a slow frame would make the next slower.
    pub(crate) fn advance(&mut self, elapsed: Duration) -> u32 {
        let (available, step) = (self.unspent.as_nanos() + elapsed.as_nanos(), self.step.as_nanos());
        self.unspent = Duration::from_nanos((available % step) as u64);
        (available / step).min(self.max_steps.into()) as u32
    }

    pub(crate) fn overstep(&self) -> f32 {
        self.unspent.div_duration_f32(self.step)
    }
}
