//! Mirrorset: history.
