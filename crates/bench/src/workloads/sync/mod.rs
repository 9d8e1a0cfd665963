//! Mirroring a world into an unordered store of nodes.

mod bevy;
mod floor;
mod library;
mod ours;
mod shipyard;

use self::bevy::{Bevy, BevyTuned};
use self::shipyard::Shipyard;
use crate::components::ENTITIES;
use crate::harness::{Contender, OURS, Rng, Workload, digest, seeded, time};
use floor::Floor;
use library::{Library, Placement};
use ours::Mirrorset;

/// Enters every library by a function that is generic over them.
macro_rules! everyone {
    ($enter:ident($($argument:expr),*)) => {
        || {
            vec![
                $enter::<Mirrorset>(OURS, $($argument),*),
                $enter::<Mirrorset<false>>("mirrorset_plain_host", $($argument),*),
                $enter::<Bevy>("bevy", $($argument),*),
                $enter::<BevyTuned>("bevy_tuned", $($argument),*),
                $enter::<Shipyard>("shipyard", $($argument),*),
                $enter::<Floor>("floor", $($argument),*),
            ]
        }
    };
}

pub fn workloads() -> Vec<Workload> {
    let sizes = || vec![scale(OURS, 1_000_000), scale("small", 10_000)];
    vec![
        Workload::new("sync_1pct", "a frame of 1,000 moves, 100 spawns and 100 despawns", everyone!(busy(1000))),
        Workload::new("sync_sparse", "a frame of 100 moves, 10 spawns and 10 despawns", everyone!(busy(100))),
        Workload::new("sync_idle", "a frame with no change", everyone!(idle())),
        Workload::new("sync_mount", "the first mirroring", everyone!(mount())),
        Workload::new("sync_scale", "a frame of the same 100 moves among a million; `small` has 10,000", sizes),
    ]
}

fn populated<L: Library>(count: usize) -> (L, Vec<L::Id>) {
    let mut library = L::new();
    let ids = (0..count).map(|row| library.spawn(Placement::at(row))).collect();
    (library, ids)
}

fn mirrored<L: Library>(count: usize) -> (L, Vec<L::Id>) {
    let (mut library, ids) = populated::<L>(count);
    library.mirror();
    (library, ids)
}

fn digest_nodes<L: Library>(library: &mut L) -> u64 {
    digest(library.nodes().map(Placement::bits))
}

fn distinct_rows(rng: &mut Rng, count: usize, among: usize) -> Vec<usize> {
    let mut rows = Vec::new();
    while rows.len() < count {
        rows.extend(Some(rng.usize(..among)).filter(|row| !rows.contains(row)));
    }
    rows
}

/// Each frame draws new rows, and looks up their ids off the clock.
fn busy<L: Library>(name: &'static str, moves: usize) -> Contender {
    const FRAMES: usize = 200;
    let (library, mut ids) = mirrored::<L>(ENTITIES);
    let (mut rng, mut spawned) = (seeded(), Vec::with_capacity(moves));
    let mut frame = move |library: &mut L| {
        let moved = Vec::from_iter((0..moves).map(|_| ids[rng.usize(..ENTITIES)]));
        let replaced = distinct_rows(&mut rng, moves / 10, ENTITIES);
        let doomed = Vec::from_iter(replaced.iter().map(|&row| ids[row]));
        let elapsed = time(1, || {
            library.nudge(&moved);
            spawned.extend(replaced.iter().map(|&row| library.spawn(Placement::at(row))));
            library.despawn(&doomed);
            library.mirror();
        });
        replaced.into_iter().zip(spawned.drain(..)).for_each(|(row, id)| ids[row] = id);
        elapsed
    };
    let round = move |library: &mut L| (0..FRAMES).map(|_| frame(library)).sum::<f64>() / FRAMES as f64;
    Contender::new(name, library, round, digest_nodes)
}

fn idle<L: Library>(name: &'static str) -> Contender {
    const FRAMES: usize = 200;
    let round =
        |library: &mut L| time(FRAMES, || (0..FRAMES).for_each(|_| std::hint::black_box(&mut *library).mirror()));
    Contender::new(name, mirrored::<L>(ENTITIES).0, round, digest_nodes)
}

fn mount<L: Library>(name: &'static str) -> Contender {
    let round = |library: &mut L| {
        *library = L::new();
        (*library, _) = populated(ENTITIES);
        time(1, || library.mirror())
    };
    Contender::new(name, L::new(), round, digest_nodes)
}

fn scale(name: &'static str, count: usize) -> Contender {
    const FRAMES: usize = 1000;
    let (library, ids) = mirrored::<Mirrorset>(count);
    let moved = Vec::from_iter(distinct_rows(&mut seeded(), 100, count).into_iter().map(|row| ids[row]));
    let round = move |library: &mut Mirrorset| {
        time(FRAMES, || {
            for _ in 0..FRAMES {
                library.nudge(&moved);
                library.mirror();
            }
        })
    };
    // The worlds differ in size, so only the movement can be compared.
    let movement =
        |library: &mut Mirrorset| digest(library.nodes().map(Placement::nudges).filter(|&nudges| nudges > 0));
    Contender::new(name, library, round, movement)
}
