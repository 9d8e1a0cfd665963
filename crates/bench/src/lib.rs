//! Mirrorset, measured beside other libraries. `docs/performance.md` gives the method and the results.

pub mod chart;
pub mod harness;
pub mod report;
pub mod workloads;
