use crate::stage::Stage;

/// Why a schedule refused a change, or could not run. What goes wrong inside a system is a
/// [`Failure`](crate::Failure) instead.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ScheduleError {
    /// The schedule has a system of this name already.
    #[error("there is a system named `{0}` already; tell them apart with `named`")]
    DuplicateName(String),
    /// No system has this name.
    #[error("there is no system named `{0}`; `Schedule::order` lists the names")]
    NoSuchSystem(String),
    /// A short name fits several systems.
    #[error("`{name}` could mean {}; give more of its path", quoted(.matches, " or "))]
    #[non_exhaustive]
    AmbiguousName {
        /// The name as it was given.
        name: String,
        /// The full names that end in it.
        matches: Vec<String>,
    },
    /// A system is ordered against one that is not in the schedule.
    #[error("`{system}` is ordered against `{missing}`, but there is no system of that name")]
    #[non_exhaustive]
    MissingDependency {
        /// The system that says `before` or `after`.
        system: String,
        /// The name that it gave.
        missing: String,
    },
    /// Each of these systems must run before the next, and the last before the first.
    #[error("these systems wait for each other in a cycle: {}, then the first again", quoted(.0, ", then "))]
    Cycle(Vec<String>),
    /// A `before` or `after` goes against the order of the stages.
    #[error("`{first}` must run before `{second}`, but its stage `{first_stage}` comes after `{second_stage}`")]
    #[non_exhaustive]
    AgainstStages {
        /// The system that was to run first.
        first: String,
        /// Its stage.
        first_stage: Stage,
        /// The system that was to follow.
        second: String,
        /// Its stage, which is the earlier one.
        second_stage: Stage,
    },
    /// A system cannot be removed while another is ordered against it, nor a set while it has members.
    #[error("`{dependent}` is ordered against `{system}`; remove that first, or disable or replace `{system}`")]
    #[non_exhaustive]
    StillNeeded {
        /// The system that was to go.
        system: String,
        /// One that names it.
        dependent: String,
    },
    /// A system's parameters write something that they also read or write.
    #[error(
        "`{system}` borrows `{name}` mutably and borrows it again; name it once, `partition` one query, or take `Turns`"
    )]
    #[non_exhaustive]
    ConflictingParams {
        /// The system.
        system: String,
        /// The type of the component or resource.
        name: &'static str,
    },
    /// A run condition of this system writes to the world, or takes commands.
    #[error("a run condition of `{0}` writes to the world; conditions may only read")]
    WritingCondition(String),
    /// This stage was given a step of no length, or no steps in a frame.
    #[error("stage `{0}` would never advance: its step and its limit of steps must be above zero")]
    ZeroStep(Stage),
    /// The schedule has run on another world, to which its readers and commands belong.
    #[error("this schedule has run on another world; make one for each")]
    WrongWorld,
    /// The snapshot was saved from another schedule.
    #[error("this snapshot was saved from another schedule")]
    WrongSchedule,
    /// A system is put in a set that is not in the schedule.
    #[error("`{system}` is put in `{set}`, but there is no set of that name; add `System::set({set:?})`")]
    #[non_exhaustive]
    NoSuchSet {
        /// The system that says `in_set`.
        system: String,
        /// The name that it gave.
        set: String,
    },
    /// A system names a stage other than that of its set.
    #[error("`{system}` is put in the stage `{stage}`, but its set `{set}` is in `{set_stage}`")]
    #[non_exhaustive]
    OutsideSet {
        /// The system.
        system: String,
        /// The stage that it names.
        stage: Stage,
        /// Its set.
        set: String,
        /// The set's stage.
        set_stage: Stage,
    },
    /// A system runs on the entry or exit of a state whose type has not been added.
    #[error("`{system}` waits for a change of `{state}`, which this schedule lacks; call `add_state`")]
    #[non_exhaustive]
    UnknownState {
        /// The system.
        system: String,
        /// The state's type.
        state: &'static str,
    },
}

fn quoted(names: &[String], separator: &str) -> String {
    names.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(separator)
}
