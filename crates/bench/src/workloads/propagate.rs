//! Global transforms down a hierarchy.

use crate::harness::Workload;

pub fn workloads() -> Vec<Workload> {
    Vec::new()
}
