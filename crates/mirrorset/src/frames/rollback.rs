use std::collections::BTreeMap;
use std::error::Error;
use std::fmt;

use mirrorset_ecs::{Registry, World};
use mirrorset_history::{Checkpoint, Checkpoints, HistoryError};
use mirrorset_schedule::{Schedule, ScheduleError, ScheduleSnapshot};

/// The last few states of a world and its schedule: [`Checkpoints`], each with a [`ScheduleSnapshot`].
///
/// ```
/// use std::time::Duration;
///
/// use mirrorset::ecs::{Registry, World};
/// use mirrorset::frames::Rollback;
/// use mirrorset::schedule::Schedule;
///
/// let (mut world, mut schedule) = (World::new(), Schedule::new());
/// let mut rollback = Rollback::new(&mut world, &Registry::new(), 8);
/// let start = rollback.save(&mut world, &mut schedule)?;
/// schedule.run(&mut world, Duration::from_secs(1))?;
/// rollback.rewind(&mut world, &mut schedule, start)?;
/// assert_eq!(schedule.time().elapsed(), Duration::ZERO);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Rollback {
    checkpoints: Checkpoints,
    snapshots: BTreeMap<Checkpoint, ScheduleSnapshot>,
}

impl Rollback {
    /// As [`Checkpoints::new`].
    pub fn new(world: &mut World, registry: &Registry, capacity: usize) -> Self {
        Self { checkpoints: Checkpoints::new(world, registry, capacity), snapshots: BTreeMap::new() }
    }

    /// Makes the present state of both a checkpoint, and forgets the oldest if there are too many.
    ///
    /// # Errors
    ///
    /// As [`Checkpoints::save`].
    pub fn save(&mut self, world: &mut World, schedule: &mut Schedule) -> Result<Checkpoint, RollbackError> {
        let snapshot = schedule.save();
        let checkpoint = self.checkpoints.save(world)?;
        self.snapshots.insert(checkpoint, snapshot);
        self.drop_forgotten();
        Ok(checkpoint)
    }

    /// Takes both back to a checkpoint. That one stays, and later ones are forgotten.
    ///
    /// # Errors
    ///
    /// As [`Checkpoints::rewind`] or [`Schedule::restore`]. Neither has then gone back.
    pub fn rewind(&mut self, world: &mut World, schedule: &mut Schedule, to: Checkpoint) -> Result<(), RollbackError> {
        let snapshot = self.snapshots.get(&to).ok_or(HistoryError::CheckpointGone)?;
        if !snapshot.is_of(schedule) {
            return Err(ScheduleError::WrongSchedule.into());
        }
        self.checkpoints.rewind(world, to)?;
        schedule.restore(snapshot)?;
        self.drop_forgotten();
        Ok(())
    }

    /// The checkpoint that was saved last before this [frame](mirrorset_schedule::Time::frame) ran, if it is held.
    pub fn before_frame(&self, frame: u64) -> Option<Checkpoint> {
        let mut latest_first = self.snapshots.iter().rev();
        latest_first.find(|(_, snapshot)| snapshot.time().frame() + 1 == frame).map(|(&checkpoint, _)| checkpoint)
    }

    fn drop_forgotten(&mut self) {
        let held = self.checkpoints.iter().next().zip(self.checkpoints.iter().next_back());
        self.snapshots
            .retain(|checkpoint, _| held.is_some_and(|(oldest, newest)| (oldest..=newest).contains(checkpoint)));
    }
}

/// Why a [`Rollback`] refused a call.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RollbackError {
    /// The world could not be saved or rewound.
    History(HistoryError),
    /// The schedule could not be restored.
    Schedule(ScheduleError),
}

impl From<HistoryError> for RollbackError {
    fn from(error: HistoryError) -> Self {
        Self::History(error)
    }
}

impl From<ScheduleError> for RollbackError {
    fn from(error: ScheduleError) -> Self {
        Self::Schedule(error)
    }
}

impl fmt::Display for RollbackError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::History(error) => error.fmt(f),
            Self::Schedule(error) => error.fmt(f),
        }
    }
}

impl Error for RollbackError {}
