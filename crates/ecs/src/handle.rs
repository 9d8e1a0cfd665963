//! Reaching a world from other threads.
