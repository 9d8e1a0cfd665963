//! Writing some rows, then visiting those that changed.

use crate::harness::Workload;

pub fn workloads() -> Vec<Workload> {
    Vec::new()
}
