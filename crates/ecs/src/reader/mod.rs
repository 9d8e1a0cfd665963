//! Readers of change. Each has its own position in one source.

mod change;
mod diff;
mod position;
mod source;
mod touched;

pub use change::{Change, ChangeReader};
pub use diff::{Diff, DiffReader};
pub use source::SourceReader;
pub use touched::Touched;
