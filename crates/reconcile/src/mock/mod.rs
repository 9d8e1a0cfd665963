//! A real instance tree in memory, as a host for any view.
//!
//! [`MockHost`] accepts every kind, property and event, so a view written for another host runs
//! headless. Its [`MockTree`] is what a test, a user or a hand-written binding system sees: whatever
//! is done to the tree directly is the host's own doing, and is reported to the view.

mod error;
mod object;

mod tree;

mod events;
mod print;
mod properties;
mod structure;

mod adoption;
#[cfg(feature = "transform")]
pub mod game;
mod host;

pub use error::MockError;
pub use host::{MockHost, Mocked};
pub use object::Instance;
pub(crate) use print::kind_step;
pub use tree::MockTree;

use crate::host::Prop;

/// A node's name, which printed trees and paths use.
pub const NAME: Prop<String> = Prop::new("name");
