//! Mirrorset, measured beside other libraries. `docs/performance.md` gives the method and the results.

pub mod chart;
pub mod components;
pub mod harness;
pub mod report;
pub mod tick_scan;
pub mod workloads;
