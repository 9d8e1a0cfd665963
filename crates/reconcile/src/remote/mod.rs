//! A host on another thread.
