//! Whether a system takes its turn.

use std::any::{Any, TypeId, type_name};
use std::sync::Arc;
use std::time::Duration;

use mirrorset_ecs::share::SharedWorld;
use parking_lot::Mutex;

use super::SharedBody;
use crate::report::SystemError;
use crate::state::StateValue;
use crate::time::{IntervalClock, Time};

/// Why a stage is running.
#[derive(Clone, Copy)]
pub(crate) struct Occasion<'a> {
    pub(crate) time: Time,
    /// The state that is being entered or left, if that is why.
    pub(crate) state: Option<&'a (dyn Any + Sync)>,
}

type StateTest = dyn Fn(&dyn Any) -> bool + Send;

/// The state on whose entry or exit a system runs.
pub(crate) struct Trigger {
    pub(crate) state_type: TypeId,
    pub(crate) type_name: &'static str,
    matches: Box<StateTest>,
}

impl Trigger {
    pub(super) fn new<S: StateValue>(state: S) -> Self {
        let matches = Box::new(move |other: &dyn Any| other.downcast_ref() == Some(&state));
        Self { state_type: TypeId::of::<S>(), type_name: type_name::<S>(), matches }
    }
}

/// A set's own time in its latest turn, or `None` if it sat that out. Its members, which follow it, share this.
#[derive(Clone, Debug, Default)]
pub struct SetTurn(Arc<Mutex<Option<Time>>>);

impl SetTurn {
    pub(crate) fn announce(&self, time: Option<Time>) {
        *self.0.lock() = time;
    }
}

#[derive(Default)]
pub(crate) struct Gate {
    pub(crate) paused: bool,
    pub(crate) trigger: Option<Trigger>,
    pub(crate) period: Option<Duration>,
    pub(crate) clock: IntervalClock,
    /// Of the set that it is in. Planning finds it.
    pub(crate) set_turn: Option<SetTurn>,
    pub(crate) conditions: Vec<Box<dyn SharedBody<bool>>>,
}

impl Gate {
    /// The system's own time, if it is to run.
    pub(crate) fn admit(
        &mut self,
        world: &SharedWorld<'_>,
        occasion: Occasion<'_>,
    ) -> Result<Option<Time>, SystemError> {
        if self.trigger.as_ref().zip(occasion.state).is_some_and(|(trigger, state)| !(trigger.matches)(state)) {
            return Ok(None);
        }
        let of_set = self.set_turn.as_ref().map_or(Some(occasion.time), |turn| *turn.0.lock());
        let due = self.period.map_or(of_set, |period| self.clock.advance(period, occasion.time));
        let Some(time) = of_set.and(due).filter(|_| !self.paused) else { return Ok(None) };
        for condition in &mut self.conditions {
            if !condition.run(world, time)? {
                return Ok(None);
            }
        }
        self.clock.take_turn();
        Ok(Some(time))
    }
}
