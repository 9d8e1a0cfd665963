//! Derived values and live lists: `live_*`.

mod groups;
mod ours;
mod recompute;
mod tree;

use ours::Mirrorset;
use recompute::Recompute;
use tree::{Frames, build, frames, heap};

use crate::harness::{Contender, OURS, Unit, Workload};

const ENTITIES: usize = 100_000;

pub fn workloads() -> Vec<Workload> {
    let tree = |kind: Frames| {
        move || {
            vec![
                Contender::deferred(OURS, move |name| frames::<Mirrorset>(name, ENTITIES, kind)),
                Contender::deferred("recompute", move |name| frames::<Recompute>(name, ENTITIES, kind)),
                Contender::deferred("small", move |name| frames::<Mirrorset>(name, ENTITIES / 10, kind)).resized(),
                Contender::deferred("large", move |name| frames::<Mirrorset>(name, ENTITIES * 10, kind)).resized(),
            ]
        }
    };
    let builds = || {
        let large = build::<Mirrorset>("large", ENTITIES * 10).resized();
        vec![build::<Mirrorset>(OURS, ENTITIES), build::<Recompute>("recompute", ENTITIES), large]
    };
    let heaps = || vec![heap(OURS, ENTITIES), heap("large", ENTITIES * 10)];
    vec![
        Workload::new("live_resize", "one leaf's size changes, in a sorted tree with a window", tree(Frames::Resize))
            .rounds(8),
        Workload::new("live_toggle", "a tenth of that tree closes, then opens", tree(Frames::Toggle)).rounds(8),
        Workload::new("live_jump", "its window jumps to a random position", tree(Frames::Jump)).rounds(8),
        Workload::new("live_search", "a new search, which 1% match", tree(Frames::Search)).rounds(8),
        Workload::new("live_build", "its first push", builds).rounds(3),
        Workload::new("live_bytes", "its heap for each entity, with the rolled-up sizes", heaps)
            .unit(Unit::Bytes)
            .rounds(1),
        Workload::new("live_groups", "100 of 100,000 rows change; each team's sum and top three", groups::contenders),
    ]
}
