//! The schedule's clocks. All of them count the time that the caller passes in, so runs repeat.

use std::time::Duration;

/// A system's clock. As a parameter, it conflicts with nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Time {
    delta: Duration,
    elapsed: Duration,
    frame: u64,
    overstep: f32,
}

impl Time {
    /// The time to simulate: the frame's, the [fixed step](crate::Schedule::set_fixed_step), or, for a
    /// system that runs [every so often](crate::IntoSystem::every), that since it was last due.
    pub fn delta(self) -> Duration {
        self.delta
    }

    /// [`Time::delta`] in seconds.
    pub fn delta_secs(self) -> f32 {
        self.delta.as_secs_f32()
    }

    /// The sum of all frames so far, this one included. In a fixed stage, the sum of its steps.
    pub fn elapsed(self) -> Duration {
        self.elapsed
    }

    /// The number of this frame. The first is 1.
    pub fn frame(self) -> u64 {
        self.frame
    }

    /// The part of a step, from 0 to 1, that the latest fixed stage of this frame has left over.
    /// Interpolate between its last two states by this.
    pub fn overstep(self) -> f32 {
        self.overstep
    }

    pub(crate) fn next_frame(self, delta: Duration) -> Self {
        Self { delta, elapsed: self.elapsed.saturating_add(delta), frame: self.frame + 1, overstep: 0.0 }
    }
}

/// How a stage steps through time, for [`Schedule::set_fixed_step`](crate::Schedule::set_fixed_step).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FixedStep {
    step: Duration,
    limit: u32,
}

impl FixedStep {
    /// Steps of this length, at most 8 in a frame.
    pub const fn new(step: Duration) -> Self {
        Self { step, limit: 8 }
    }

    /// Limits the steps of one frame. Those beyond are skipped, so that a slow frame does not make
    /// the next one slower still.
    #[must_use]
    pub const fn with_limit(self, steps: u32) -> Self {
        Self { limit: steps, ..self }
    }

    pub(crate) fn advances(self) -> bool {
        !self.step.is_zero() && self.limit > 0
    }
}

/// The time of one fixed stage.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct StepClock {
    unspent: Duration,
    elapsed: Duration,
}

impl StepClock {
    /// Calls `run` for each step that falls in `frame`, and notes there what is left over.
    pub(crate) fn spend(&mut self, FixedStep { step, limit }: FixedStep, frame: &mut Time, mut run: impl FnMut(Time)) {
        let owed = self.unspent.saturating_add(frame.delta).as_nanos();
        self.unspent = Duration::from_nanos_u128(owed % step.as_nanos());
        for _ in 0..(owed / step.as_nanos()).min(limit.into()) {
            self.elapsed = self.elapsed.saturating_add(step);
            run(Time { delta: step, elapsed: self.elapsed, frame: frame.frame, overstep: 0.0 });
        }
        frame.overstep = self.unspent.div_duration_f32(step);
    }
}

/// The time of a system that runs every so often.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct IntervalClock {
    /// How far into a period the system was when last due. `None` before its first turn.
    phase: Option<Duration>,
    waited: Duration,
    /// The delta of the latest turn, until it is taken.
    turn: Option<Duration>,
}

impl IntervalClock {
    /// The system's own time, if it has a turn to take. Keeping the phase stops late turns from adding up.
    pub(crate) fn advance(&mut self, period: Duration, time: Time) -> Option<Time> {
        self.waited = self.waited.saturating_add(time.delta);
        let late =
            self.phase.map_or(Some(Duration::ZERO), |phase| phase.saturating_add(self.waited).checked_sub(period));
        if let Some(late) = late {
            self.phase = Some(Duration::from_nanos_u128(late.as_nanos().checked_rem(period.as_nanos()).unwrap_or(0)));
            self.turn = Some(std::mem::take(&mut self.waited));
        }
        self.turn.map(|delta| Time { delta, ..time })
    }

    pub(crate) fn take_turn(&mut self) {
        self.turn = None;
    }
}
