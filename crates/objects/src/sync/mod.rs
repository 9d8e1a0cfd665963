//! How threads hand things over, and wait for each other.
//!
//! `tests/loom` compiles these same files against its own `primitives`, so they may import nothing
//! else from the crate.

mod primitives;

mod signal;

mod queue;
mod reply;
mod stock;

pub(crate) use queue::{Closed, Queue, Receiver};
pub(crate) use reply::{Reply, Responder};
pub(crate) use stock::{Loan, Stock};
