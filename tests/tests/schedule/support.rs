use std::num::NonZeroUsize;
use std::sync::{Arc, Condvar, LazyLock, Mutex};
use std::time::Duration;

use mirrorset::prelude::*;
use mirrorset::schedule::{Executor, Schedule, Stage};

pub const FRAME: Duration = Duration::from_millis(10);

pub const PHYSICS: Stage = Stage::new("physics", 150);

/// Only a test that is failing waits this long.
pub const PATIENCE: Duration = Duration::from_secs(30);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Health(pub u32);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Score(pub u32);

pub fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

/// Four threads, however many cores there are.
pub fn four_threads() -> Executor {
    Executor::with_threads(NonZeroUsize::new(4).unwrap()).unwrap()
}

/// Serial, rayon's global pool, and a pool of four.
pub fn executors() -> [Executor; 3] {
    static POOL: LazyLock<Executor> = LazyLock::new(four_threads);
    [Executor::serial(), Executor::parallel(), POOL.clone()]
}

#[track_caller]
pub fn run_clean(schedule: &mut Schedule, world: &mut World, frames: usize) {
    for _ in 0..frames {
        schedule.run(world, FRAME).unwrap();
    }
    assert_eq!(schedule.take_failures(), []);
}

/// A list that systems append to without conflicting.
pub struct Log<T>(Arc<Mutex<Vec<T>>>);

impl<T> Log<T> {
    pub fn new() -> (Self, Self) {
        let log = Self(Arc::default());
        (log.clone(), log)
    }

    pub fn push(&self, entry: T) {
        self.0.lock().unwrap().push(entry);
    }

    pub fn take(&self) -> Vec<T> {
        std::mem::take(&mut self.0.lock().unwrap())
    }
}

impl<T> Clone for Log<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

/// A barrier that panics rather than wait for ever.
#[derive(Clone)]
pub struct Meeting(Arc<(Mutex<usize>, Condvar)>);

impl Meeting {
    pub fn of(parties: usize) -> Self {
        Self(Arc::new((Mutex::new(parties), Condvar::new())))
    }

    pub fn attend(&self) {
        let (missing, changed) = &*self.0;
        let mut missing = missing.lock().unwrap();
        *missing -= 1;
        changed.notify_all();
        let wait = changed.wait_timeout_while(missing, PATIENCE, |missing| *missing > 0).unwrap().1;
        assert!(!wait.timed_out(), "the parties did not overlap");
    }
}
