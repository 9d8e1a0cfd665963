//! Mirrorset: schedule.
