//! Recent states of a world, for rollback.

use std::collections::VecDeque;
use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};

use mirrorset_ecs::rewind::{Report, Trail};
use mirrorset_ecs::{Registry, World};

use crate::error::HistoryError;
use crate::kind::Writes;
use crate::recorder::{Former, Recorder};

/// Names one state in a [`Checkpoints`]. Later ones compare greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Checkpoint(u64);

impl Checkpoint {
    fn new() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// The last few states of a world. Saving one and rewinding to one cost what changed in between.
///
/// A rewind puts back all that a [`Snapshot`](crate::Snapshot) would, so a replay gets the same ids
/// and the same iteration order. A view that pushes after the replay sees only the net outcome.
///
/// The first write to a value after each checkpoint clones it. Two small costs do not follow the changes: a comparison
/// of ids for each row of a grouped component whose entity is outside the group, and a copy of the ids that are set
/// aside for command buffers or for undo.
///
/// ```
/// use mirrorset_ecs::{Registry, World};
/// use mirrorset_history::{Checkpoints, RegisterHistory};
///
/// let mut registry = Registry::new();
/// registry.keep::<u32>("fuel")?;
/// let mut world = World::new();
/// let mut checkpoints = Checkpoints::new(&mut world, &registry, 8);
///
/// let start = checkpoints.save(&mut world)?;
/// let predicted = world.spawn((5_u32,));
/// checkpoints.rewind(&mut world, start)?;
/// assert_eq!(world.spawn((4_u32,)), predicted);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Checkpoints {
    recorder: Recorder,
    trail: Trail,
    /// One for each leg of the trail.
    legs: VecDeque<Former>,
    /// Each checkpoint, oldest first, with the number of the leg that starts at it.
    saved: VecDeque<(Checkpoint, usize)>,
    /// The number of the first of `legs`.
    first_leg: usize,
    capacity: usize,
    /// Set during a change, so that after a panic of user code the checkpoints start afresh.
    torn: bool,
}

impl Checkpoints {
    /// Starts following a world, to hold its last `capacity` checkpoints (at least one). Costs the
    /// size of the world, once. Types that are registered later are unknown to it.
    pub fn new(world: &mut World, registry: &Registry, capacity: usize) -> Self {
        let recorder = Recorder::new(world, registry);
        let trail = Trail::new(world, recorder.schema.kept_sources());
        let (legs, saved) = Default::default();
        Self { recorder, trail, legs, saved, first_leg: 0, capacity: capacity.max(1), torn: false }
    }

    /// Makes the present state a checkpoint, and forgets the oldest if there are too many.
    ///
    /// # Errors
    ///
    /// [`HistoryError::Unregistered`], or [`HistoryError::World`] for another world.
    pub fn save(&mut self, world: &mut World) -> Result<Checkpoint, HistoryError> {
        self.prepare(world)?;
        self.torn = true;
        let reports = self.end_leg(world);
        self.trail.mark(world, reports)?;
        let checkpoint = Checkpoint::new();
        if self.saved.len() == self.capacity {
            self.saved.pop_front();
        }
        self.saved.push_back((checkpoint, self.first_leg + self.legs.len()));
        while self.first_leg < self.saved[0].1 {
            self.first_leg += 1;
            self.trail.forget_oldest();
            self.legs.pop_front();
        }
        self.torn = false;
        Ok(checkpoint)
    }

    /// Takes the world back to a checkpoint. That one stays, and later ones are forgotten, as are the
    /// world's undo steps.
    ///
    /// # Errors
    ///
    /// [`HistoryError::CheckpointGone`], [`HistoryError::Rewind`] while a command buffer or a world
    /// handle has reserved an id, or as [`Checkpoints::save`]. If another thread reserves one during
    /// the call, the world may be left at a later checkpoint.
    pub fn rewind(&mut self, world: &mut World, to: Checkpoint) -> Result<(), HistoryError> {
        self.prepare(world)?;
        let position = self.saved.binary_search_by_key(&to, |&(checkpoint, _)| checkpoint);
        let (_, leg) = self.saved[position.map_err(|_| HistoryError::CheckpointGone)?];
        let earlier = self.first_leg + self.legs.len() - leg;
        self.torn = true;
        let reports = self.end_leg(world);
        let outcome = self.trail.rewind(world, reports, earlier, |world| {
            self.legs.pop_back().expect("the trail has as many legs").put_back(world);
        });
        self.recorder.skip(world);
        self.saved.truncate(self.saved.partition_point(|&(_, leg)| leg <= self.first_leg + self.legs.len()));
        self.torn = false;
        Ok(outcome?)
    }

    /// The checkpoints, oldest first, as of the last save or rewind.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Checkpoint> + ExactSizeIterator {
        self.saved.iter().map(|&(checkpoint, _)| checkpoint)
    }

    fn end_leg(&mut self, world: &World) -> Vec<Report> {
        self.legs.push_back_mut(self.recorder.take(world, Writes::All)).reports()
    }

    fn prepare(&mut self, world: &mut World) -> Result<(), HistoryError> {
        self.recorder.check(world)?;
        if self.torn || !self.trail.follows(world) {
            self.saved.clear();
            self.legs.clear();
            self.recorder.restart(world);
            self.trail = Trail::new(world, self.recorder.schema.kept_sources());
            self.torn = false;
        }
        Ok(())
    }
}

impl fmt::Debug for Checkpoints {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
