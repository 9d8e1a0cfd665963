use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, Weak};
use std::time::Duration;

use crossbeam_queue::SegQueue;
use mirrorset_ecs::{World, WorldId};

use crate::error::ScheduleError;
use crate::report::{Failure, SystemStats};
use crate::run::{Entry, Executor, Plan};
use crate::stage::Stage;
use crate::system::{IntoSystem, Label, SystemFn, find_by_name};
use crate::time::{FixedStep, StepClock, Time};

type Edit = Box<dyn FnOnce(&mut Schedule) -> Result<(), ScheduleError> + Send>;

/// Systems, and the order in which they run on one world.
///
/// Systems that do not conflict run side by side, and the world ends up just as if they had run
/// one by one in that [order](Schedule::order), ids included. Their commands are applied in that
/// order too: at the end of the stage, before an exclusive system, and before a system that is
/// ordered [after](IntoSystem::after) theirs.
///
/// Exclusive systems need not be `Send`, so neither is a schedule.
///
/// A call that points at a system searches all their names. The first frame after an addition, a removal
/// or a replacement plans the run anew, at the cost of the square of the number of systems.
///
/// ```
/// use std::time::Duration;
///
/// use mirrorset_ecs::World;
/// use mirrorset_schedule::{IntoSystem, ResourceMut, Schedule};
///
/// fn earn(mut gold: ResourceMut<u32>) {
///     *gold += 10;
/// }
///
/// fn tax(mut gold: ResourceMut<u32>) {
///     *gold /= 2;
/// }
///
/// let mut world = World::new();
/// world.insert_resource(0_u32);
/// let mut schedule = Schedule::new();
/// schedule.add(tax.after(earn))?.add(earn)?;
/// schedule.run(&mut world, Duration::ZERO)?;
/// assert_eq!(world.resource(), Some(&5_u32));
/// # Ok::<(), mirrorset_schedule::ScheduleError>(())
/// ```
#[derive(Default)]
pub struct Schedule {
    entries: Vec<Entry>,
    added: u64,
    plan: Option<Plan>,
    executor: Executor,
    step_clocks: BTreeMap<Stage, StepClock>,
    time: Time,
    world: Option<WorldId>,
    edits: Arc<SegQueue<Edit>>,
}

impl Schedule {
    /// An empty schedule that runs systems in [parallel](Executor::parallel).
    pub fn new() -> Self {
        Self::default()
    }

    /// Chooses the threads for the frames to come.
    pub fn set_executor(&mut self, executor: Executor) -> &mut Self {
        self.executor = executor;
        self
    }

    /// Adds a system. Those that it is ordered against may be added later.
    ///
    /// # Errors
    ///
    /// [`ScheduleError::DuplicateName`], [`ScheduleError::ConflictingParams`] or
    /// [`ScheduleError::WritingCondition`].
    pub fn add<M>(&mut self, system: impl IntoSystem<M>) -> Result<&mut Self, ScheduleError> {
        let entry = Entry::new(system.into_system(), self.added)?;
        if self.entries.iter().any(|other| other.name() == entry.name()) {
            return Err(ScheduleError::DuplicateName(entry.record.name));
        }
        self.plan = None;
        self.added += 1;
        self.entries.push(entry);
        Ok(self)
    }

    /// Removes a system, with its state, readers, statistics and untaken failures.
    ///
    /// # Errors
    ///
    /// If the label does not fit one system, or [`ScheduleError::StillNeeded`].
    pub fn remove<M>(&mut self, system: impl Label<M>) -> Result<(), ScheduleError> {
        let position = self.position(system)?;
        let names_it = |name: &String| self.position(name) == Ok(position);
        let depends = |&(other, entry): &(usize, &Entry)| {
            other != position && entry.placement.before.iter().chain(&entry.placement.after).any(names_it)
        };
        if let Some((_, dependent)) = self.entries.iter().enumerate().find(depends) {
            let system = self.entries[position].name().to_owned();
            return Err(ScheduleError::StillNeeded { system, dependent: dependent.name().to_owned() });
        }
        self.plan = None;
        self.entries.remove(position);
        Ok(())
    }

    /// Gives a system another function. It keeps its name, place, conditions and statistics. If the
    /// new function has the same parameters, it keeps its local state and readers too.
    ///
    /// # Errors
    ///
    /// If the label does not fit one system, or [`ScheduleError::ConflictingParams`].
    pub fn replace<L, M>(&mut self, system: impl Label<L>, function: impl SystemFn<M>) -> Result<(), ScheduleError> {
        let position = self.position(system)?;
        self.plan = None;
        self.entries[position].replace_body(function.into_body())
    }

    /// Pauses or resumes a system. While paused it keeps its place, and its readers miss nothing.
    ///
    /// # Errors
    ///
    /// If the label does not fit one system.
    pub fn set_enabled<M>(&mut self, system: impl Label<M>, enabled: bool) -> Result<(), ScheduleError> {
        let position = self.position(system)?;
        self.entries[position].gate.enabled = enabled;
        Ok(())
    }

