//! Iterating, spawning, despawning and looking up.

mod iterate;
mod library;
mod peers;
mod structure;

use crate::harness::{Contender, OURS, TUNED, Unit, Workload};
use library::Mirrorset;
use peers::{Bevy, Hecs, Shipyard, Sparsey};

/// Enters every library in a workload that is generic over them, and any other contenders. Ours may go by another name.
macro_rules! everyone {
    ($enter:ident) => {
        everyone!($enter as OURS)
    };
    ($enter:ident as $ours:ident $(, $other:expr => $enter_other:ident)*) => {
        || {
            use structure::$enter;
            vec![
                Contender::deferred($ours, $enter::<Mirrorset>),
                Contender::deferred("bevy", $enter::<Bevy>),
                Contender::deferred("hecs", $enter::<Hecs>),
                Contender::deferred("shipyard", $enter::<Shipyard>),
                Contender::deferred("sparsey", $enter::<Sparsey>),
                $(Contender::deferred($other, structure::$enter_other),)*
            ]
        }
    };
}

pub fn workloads() -> Vec<Workload> {
    vec![
        Workload::new("iterate", "a row of Position += Velocity, by a closure", iterate::by_rows).rounds(100),
        Workload::new("iterate_for", "the same by a for loop, ungrouped and tracked", iterate::by_for_loop).rounds(100),
        Workload::new("iterate_slices", "the same over slices", iterate::by_slices).rounds(100),
        Workload::new("iterate_tracked", "the same with a reader of Position", iterate::tracked).rounds(100),
        Workload::new("join_ungrouped", "a match, where a random tenth have Velocity", everyone!(join)).rounds(100),
        Workload::new(
            "spawn",
            "an entity of three components, in a batch",
            everyone!(spawn as OURS, "hecs_columns" => hecs_columns),
        ),
        Workload::new("despawn", "an entity of two components, among 30 types", everyone!(despawn)),
        Workload::new(
            "add_remove",
            "adding a component, and removing it",
            everyone!(add_remove as TUNED, "bevy_tuned" => bevy_sparse, OURS => unbatched),
        ),
        Workload::new("get", "a read by a random id", everyone!(get)).rounds(100),
        Workload::new("memory", "an entity of two components, among a million", everyone!(memory))
            .unit(Unit::Bytes)
            .rounds(1),
    ]
}
