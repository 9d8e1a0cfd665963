//! Reparenting from several threads.

use crate::harness::Workload;

pub fn workloads() -> Vec<Workload> {
    Vec::new()
}
