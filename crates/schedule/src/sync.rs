//! The primitives under our own synchronisation. `tests/loom.rs` puts loom's in their place.

pub(crate) use std::sync::{Arc, Condvar, Mutex, MutexGuard, atomic};
