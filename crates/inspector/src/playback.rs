//! Whether the program's frames run. It outlasts the pages, so that a reload does not resume a paused program.

use std::error::Error;
use std::ops::RangeInclusive;
use std::time::Duration;

use mirrorset_ecs::World;
use mirrorset_history::HistoryError;
use mirrorset_schedule::{Schedule, ScheduleError};

use crate::options::Options;
use crate::time_travel::TimeTravel;

#[derive(Default)]
pub(crate) struct Playback {
    /// The number of the frame that the world is at the end of.
    pub(crate) frame: u64,
    pub(crate) is_paused: bool,
    /// How many frames to run despite the pause.
    pub(crate) steps: u32,
    past: Option<TimeTravel>,
    /// Why frames are no longer recorded.
    pub(crate) failure: Option<HistoryError>,
}

impl Playback {
    /// Runs a frame unless it is paused, and says whether it did.
    pub(crate) fn advance(
        &mut self,
        (world, schedule): (&mut World, &mut Schedule),
        options: &Options,
        delta: Duration,
    ) -> Result<bool, ScheduleError> {
        self.past.take_if(|past| !past.leads_to(world, schedule));
        if self.is_paused && self.steps == 0 {
            return Ok(false);
        }
        self.steps = self.steps.saturating_sub(1);
        if self.past.is_none() && self.failure.is_none() && options.past_frames > 0 && !options.is_read_only {
            self.past = Some(TimeTravel::new(world, schedule, &options.registry, options.past_frames));
        }
        self.record(|past| past.begin_frame(world));
        let outcome = schedule.run(world, delta);
        self.record(|past| past.end_frame(world, schedule));
        self.frame = schedule.time().frame();
        outcome.map(|()| true)
    }

    /// The frames that can be gone to.
    pub(crate) fn reach(&self) -> Option<RangeInclusive<u64>> {
        self.past.as_ref().map(TimeTravel::frames)
    }

    /// Pauses at another frame.
    pub(crate) fn go_to(
        &mut self,
        world: &mut World,
        schedule: &mut Schedule,
        frame: u64,
    ) -> Result<(), Box<dyn Error>> {
        let past = self.past.as_mut().ok_or("no frames have been recorded")?;
        (self.is_paused, self.steps) = (true, 0);
        let outcome = past.go_to(world, schedule, frame);
        self.frame = schedule.time().frame();
        if outcome.is_err() {
            self.past = None;
        }
        outcome
    }

    /// A frame that cannot be recorded still runs.
    fn record(&mut self, record: impl FnOnce(&mut TimeTravel) -> Result<(), HistoryError>) {
        if let Some(Err(error)) = self.past.as_mut().map(record) {
            (self.past, self.failure) = (None, Some(error));
        }
    }
}
