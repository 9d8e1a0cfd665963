//! Iterating, spawning, despawning and looking up.

use crate::harness::Workload;

pub fn workloads() -> Vec<Workload> {
    Vec::new()
}
