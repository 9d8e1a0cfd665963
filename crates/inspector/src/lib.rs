//! Shows what is going on inside a running program, in a browser: its entities, systems and views, why each node is as it
//! is, and its recent frames.
//!
//! [`Inspector::run`] takes the place of [`Schedule::run`](mirrorset_schedule::Schedule::run). A program without a schedule
//! calls [`Inspector::frame`]. The [`Builder`] adds editing, views, logs and time travel.
//!
//! ```no_run
//! use std::time::Duration;
//!
//! use mirrorset_inspector::Inspector;
//!
//! # let (mut world, mut schedule) = (mirrorset_ecs::World::new(), mirrorset_schedule::Schedule::new());
//! let mut inspector = Inspector::listen()?;
//! loop {
//!     inspector.run(&mut world, &mut schedule, Duration::from_millis(16))?;
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

#[cfg(doctest)]
#[doc = include_str!("../../../docs/inspector.md")]
mod manual {}

// In layers: a module imports only from those above it.
mod command;
mod logs;
mod program;
mod time_travel;

mod options;
mod playback;

mod edits;
mod model;

mod page;
mod screen;
mod session;

mod inspector;

mod builder;

pub use builder::Builder;
pub use inspector::Inspector;
pub use logs::Logs;
pub use program::AnyView;
pub use screen::Screen;
pub use tracing_subscriber;
