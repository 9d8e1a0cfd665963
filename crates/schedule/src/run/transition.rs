//! Takes each state through the changes that are queued for it.

use std::any::{Any, TypeId, type_name};
use std::collections::VecDeque;

use mirrorset_ecs::{Entity, World};

use crate::panic::catch;
use crate::report::{Record, SystemError, guarded};
use crate::stage::Stage;
use crate::state::{During, State, StateValue};

/// How often one state may change with no stage between. Entry systems could otherwise keep a frame from ending.
const TRANSITION_LIMIT: usize = 64;

/// Runs the systems of [`Stage::ON_EXIT`] or [`Stage::ON_ENTER`] that wait for a state.
type RunSystems<'a> = &'a mut dyn FnMut(&mut World, Stage, &(dyn Any + Sync));

/// One type of state in a schedule.
pub(crate) struct StateMachine {
    pub(crate) state_type: TypeId,
    pub(crate) record: Record,
    transitions: Box<dyn Transitions>,
    made: usize,
}

impl StateMachine {
    pub(crate) fn new<S: StateValue>(initial: S) -> Self {
        let record = Record::new(type_name::<S>().to_owned());
        Self { state_type: TypeId::of::<S>(), record, transitions: Box::new(Initial(initial)), made: 0 }
    }

    /// Makes every queued change, and those that they lead to, in this state or another.
    pub(super) fn settle(machines: &mut [Self], world: &mut World, frame: u64, run: RunSystems<'_>) {
        machines.iter_mut().for_each(|machine| machine.made = 0);
        while let Some(Self { record, transitions, made, .. }) =
            machines.iter_mut().find(|machine| machine.made <= TRANSITION_LIMIT && machine.transitions.is_due(world))
        {
            let outcome = guarded(|| {
                if *made < TRANSITION_LIMIT {
                    return transitions.make_next(world, run);
                }
                transitions.drop_queued(world);
                Err(SystemError::EndlessTransitions(TRANSITION_LIMIT))
            });
            *made += 1;
            outcome.unwrap_or_else(|cause| record.note_failure(frame, cause));
        }
    }
}

trait Transitions {
    fn is_due(&self, world: &World) -> bool;
    fn make_next(&self, world: &mut World, run: RunSystems<'_>) -> Result<(), SystemError>;
    fn drop_queued(&self, world: &mut World);
}

/// The state that a world enters when it has none.
struct Initial<S>(S);

impl<S: StateValue> Transitions for Initial<S> {
    fn is_due(&self, world: &World) -> bool {
        world.resource::<State<S>>().is_none_or(|state| state.next().is_some())
    }

    fn make_next(&self, world: &mut World, run: RunSystems<'_>) -> Result<(), SystemError> {
        let Some(left) = world.resource::<State<S>>().map(|state| state.current.clone()) else {
            world.insert_resource(State { current: self.0.clone(), queued: VecDeque::new() });
            run(world, Stage::ON_ENTER, &self.0);
            return Ok(());
        };
        run(world, Stage::ON_EXIT, &left);
        let members = world.query::<(Entity, &During<S>)>().iter().filter(|(_, during)| during.0 == left);
        let members: Vec<_> = members.map(|(entity, _)| entity).collect();
        // A panicking `Drop` does not stop the despawns, so it need not stop the change.
        let despawned = catch(|| _ = world.despawn_batch(&members));
        // An exit system may have removed or restored the resource.
        if let Some(mut state) = world.resource_mut::<State<S>>()
            && let Some(entered) = state.queued.pop_front()
        {
            state.current = entered.clone();
            run(world, Stage::ON_ENTER, &entered);
        }
        despawned.map_err(SystemError::Panicked)
    }

    fn drop_queued(&self, world: &mut World) {
        if let Some(mut state) = world.resource_mut::<State<S>>() {
            state.queued.clear();
        }
    }
}
