//! The modes of a program, such as menu, playing and paused.

use std::collections::VecDeque;

use mirrorset_ecs::Component;

use crate::param::Resource;

/// A type whose values are states: usually an enum. Every `Clone + PartialEq` component is one.
pub trait StateValue: Component + Clone + PartialEq {}

impl<S: Component + Clone + PartialEq> StateValue for S {}

/// The resource that says which `S` the program is in. [`Schedule::add_state`](crate::Schedule::add_state) puts it
/// in the world.
///
/// ```
/// use std::time::Duration;
///
/// use mirrorset_ecs::{Commands, World};
/// use mirrorset_schedule::{During, IntoSystem, Schedule, State};
///
/// #[derive(Clone, Debug, PartialEq)]
/// enum Mode {
///     Menu,
///     Playing,
/// }
///
/// fn open_menu(commands: &mut Commands) {
///     commands.spawn(("Start", During(Mode::Menu)));
/// }
///
/// let (mut world, mut schedule) = (World::new(), Schedule::new());
/// schedule.add_state(Mode::Menu).add(open_menu.on_enter(Mode::Menu))?;
/// schedule.run(&mut world, Duration::ZERO)?;
/// assert_eq!(world.len(), 1);
///
/// world.resource_mut::<State<Mode>>().unwrap().set(Mode::Playing);
/// schedule.run(&mut world, Duration::ZERO)?;
/// assert!(world.is_empty());
/// # Ok::<(), mirrorset_schedule::ScheduleError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct State<S> {
    pub(crate) current: S,
    pub(crate) queued: VecDeque<S>,
}

impl<S: StateValue> State<S> {
    /// The present state. Exit systems see the one that is being left, and entry systems the new one.
    pub fn get(&self) -> &S {
        &self.current
    }

    /// The state that comes next, if a change is queued.
    pub fn next(&self) -> Option<&S> {
        self.queued.front()
    }

    /// Queues a change, to be made when the running stage or fixed step ends, or else when the next frame starts.
    /// Several are made in order. One to the state that would hold by then anyway is ignored.
    pub fn set(&mut self, next: S) {
        if *self.queued.back().unwrap_or(&self.current) != next {
            self.queued.push_back(next);
        }
    }
}

/// A component that has its entity despawned when this state is next left, after the exit systems.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct During<S>(pub S);

/// A [run condition](crate::IntoSystem::run_if) that holds in this state.
pub fn in_state<S: StateValue>(wanted: S) -> impl FnMut(Resource<'_, State<S>>) -> bool + Send + 'static {
    move |state| state.current == wanted
}