    /// Makes a stage run once for each whole step in the time that has passed: in some frames
    /// several times, in others not at all. A second call changes the step, and keeps the time.
    ///
    /// # Errors
    ///
    /// [`ScheduleError::ZeroStep`].
    pub fn set_fixed_step(&mut self, stage: Stage, step: FixedStep) -> Result<&mut Self, ScheduleError> {
        if !step.advances() {
            return Err(ScheduleError::ZeroStep(stage));
        }
        self.step_clocks.entry(stage).or_insert_with(|| StepClock::new(step)).setting = step;
        Ok(self)
    }

    /// A handle through which a running system, or another thread, can change this schedule.
    pub fn handle(&self) -> ScheduleHandle {
        ScheduleHandle(Arc::downgrade(&self.edits))
    }

    /// The names of the systems, in the order in which they appear to run.
    ///
    /// # Errors
    ///
    /// If there is no such order: [`ScheduleError::MissingDependency`], [`ScheduleError::Cycle`],
    /// [`ScheduleError::AgainstStages`] or [`ScheduleError::AmbiguousName`].
    pub fn order(&mut self) -> Result<impl Iterator<Item = &str>, ScheduleError> {
        self.plan = Some(self.take_plan()?);
        Ok(self.entries.iter().map(Entry::name))
    }

    /// Runs one frame, `delta` after the last. A system that fails or panics does not stop the
    /// others: it is logged through `tracing`, and noted in [`Schedule::failures`].
    ///
    /// # Errors
    ///
    /// As [`Schedule::order`]; [`ScheduleError::WrongWorld`]; or the error of a queued
    /// [edit](ScheduleHandle::queue), which is then spent. No system has run, and no time has passed.
    pub fn run(&mut self, world: &mut World, delta: Duration) -> Result<(), ScheduleError> {
        if *self.world.get_or_insert(world.id()) != world.id() {
            return Err(ScheduleError::WrongWorld);
        }
        // Edits that arrive meanwhile wait, so that they cannot hold the frame up for ever.
        for _ in 0..self.edits.len() {
            self.edits.pop().map_or(Ok(()), |edit| edit(self))?;
        }
        let plan = self.take_plan()?;
        self.entries.iter_mut().for_each(|entry| entry.init(world));
        self.time = self.time.next_frame(delta);
        let _span = tracing::info_span!("frame", number = self.time.frame()).entered();
        for stage in &plan.stages {
            let mut run = |time| stage.run(&mut self.entries, &self.executor, world, time);
            match self.step_clocks.get_mut(&stage.stage) {
                Some(clock) => clock.spend(&mut self.time, run),
                None => run(self.time),
            }
        }
        self.plan = Some(plan);
        Ok(())
    }

    /// The time of the latest frame.
    pub fn time(&self) -> Time {
        self.time
    }

    /// Each system's name, counts and timings.
    pub fn stats(&self) -> impl Iterator<Item = (&str, SystemStats)> {
        self.entries.iter().map(|entry| (entry.name(), entry.record.stats))
    }

    /// One system's counts and timings.
    ///
    /// # Errors
    ///
    /// If the label does not fit one system.
    pub fn stats_of<M>(&self, system: impl Label<M>) -> Result<SystemStats, ScheduleError> {
        Ok(self.entries[self.position(system)?].record.stats)
    }

    /// One report for each system that has failed, however often.
    pub fn failures(&self) -> impl Iterator<Item = &Failure> {
        self.entries.iter().filter_map(|entry| entry.record.failure.as_ref())
    }

    /// Takes the [failures](Schedule::failures), so that the next ones start new reports.
    pub fn take_failures(&mut self) -> Vec<Failure> {
        self.entries.iter_mut().filter_map(|entry| entry.record.failure.take()).collect()
    }

    fn take_plan(&mut self) -> Result<Plan, ScheduleError> {
        self.plan.take().map_or_else(|| Plan::new(&mut self.entries), Ok)
    }

    fn position<M>(&self, system: impl Label<M>) -> Result<usize, ScheduleError> {
        let name = system.into_name();
        find_by_name(self.entries.iter().map(Entry::name), &name)?.ok_or(ScheduleError::NoSuchSystem(name))
    }
}

impl fmt::Debug for Schedule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.entries.iter().map(Entry::name)).finish()
    }
}

/// Changes a [`Schedule`] while it is running, from [`Schedule::handle`]. It can be cloned, sent,
/// captured by a system, or kept as a resource.
#[derive(Clone, Debug)]
pub struct ScheduleHandle(Weak<SegQueue<Edit>>);

impl ScheduleHandle {
    /// Queues a change for the start of the next frame. It is dropped if the schedule is gone.
    pub fn queue(&self, edit: impl FnOnce(&mut Schedule) -> Result<(), ScheduleError> + Send + 'static) {
        if let Some(edits) = self.0.upgrade() {
            edits.push(Box::new(edit));
        }
    }
}
