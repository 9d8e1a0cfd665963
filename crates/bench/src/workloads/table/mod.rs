//! A table of rows, as in js-framework-benchmark.

use crate::harness::Workload;

pub fn workloads() -> Vec<Workload> {
    Vec::new()
}
