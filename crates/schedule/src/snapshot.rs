//! Takes a schedule back in time.

use std::any::Any;
use std::collections::BTreeMap;
use std::fmt;

use crate::error::ScheduleError;
use crate::schedule::{Schedule, ScheduleHandle};
use crate::stage::Stage;
use crate::time::{StepClock, Time};

/// What a schedule carries from frame to frame: its time, the clocks of its fixed steps and periods, its
/// [`Timers`](crate::Timers), and the local state that is [`Rewound`](crate::Rewound).
///
/// Restored together with a copy of the world, which holds the events and states, it makes a replay equal the
/// first run. The systems themselves, their pauses, change readers, statistics and failures are no part of it.
pub struct ScheduleSnapshot {
    schedule: ScheduleHandle,
    time: Time,
    step_clocks: BTreeMap<Stage, StepClock>,
    /// By the system's number.
    values: BTreeMap<u64, Vec<Box<dyn Any + Send>>>,
}

impl ScheduleSnapshot {
    /// The time of the last frame before it.
    pub fn time(&self) -> Time {
        self.time
    }

    /// Whether it was saved from this schedule.
    pub fn is_of(&self, schedule: &Schedule) -> bool {
        self.schedule.leads_to(schedule)
    }
}

impl Schedule {
    /// Copies what a replay needs of the schedule. Costs the number of systems, and a clone of their timers and
    /// rewound state.
    pub fn save(&mut self) -> ScheduleSnapshot {
        let mut values = BTreeMap::<_, Vec<_>>::new();
        for entry in &mut self.entries {
            let number = entry.number;
            entry.visit_rewound(&mut |value| values.entry(number).or_default().push(value.save()));
        }
        ScheduleSnapshot { schedule: self.handle(), time: self.time, step_clocks: self.step_clocks.clone(), values }
    }

    /// Goes back, or forward, to a snapshot. A system that was added since starts its clocks and rewound state afresh.
    ///
    /// # Errors
    ///
    /// [`ScheduleError::WrongSchedule`], with nothing changed.
    pub fn restore(&mut self, snapshot: &ScheduleSnapshot) -> Result<(), ScheduleError> {
        if !snapshot.is_of(self) {
            return Err(ScheduleError::WrongSchedule);
        }
        self.time = snapshot.time;
        self.step_clocks.clone_from(&snapshot.step_clocks);
        for entry in &mut self.entries {
            let mut saved = snapshot.values.get(&entry.number).into_iter().flatten();
            entry.visit_rewound(&mut |value| value.restore(saved.next().map(Box::as_ref)));
        }
        Ok(())
    }
}

impl fmt::Debug for ScheduleSnapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ScheduleSnapshot").field("time", &self.time).finish_non_exhaustive()
    }
}
