//! Replication: one world's changes, as values that bring another up to date.

mod mentions;
mod message;
mod reader;
mod replica;

pub use message::Delta;
pub use reader::DeltaReader;
pub use replica::Replica;
