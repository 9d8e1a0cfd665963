//! Takes a world back in time, to disk, or to another machine.
//!
//! | To | Use | It costs |
//! |---|---|---|
//! | copy a world, and return to the copy | [`Snapshot`] | the size of the world |
//! | rewind and replay recent frames | [`Checkpoints`] | what changed |
//! | undo and redo edits | [`Undo`] | what changed |
//! | save, load, and make prefabs | [`SavedWorld`], [`duplicate`] | what is saved |
//! | keep a replica up to date | [`DeltaReader`], [`Replica`] | what changed |
//! | print an entity | [`inspect`] | its components |
//! | read and write one value as text | [`TextForm`] | that value |
//!
//! Each reaches readers and views as ordinary changes. Each learns about types from one
//! [`Registry`](mirrorset_ecs::Registry), through [`RegisterHistory`].
//!
//! ```
//! use mirrorset_ecs::{Registry, World};
//! use mirrorset_history::{RegisterHistory, Snapshot};
//!
//! #[derive(Clone, Debug, PartialEq)]
//! struct Health(u32);
//!
//! let mut registry = Registry::new();
//! registry.keep::<Health>("health")?;
//!
//! let mut world = World::new();
//! let unit = world.spawn((Health(10),));
//! let snapshot = Snapshot::take(&world, &registry)?;
//! world.despawn(unit)?;
//! snapshot.restore(&mut world)?;
//! assert_eq!(world.get(unit), Some(&Health(10)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

// In layers: a module imports only from those above it.
mod error;
mod json;
mod kind;

mod codec;
mod schema;

mod recorder;
mod register;
mod staging;

mod checkpoints;
mod delta;
mod inspect;
mod saved;
mod snapshot;
mod text_form;
mod undo;

pub use checkpoints::{Checkpoint, Checkpoints};
pub use delta::{Delta, DeltaReader, Replica};
pub use error::{DataError, HistoryError};
pub use inspect::{Field, Inspection, inspect};
pub use register::{Kept, LeftOut, RegisterHistory, Saved};
pub use saved::{LoadedWorld, SavedWorld, duplicate};
pub use snapshot::Snapshot;
pub use text_form::TextForm;
pub use undo::Undo;
