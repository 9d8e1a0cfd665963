//! One module, and one Cargo feature, for each family of workloads.

#[cfg(feature = "changes")]
mod changes;
#[cfg(feature = "live")]
mod live;
#[cfg(feature = "octree")]
mod octree;
#[cfg(feature = "pipeline")]
mod pipeline;
#[cfg(feature = "propagate")]
mod propagate;
#[cfg(feature = "relations")]
mod relations;
#[cfg(feature = "rollback")]
mod rollback;
#[cfg(feature = "storage")]
mod storage;
#[cfg(feature = "sync")]
mod sync;
#[cfg(feature = "table")]
mod table;

use crate::harness::Workload;

/// Every workload that was built, in the order of the report.
pub fn all() -> Vec<Workload> {
    let families: &[fn() -> Vec<Workload>] = &[
        #[cfg(feature = "sync")]
        sync::workloads,
        #[cfg(feature = "changes")]
        changes::workloads,
        #[cfg(feature = "storage")]
        storage::workloads,
        #[cfg(feature = "table")]
        table::workloads,
        #[cfg(feature = "live")]
        live::workloads,
        #[cfg(feature = "propagate")]
        propagate::workloads,
        #[cfg(feature = "relations")]
        relations::workloads,
        #[cfg(feature = "octree")]
        octree::workloads,
        #[cfg(feature = "rollback")]
        rollback::workloads,
        #[cfg(feature = "pipeline")]
        pipeline::workloads,
        #[cfg(feature = "inspector")]
        sync::inspected::workloads,
    ];
    families.iter().flat_map(|family| family()).collect()
}
