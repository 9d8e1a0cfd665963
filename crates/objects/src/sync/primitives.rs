//! What the loom models replace.

pub(super) use std::sync::atomic::{AtomicBool, AtomicU64, fence};
// Not parking_lot's: it may allocate when a thread first sleeps, which can be at any time.
pub(super) use std::sync::{Condvar, Mutex};

pub(super) use crossbeam_queue::ArrayQueue;
pub(super) use crossbeam_utils::Backoff;
