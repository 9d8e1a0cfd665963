//! Replication: one world's changes, as values that bring another up to date.

mod checksum;
mod mentions;
mod message;
mod order;
mod reader;
mod replica;
mod wire;

pub use message::Delta;
pub use reader::DeltaReader;
pub use replica::Replica;
