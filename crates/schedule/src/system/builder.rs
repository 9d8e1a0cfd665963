use std::any::type_name;
use std::fmt;
use std::time::Duration;

use super::{Body, Condition, Gate, Label, SetTurn, SystemFn, Trigger};
use crate::stage::Stage;
use crate::state::StateValue;

/// A function with its name, place and conditions, ready for [`Schedule::add`](crate::Schedule::add).
/// The methods of [`IntoSystem`] make one.
#[must_use = "a system does nothing until it is added to a schedule"]
pub struct System {
    /// `None` for a closure that has not been named.
    pub(crate) name: Option<String>,
    pub(crate) placement: Placement,
    pub(crate) gate: Gate,
    pub(crate) body: Body,
}

/// Where a system says that it goes in the frame. What it leaves open, its set decides.
#[derive(Debug, Default)]
pub(crate) struct Placement {
    pub(crate) stage: Option<Stage>,
    pub(crate) priority: Option<i32>,
    pub(crate) set: Option<String>,
    pub(crate) before: Vec<String>,
    pub(crate) after: Vec<String>,
}

/// Says when a [function](SystemFn) runs, as in `steer.after(read_input).run_if(is_playing)`.
/// `Marker` is inferred.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a system",
    label = "check its parameters, its result and what it captures",
    note = "a system takes parameters such as `Query<&T>`, `Resource<T>`, `ResourceMut<T>` and `&mut Commands`, and is `Send`",
    note = "or it takes `&mut World`, and perhaps `Time`, and nothing else",
    note = "it returns `()` or `Result<(), impl Display>`"
)]
pub trait IntoSystem<Marker>: Sized {
    /// The system as it stands. A bare function is named by its path, and runs in every frame's
    /// [`Stage::UPDATE`] at priority 0.
    fn into_system(self) -> System;

    /// Gives it another name, by which alone it is then known. A closure needs one to be pointed
    /// at, and a function to be added twice.
    fn named(self, name: impl Into<String>) -> System {
        System { name: Some(name.into()), ..self.into_system() }
    }

    /// Moves it to another stage.
    fn in_stage(self, stage: Stage) -> System {
        self.into_system().moved_to(stage, None)
    }

    /// Moves it out of the frame's stages, to run whenever this [state](crate::State) is entered.
    fn on_enter(self, state: impl StateValue) -> System {
        self.into_system().moved_to(Stage::ON_ENTER, Some(Trigger::new(state)))
    }

    /// Moves it out of the frame's stages, to run whenever this [state](crate::State) is left.
    fn on_exit(self, state: impl StateValue) -> System {
        self.into_system().moved_to(Stage::ON_EXIT, Some(Trigger::new(state)))
    }

    /// Moves it into a [set](System::set). It takes the set's stage, and its priority unless it has its own.
    fn in_set(self, set: impl Into<String>) -> System {
        self.into_system().with(|system| system.placement.set = Some(set.into()))
    }

    /// Of the systems of a stage that are free to go next, the one of highest priority does. Ties go
    /// to the one that was added first.
    fn priority(self, priority: i32) -> System {
        self.into_system().with(|system| system.placement.priority = Some(priority))
    }

    /// Makes it finish, and applies its commands, before another system starts.
    fn before<M>(self, other: impl Label<M>) -> System {
        self.into_system().with(|system| system.placement.before.push(other.into_name()))
    }

    /// Makes it start after another system has finished, and that one's commands are applied.
    fn after<M>(self, other: impl Label<M>) -> System {
        self.into_system().with(|system| system.placement.after.push(other.into_name()))
    }

    /// Skips it unless `condition` holds when its turn comes. Several are tried in order, until one
    /// does not hold.
    fn run_if<M>(self, condition: impl Condition<M>) -> System {
        self.into_system().with(|system| system.gate.conditions.push(condition.into_condition()))
    }

    /// Runs it at its first turn, and from then on once in each `period`. It does not drift, nor
    /// catch up on periods that a long frame swallowed. A turn that a condition or a pause holds back
    /// waits, until the next one replaces it.
    fn every(self, period: Duration) -> System {
        self.into_system().with(|system| system.gate.period = Some(period))
    }
}

impl IntoSystem<()> for System {
    fn into_system(self) -> System {
        self
    }
}

#[diagnostic::do_not_recommend]
impl<Marker, F: SystemFn<Marker>> IntoSystem<(Marker,)> for F {
    fn into_system(self) -> System {
        let path = type_name::<F>();
        System::new((!path.ends_with("{{closure}}")).then(|| path.to_owned()), self.into_body())
    }
}

impl System {
    /// A set of the systems that say [`in_set`](IntoSystem::in_set). It is added, placed, conditioned, paused
    /// and pointed at like a system, and that holds for all its members. A set can be in another.
    ///
    /// Its conditions are tried once, before its first member, so the members run or sit out together.
    ///
    /// ```
    /// use mirrorset_schedule::{IntoSystem, Schedule, System};
    ///
    /// fn collide() {}
    /// fn integrate() {}
    /// fn draw() {}
    ///
    /// let mut schedule = Schedule::new();
    /// schedule.add(draw.named("draw").after("physics"))?.add(System::set("physics"))?;
    /// schedule.add(integrate.named("integrate").in_set("physics"))?.add(collide.named("collide").in_set("physics"))?;
    /// assert!(schedule.order()?.eq(["physics", "integrate", "collide", "draw"]));
    /// # Ok::<(), mirrorset_schedule::ScheduleError>(())
    /// ```
    pub fn set(name: impl Into<String>) -> Self {
        Self::new(Some(name.into()), Body::Set(SetTurn::default()))
    }

    pub(super) fn new(name: Option<String>, body: Body) -> Self {
        Self { name, placement: Placement::default(), gate: Gate::default(), body }
    }

    fn moved_to(self, stage: Stage, trigger: Option<Trigger>) -> Self {
        self.with(|system| (system.placement.stage, system.gate.trigger) = (Some(stage), trigger))
    }

    fn with(mut self, edit: impl FnOnce(&mut Self)) -> Self {
        edit(&mut self);
        self
    }
}

impl fmt::Debug for System {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("System").field("name", &self.name).field("placement", &self.placement).finish_non_exhaustive()
    }
}
