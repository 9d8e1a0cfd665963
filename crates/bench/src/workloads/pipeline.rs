//! Updating one frame while another renders.

use crate::harness::Workload;

pub fn workloads() -> Vec<Workload> {
    Vec::new()
}
