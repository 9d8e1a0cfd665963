//! Ordered, parallel systems, and an extract step that overlaps rendering with updates.
//!
//! A system is a plain function whose [parameters](Param) say what it touches. A [`Schedule`] runs
//! those that do not conflict side by side, with the same result as in series. A [`Pipeline`] hands
//! each finished frame to a render thread.
//!
//! ```
//! use std::time::Duration;
//!
//! use mirrorset_ecs::{Query, World};
//! use mirrorset_schedule::{Schedule, Time};
//!
//! struct Position(f32);
//! struct Velocity(f32);
//!
//! fn fly(ships: Query<(&mut Position, &Velocity)>, time: Time) {
//!     ships.for_each(|(mut position, velocity)| position.0 += velocity.0 * time.delta_secs());
//! }
//!
//! let mut world = World::new();
//! let ship = world.spawn((Position(0.0), Velocity(4.0)));
//! let mut schedule = Schedule::new();
//! schedule.add(fly)?;
//! schedule.run(&mut world, Duration::from_millis(500))?;
//! assert_eq!(world.get::<Position>(ship).unwrap().0, 2.0);
//! # Ok::<(), mirrorset_schedule::ScheduleError>(())
//! ```

#![forbid(unsafe_code)]

// In layers: a module imports only from those above it.
mod panic;
mod sync;
mod tuples;

mod rewind;
mod stage;
mod time;

mod error;
mod report;

mod events;
mod footprint;
mod param;
mod state;
mod system;

mod run;

mod schedule;
mod snapshot;

mod extract;
mod parallel;

pub use error::ScheduleError;
pub use events::{Events, SendEvent};
pub use extract::{Disconnected, FrameReceiver, FrameSender, Pacing, Pipeline, frame_channel};
pub use parallel::ParallelQuery;
pub use param::{
    ChangedEntities, Changes, DerivedValues, Diffs, EventReader, EventWriter, HierarchyOf, Keyed, Local, Param,
    Resource, ResourceChanged, ResourceMut, Timers, Turns,
};
#[doc(hidden)]
pub use param::{ParamBundle, ParamItem};
pub use report::{Failure, SystemError, SystemStats, SystemStatus};
pub use rewind::{NotRewound, Rewound};
pub use run::{Executor, SystemRun};
pub use schedule::{Schedule, ScheduleHandle};
pub use snapshot::ScheduleSnapshot;
pub use stage::Stage;
pub use state::{During, State, StateValue, in_state};
pub use system::{Condition, IntoSystem, Label, Stored, System, SystemFn};
pub use time::{FixedStep, Time};
