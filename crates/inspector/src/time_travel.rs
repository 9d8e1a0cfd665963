//! Recent frames, to go back and forth among.
//!
//! Each frame is a step of an [`Undo`], since a rewind to a checkpoint forgets the later ones and so could not come back.

use std::collections::VecDeque;
use std::error::Error;
use std::ops::RangeInclusive;

use mirrorset_ecs::rewind::Timeline;
use mirrorset_ecs::{Registry, World, WorldId};
use mirrorset_history::{HistoryError, Undo};
use mirrorset_schedule::{Schedule, ScheduleSnapshot};

/// The end of one frame.
struct Moment {
    schedule: ScheduleSnapshot,
    /// Whether the frame changed the world, and so made a step.
    has_step: bool,
}

impl Moment {
    fn frame(&self) -> u64 {
        self.schedule.time().frame()
    }
}

pub(crate) struct TimeTravel {
    limit: usize,
    undo: Undo,
    /// What the frames are of.
    origin: (WorldId, Timeline),
    /// Oldest first, and never empty.
    moments: VecDeque<Moment>,
    /// The one that the world is at.
    position: usize,
}

impl TimeTravel {
    pub(crate) fn new(world: &mut World, schedule: &mut Schedule, registry: &Registry, limit: usize) -> Self {
        let moments = VecDeque::from([Moment { schedule: schedule.save(), has_step: false }]);
        let undo = Undo::new(world, registry).with_limit(limit);
        Self { limit, undo, origin: (world.id(), world.timeline()), moments, position: 0 }
    }

    /// Whether the frames still lead here. They do not once the program has restored or replaced its world or schedule.
    pub(crate) fn leads_to(&self, world: &World, schedule: &Schedule) -> bool {
        let moment = &self.moments[self.position];
        self.origin == (world.id(), world.timeline())
            && moment.schedule.is_of(schedule)
            && moment.frame() == schedule.time().frame()
    }

    pub(crate) fn begin_frame(&mut self, world: &mut World) -> Result<(), HistoryError> {
        self.undo.begin(world, "Frame")
    }

    /// Forgets the frames that were gone back over.
    pub(crate) fn end_frame(&mut self, world: &mut World, schedule: &mut Schedule) -> Result<(), HistoryError> {
        let has_step = self.undo.commit(world)?;
        self.moments.truncate(self.position + 1);
        self.moments.push_back(Moment { schedule: schedule.save(), has_step });
        if self.moments.len() - 1 > self.limit {
            self.moments.pop_front();
        }
        self.position = self.moments.len() - 1;
        Ok(())
    }

    pub(crate) fn frames(&self) -> RangeInclusive<u64> {
        self.moments[0].frame()..=self.moments[self.moments.len() - 1].frame()
    }

    /// Goes to the end of a frame, or of the nearest that is held.
    pub(crate) fn go_to(
        &mut self,
        world: &mut World,
        schedule: &mut Schedule,
        frame: u64,
    ) -> Result<(), Box<dyn Error>> {
        let target = self.moments.partition_point(|moment| moment.frame() < frame).min(self.moments.len() - 1);
        while self.position > target {
            if self.moments[self.position].has_step {
                self.undo.undo(world)?.ok_or(HistoryError::CheckpointGone)?;
            }
            self.position -= 1;
        }
        while self.position < target {
            if self.moments[self.position + 1].has_step {
                self.undo.redo(world)?.ok_or(HistoryError::CheckpointGone)?;
            }
            self.position += 1;
        }
        Ok(schedule.restore(&self.moments[target].schedule)?)
    }
}
