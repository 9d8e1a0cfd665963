use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, Weak};
use std::time::Duration;

use crossbeam_queue::SegQueue;
use mirrorset_ecs::{World, WorldId};

use crate::error::ScheduleError;
use crate::report::{Failure, SystemError, SystemStats, SystemStatus};
use crate::run::{Entry, Executor, Plan, Runner, StateMachine, SystemRun, Wrapper};
use crate::stage::Stage;
use crate::state::StateValue;
use crate::system::{IntoSystem, Label, Placement, Storage, Stored, SystemFn, find_by_name};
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
    pub(crate) entries: Vec<Entry>,
    added: u64,
    plan: Option<Plan>,
    executor: Executor,
    eager_commands: bool,
    wrappers: Vec<Wrapper>,
    states: Vec<StateMachine>,
    storage: Storage,
    fixed_steps: BTreeMap<Stage, FixedStep>,
    pub(crate) step_clocks: BTreeMap<Stage, StepClock>,
    pub(crate) time: Time,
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

    /// Whether each system's commands are applied before the next system starts. If so, a system that takes
    /// commands overlaps with no later one. It is off at first.
    pub fn set_eager_commands(&mut self, eager: bool) -> &mut Self {
        self.plan = None;
        self.eager_commands = eager;
        self
    }

    /// Puts a function around every run of every system, on the thread that runs it. What it returns counts as
    /// the system's result. A later wrapper goes around the earlier ones.
    ///
    /// ```
    /// # let mut schedule = mirrorset_schedule::Schedule::new();
    /// schedule.wrap(|system| {
    ///     let name = system.name();
    ///     system.run().inspect_err(|error| eprintln!("{name}: {error}"))
    /// });
    /// ```
    pub fn wrap(
        &mut self,
        wrapper: impl Fn(SystemRun<'_>) -> Result<(), SystemError> + Send + Sync + 'static,
    ) -> &mut Self {
        self.wrappers.push(Box::new(wrapper));
        self
    }

    /// Makes this schedule the one that changes the world's [`State<S>`](crate::State). A frame that finds none
    /// inserts one, and enters `initial`. A second call for the same type replaces the first.
    pub fn add_state<S: StateValue>(&mut self, initial: S) -> &mut Self {
        let machine = StateMachine::new(initial);
        self.states.retain(|other| other.state_type != machine.state_type);
        self.states.push(machine);
        self
    }

    /// Adds a system or a [set](crate::System::set). Those that it is ordered against may be added later.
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
            let Placement { before, after, set, .. } = &entry.placement;
            other != position && before.iter().chain(after).chain(set).any(names_it)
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
        self.entries[position].gate.paused = !enabled;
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
        self.fixed_steps.insert(stage, step);
        Ok(self)
    }

    /// Holds a value that several exclusive systems are to share, such as a view.
    pub fn store<T: 'static>(&mut self, value: T) -> Stored<T> {
        Stored::insert(&mut self.storage, value)
    }

    /// A [stored](Schedule::store) value, unless it has been taken or the key is another schedule's.
    pub fn get<T: 'static>(&self, key: Stored<T>) -> Option<&T> {
        key.get(&self.storage)
    }

    /// The same, for writing.
    pub fn get_mut<T: 'static>(&mut self, key: Stored<T>) -> Option<&mut T> {
        key.get_mut(&mut self.storage)
    }

    /// Takes a stored value back. Its systems fail from then on, so remove them.
    pub fn take<T: 'static>(&mut self, key: Stored<T>) -> Option<T> {
        key.take(&mut self.storage)
    }

    /// A handle through which a running system, or another thread, can change this schedule.
    pub fn handle(&self) -> ScheduleHandle {
        ScheduleHandle(Arc::downgrade(&self.edits))
    }

    /// The names of the systems, in the order in which they appear to run. Those that run when a state is left
    /// or entered come first, and a set stands where its conditions are tried.
    ///
    /// # Errors
    ///
    /// If there is no such order: [`ScheduleError::MissingDependency`], [`ScheduleError::Cycle`],
    /// [`ScheduleError::AgainstStages`], [`ScheduleError::AmbiguousName`], [`ScheduleError::NoSuchSet`],
    /// [`ScheduleError::OutsideSet`] or [`ScheduleError::UnknownState`].
    pub fn order(&mut self) -> Result<impl Iterator<Item = &str>, ScheduleError> {
        self.plan = Some(self.take_plan()?);
        Ok(self.entries.iter().map(Entry::name))
    }

    /// How each system stands, in the same order.
    ///
    /// # Errors
    ///
    /// As [`Schedule::order`].
    pub fn systems(&mut self) -> Result<impl Iterator<Item = SystemStatus<'_>>, ScheduleError> {
        self.plan = Some(self.take_plan()?);
        Ok(self.entries.iter().map(|entry| SystemStatus {
            name: entry.name(),
            stage: entry.stage,
            is_enabled: !entry.gate.paused,
            stats: entry.record.stats,
            failure: entry.record.failure.as_ref(),
        }))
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
        self.time = self.time.next_frame(delta);
        let _span = tracing::info_span!("frame", number = self.time.frame()).entered();
        let Self { entries, executor, wrappers, storage, states, .. } = self;
        let mut runner = Runner { plan: &plan, entries, executor, wrappers, storage };
        runner.start_frame(states, world, self.time);
        for stage in plan.frame_stages() {
            let mut run = |time| runner.run_stage(stage, states, world, time);
            match self.fixed_steps.get(&stage) {
                Some(&step) => self.step_clocks.entry(stage).or_default().spend(step, &mut self.time, run),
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
        let records =
            self.entries.iter().map(|entry| &entry.record).chain(self.states.iter().map(|state| &state.record));
        records.filter_map(|record| record.failure.as_ref())
    }

    /// Takes the [failures](Schedule::failures), so that the next ones start new reports.
    pub fn take_failures(&mut self) -> Vec<Failure> {
        let of_states = self.states.iter_mut().map(|state| &mut state.record);
        let records = self.entries.iter_mut().map(|entry| &mut entry.record).chain(of_states);
        records.filter_map(|record| record.failure.take()).collect()
    }

    fn take_plan(&mut self) -> Result<Plan, ScheduleError> {
        if let Some(plan) = self.plan.take() {
            return Ok(plan);
        }
        for entry in &self.entries {
            if let Some(trigger) = &entry.gate.trigger
                && !self.states.iter().any(|state| state.state_type == trigger.state_type)
            {
                return Err(ScheduleError::UnknownState { system: entry.name().into(), state: trigger.type_name });
            }
        }
        Plan::new(&mut self.entries, self.eager_commands)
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
    pub(crate) fn leads_to(&self, schedule: &Schedule) -> bool {
        self.0.as_ptr() == Arc::as_ptr(&schedule.edits)
    }

    /// Queues a change for the start of the next frame. It is dropped if the schedule is gone.
    pub fn queue(&self, edit: impl FnOnce(&mut Schedule) -> Result<(), ScheduleError> + Send + 'static) {
        if let Some(edits) = self.0.upgrade() {
            edits.push(Box::new(edit));
        }
    }
}
