//! What a schedule remembers of each system's runs.

use std::fmt;
use std::time::{Duration, Instant};

use mirrorset_ecs::{CommandError, WorldError};
use mirrorset_live::LiveError;

use crate::panic::catch;
use crate::stage::Stage;

/// Why one run of a system failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SystemError {
    /// It returned an error with this message. Its commands were dropped.
    #[error("{0}")]
    Returned(String),
    /// It panicked with this message. The commands that had not been applied were dropped.
    #[error("it panicked: {0}")]
    Panicked(String),
    /// It did not run, because the world lacks this resource.
    #[error("the world has no resource `{0}`; insert one, or take it as an `Option`")]
    MissingResource(&'static str),
    /// The world refused some of its commands. The others were applied.
    #[error(transparent)]
    Rejected(CommandError),
    /// It did not run, because the [stored value](crate::Stored) of this type is not in the schedule.
    #[error("its `{0}` was taken out of the schedule, or is stored in another")]
    MissingValue(&'static str),
    /// A [state](crate::State) changed this many times in a row. The changes that were still queued were dropped.
    #[error("it changed {0} times in a row; do its entry and exit systems keep changing it?")]
    EndlessTransitions(usize),
    /// It did not run, because a derived value that it reads was refused.
    #[error(transparent)]
    Live(LiveError),
}

impl SystemError {
    /// For a borrow that the schedule had reserved, and so should never be refused.
    pub(crate) fn refused(error: WorldError) -> Self {
        Self::Returned(error.to_string())
    }
}

/// Runs user code, and turns a panic into an error.
pub(crate) fn guarded<T>(run: impl FnOnce() -> Result<T, SystemError>) -> Result<T, SystemError> {
    catch(run).map_err(SystemError::Panicked)?
}

/// All the failures of one system since they were [last taken](crate::Schedule::take_failures).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Failure {
    /// The system's name, or the type's if a state failed to change.
    pub system: String,
    /// How many runs failed.
    pub count: u64,
    /// Why the first one did.
    pub first: SystemError,
    /// The frame of the first.
    pub first_frame: u64,
    /// Why the latest one did.
    pub latest: SystemError,
    /// The frame of the latest.
    pub latest_frame: u64,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { system, count, first, first_frame, latest, latest_frame } = self;
        match count {
            1 => write!(f, "`{system}` failed in frame {first_frame}: {first}")?,
            _ => write!(f, "`{system}` failed {count} times in frames {first_frame} to {latest_frame}: {first}")?,
        }
        if latest == first { Ok(()) } else { write!(f, " (most recently: {latest})") }
    }
}

impl std::error::Error for Failure {}

/// One system's counts and timings. Times leave out its conditions and the applying of its
/// commands, and are zero in a browser, where the standard library has no clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SystemStats {
    /// How often it was started.
    pub runs: u64,
    /// How often it was passed over: disabled, not due, or held back by a condition.
    pub skips: u64,
    /// How often it, a condition or its commands failed.
    pub failures: u64,
    /// The time of the latest run.
    pub latest: Duration,
    /// The time of the longest run.
    pub longest: Duration,
    /// The time of all runs.
    pub total: Duration,
}

impl SystemStats {
    /// The mean time of a run, or zero before the first.
    pub fn mean(&self) -> Duration {
        Duration::from_nanos_u128(self.total.as_nanos().checked_div(self.runs.into()).unwrap_or(0))
    }

    pub(crate) fn time_run<T>(&mut self, run: impl FnOnce() -> T) -> T {
        const HAS_CLOCK: bool = !cfg!(all(target_family = "wasm", target_os = "unknown"));
        let start = HAS_CLOCK.then(Instant::now);
        let outcome = run();
        self.runs += 1;
        self.latest = start.map_or(Duration::ZERO, |start| start.elapsed());
        self.longest = self.longest.max(self.latest);
        self.total += self.latest;
        outcome
    }
}

/// How one system or set stands, from [`Schedule::systems`](crate::Schedule::systems).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SystemStatus<'a> {
    /// Its name.
    pub name: &'a str,
    /// Its stage, or its set's.
    pub stage: Stage,
    /// False while it is [paused](crate::Schedule::set_enabled).
    pub is_enabled: bool,
    /// Its counts and timings.
    pub stats: SystemStats,
    /// Its failures since they were last taken.
    pub failure: Option<&'a Failure>,
}

/// The name and history of one system.
#[derive(Debug)]
pub(crate) struct Record {
    pub(crate) name: String,
    pub(crate) stats: SystemStats,
    pub(crate) failure: Option<Failure>,
}

impl Record {
    pub(crate) fn new(name: String) -> Self {
        Self { name, stats: SystemStats::default(), failure: None }
    }

    pub(crate) fn note_failure(&mut self, frame: u64, cause: SystemError) {
        self.stats.failures += 1;
        if let Some(failure) = &mut self.failure {
            failure.count += 1;
            (failure.latest, failure.latest_frame) = (cause, frame);
            return;
        }
        tracing::error!(system = self.name, frame, %cause, "a system failed");
        self.failure = Some(Failure {
            system: self.name.clone(),
            count: 1,
            first: cause.clone(),
            first_frame: frame,
            latest: cause,
            latest_frame: frame,
        });
    }
}
