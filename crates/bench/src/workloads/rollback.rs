//! Taking a snapshot, and restoring it.

use crate::harness::Workload;

pub fn workloads() -> Vec<Workload> {
    Vec::new()
}
