//! Bodies that the host moves, as a physics engine does. The world follows.

mod bevy;
mod ours;

use super::bevy::{Bevy, ByChanged, ByTicks};
use super::frames::{distinct_rows, frames_for};
use super::ours::{Mirrorset, Points};
use super::store::{Plain, Tuned};
use crate::components::ENTITIES;
use crate::harness::{Contender, OURS, TUNED, digest, mean, seeded, time};

trait TwoWay: Sized + 'static {
    /// The host's handle of a body. It holds the id of its owner too, as an engine's user data does.
    type Body: Copy;

    /// A mirrored world, and its bodies in order of spawning.
    fn with_bodies(count: usize) -> (Self, Vec<Self::Body>);
    /// The host moves these bodies and lists them; the world takes their placements, and is mirrored.
    fn frame(&mut self, bodies: &[Self::Body]);
    /// Fingerprints of the world and of the host.
    fn digests(&mut self) -> [u64; 2];
}

pub fn contenders(percent: usize) -> Vec<Contender> {
    vec![
        enter::<Mirrorset<Points<Plain>>>(OURS, percent),
        enter::<Mirrorset<Points<Tuned>>>(TUNED, percent),
        enter::<Mirrorset<ours::ManualHost>>("mirrorset_docs", percent),
        enter::<bevy::Simulated<Bevy<ByChanged>>>("bevy", percent),
        enter::<bevy::Simulated<Bevy<ByTicks>>>("bevy_tuned", percent),
    ]
}

/// Each frame draws new bodies, which the host steps in the order that it keeps them.
fn enter<L: TwoWay>(name: &'static str, percent: usize) -> Contender {
    Contender::deferred(name, move |name| {
        let ((library, bodies), mut rng) = (L::with_bodies(ENTITIES), seeded());
        let mut frame = move |library: &mut L| {
            if percent == 100 {
                return time(1, || library.frame(&bodies));
            }
            let mut rows = distinct_rows(&mut rng, ENTITIES * percent / 100, ENTITIES);
            rows.sort_unstable();
            let moved = Vec::from_iter(rows.into_iter().map(|row| bodies[row]));
            time(1, || library.frame(&moved))
        };
        let round = move |library: &mut L| mean(frames_for(percent), || frame(library));
        Contender::new(name, library, round, |library| digest([library.digests()]))
    })
}
