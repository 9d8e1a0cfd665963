//! Finding the visible stars.

use crate::harness::Workload;

pub fn workloads() -> Vec<Workload> {
    Vec::new()
}
