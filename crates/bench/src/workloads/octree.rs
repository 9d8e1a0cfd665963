//! Finding the visible stars.

use std::f64::consts::TAU;

use mirrorset::prelude::World;
use mirrorset::scene::{AbsoluteMagnitude, Octree, Position, Sight};
use mirrorset::transform::glam::DVec3;

use crate::harness::{Contender, OURS, Rng, Workload, digest, seeded, time};

const STARS: usize = 10_000_000;
const LIMIT: f64 = 6.0;

/// In parsecs. About one star in a thousand is visible in a cube of this size.
const SIDE: f64 = 1700.0;

pub fn workloads() -> Vec<Workload> {
    let about = "list the stars brighter than magnitude 6 among 10M, from a new place each time";
    vec![Workload::new("octree_visible", about, || vec![octree(), scan()])]
}

fn point(rng: &mut Rng, side: f64) -> DVec3 {
    (DVec3::new(rng.f64(), rng.f64(), rng.f64()) - 0.5) * side
}

/// Evenly spread, with magnitudes normally distributed around the Sun's.
fn stars() -> impl Iterator<Item = (Position, AbsoluteMagnitude)> {
    let mut rng = seeded();
    (0..STARS).map(move |_| {
        let normal = (-2.0 * (1.0 - rng.f64()).ln()).sqrt() * (TAU * rng.f64()).cos();
        (Position(point(&mut rng, SIDE)), AbsoluteMagnitude(4.8 + 2.5 * normal))
    })
}

/// `search` gives the rows of the stars that a camera sees.
fn enter(name: &'static str, search: impl Fn(DVec3) -> Vec<u32> + 'static) -> Contender {
    let mut rng = seeded();
    let round = move |skies: &mut Vec<Vec<u32>>| {
        let camera = point(&mut rng, SIDE / 4.0);
        let elapsed = time(1, || skies.push(search(camera)));
        let visible = skies.last().map_or(0, Vec::len);
        assert!((STARS / 1300..STARS / 700).contains(&visible), "{visible} stars are not about 0.1%");
        elapsed
    };
    Contender::new(name, Vec::new(), round, |skies| digest(skies.iter().map(digest).enumerate()))
}

fn octree() -> Contender {
    let mut world = World::new();
    let mut octree = Octree::<Position, AbsoluteMagnitude>::new(&mut world);
    world.spawn_batch(stars());
    octree.update(&world).unwrap();
    enter(OURS, move |camera| {
        octree.visible(&Sight::brighter_than(camera, LIMIT)).iter().map(|seen| seen.entity.index()).collect()
    })
}

/// One packed array, in which each star's range is worked out beforehand, so no logarithm is timed.
fn scan() -> Contender {
    let range_squared = |AbsoluteMagnitude(magnitude)| 100.0 * 10_f64.powf(0.4 * (LIMIT - magnitude));
    let stars = Vec::from_iter(stars().map(|(Position(at), magnitude)| (at, range_squared(magnitude))));
    enter("scan", move |camera| {
        let mut rows = Vec::new();
        for (row, &(at, range_squared)) in stars.iter().enumerate() {
            if at.distance_squared(camera) <= range_squared {
                rows.push(row as u32);
            }
        }
        rows
    })
}
