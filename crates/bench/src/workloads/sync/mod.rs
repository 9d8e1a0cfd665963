//! Mirroring a world into a store of nodes.

use crate::harness::Workload;

pub fn workloads() -> Vec<Workload> {
    Vec::new()
}
