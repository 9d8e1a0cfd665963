//! Mirroring a world into an unordered store of nodes: `sync_*`, `game_*`, and the view's heap.

mod bevy;
mod floor;
mod frames;
#[cfg(feature = "inspector")]
pub mod inspected;
mod library;
mod ours;
mod select;
mod shipyard;
mod store;
mod two_way;
mod units;

use self::bevy::{Bevy, ByChanged, ByTicks};
use self::shipyard::Shipyard;
use crate::components::ENTITIES;
use crate::harness::{Contender, OURS, TUNED, Unit, Workload};
use floor::Floor;
use frames::{busy, churn, clear, idle, mount, moving, scale, skirmish, view_bytes};
use ours::{Mirrorset, Points};
use store::{Plain, Tuned};
use units::{UNITS, Units, UnitsByChanged, UnitsByTicks};

/// Enters a cast of libraries by a function that is generic over them.
macro_rules! enter {
    (everyone, $($call:tt)+) => {
        enter!(points["shipyard" => Shipyard, "floor" => Floor], $($call)+)
    };
    (points $([$($others:tt)+])?, $($call:tt)+) => {
        enter!([
            OURS => Mirrorset<Points<Plain>>,
            TUNED => Mirrorset<Points<Tuned>>,
            "bevy" => Bevy<ByChanged>,
            "bevy_tuned" => Bevy<ByTicks>
            $(, $($others)+)?
        ], $($call)+)
    };
    (units, $($call:tt)+) => {
        enter!([
            OURS => Mirrorset<Units<Plain>>,
            TUNED => Mirrorset<Units<Tuned>>,
            "bevy" => Bevy<UnitsByChanged>,
            "bevy_tuned" => Bevy<UnitsByTicks>
        ], $($call)+)
    };
    ([$($name:expr => $Library:ty),+], $enter:ident $arguments:tt) => {
        || vec![$(Contender::deferred($name, |name| enter!(@call $enter, $Library, name, $arguments))),+]
    };
    (@call $enter:ident, $Library:ty, $name:ident, ($($argument:expr),*)) => {
        $enter::<$Library>($name, $($argument),*)
    };
}

pub fn workloads() -> Vec<Workload> {
    [sync(), game(), bytes()].into_iter().flatten().collect()
}

fn sync() -> Vec<Workload> {
    let sizes = || {
        vec![
            Contender::deferred(OURS, |name| scale::<Plain>(name, 1_000_000)),
            Contender::deferred(TUNED, |name| scale::<Tuned>(name, 1_000_000)),
            Contender::deferred("small", |name| scale::<Plain>(name, 10_000)),
        ]
    };
    vec![
        Workload::new("sync_1pct", "a frame of 1,000 moves, 100 spawns and 100 despawns", enter!(everyone, busy(1000))),
        Workload::new("sync_sparse", "a frame of 100 moves, 10 spawns and 10 despawns", enter!(everyone, busy(100))),
        Workload::new("sync_idle", "a frame with no change", enter!(everyone, idle())),
        Workload::new("sync_mount", "the first mirroring", enter!(everyone, mount(ENTITIES))),
        Workload::new("sync_scale", "a frame of the same 100 moves among a million; `small` has 10,000", sizes),
    ]
}

fn game() -> Vec<Workload> {
    vec![
        Workload::new("game_clear", "despawn every entity", enter!(points, clear(ENTITIES))),
        Workload::new("game_move_1", "a query moves the random 1% with a velocity", enter!(points, moving(1, 0))),
        Workload::new("game_move_10", "the same with 10%", enter!(points, moving(10, 0))),
        Workload::new("game_move_100", "the same with all", enter!(points, moving(100, 0))),
        Workload::new("game_move_aged", "the same after ten frames of game_churn", enter!(points, moving(100, 10))),
        Workload::new("game_churn", "despawn and respawn a random 10%", enter!(points, churn())),
        Workload::new("game_unit_mount", "the first mirroring of 20,000 six-node units", enter!(units, mount(UNITS))),
        Workload::new("game_unit_clear", "despawn every unit", enter!(units, clear(UNITS))),
        Workload::new("game_unit_frame", "10% move, 1% are hurt, 0.1% are replaced", enter!(units, skirmish(UNITS))),
        Workload::new("game_twoway_1", "the host moves a random 1%; pull and push", || two_way::contenders(1)),
        Workload::new("game_twoway_100", "the same with all", || two_way::contenders(100)),
        Workload::new(
            "game_select",
            "another entity is selected, and each node shows whether it is",
            select::contenders,
        ),
    ]
}

fn bytes() -> Vec<Workload> {
    let entity = || vec![view_bytes::<Points<Plain>>(ENTITIES)];
    let unit = || vec![view_bytes::<Units<Plain>>(UNITS)];
    vec![
        Workload::new("bytes_entity", "the view's heap for a one-node entity", entity).unit(Unit::Bytes).rounds(1),
        Workload::new("bytes_unit", "the view's heap for a six-node unit", unit).unit(Unit::Bytes).rounds(1),
    ]
}
