//! `Position += Velocity` for every entity, with groups where a library has them.

use std::hint::black_box;

use super::library::{Library, Mirrorset};
use super::peers::{Bevy, Hecs, Shipyard, Sparsey};
use crate::components::{ENTITIES, Health, Position, Velocity, movers};
use crate::harness::{Contender, OURS, digest, time};

const PASSES: usize = 10;

fn enter<L: Library>(name: &'static str, mut library: L, mut pass: impl FnMut(&mut L) + 'static) -> Contender {
    Contender::deferred(name, |name| {
        library.spawn_movers(movers(ENTITIES));
        let round =
            move |library: &mut L| time(PASSES * ENTITIES, || (0..PASSES).for_each(|_| pass(black_box(library))));
        Contender::new(name, library, round, L::digest)
    })
}

fn grouped() -> Mirrorset {
    let mut library = Mirrorset::new();
    library.0.group::<(Position, Velocity)>().unwrap();
    library
}

fn slices(library: &mut Mirrorset) -> (&mut [Position], &[Velocity]) {
    library.0.query_mut::<(&mut Position, &Velocity)>().into_slices().unwrap()
}

pub fn by_rows() -> Vec<Contender> {
    let sparsey = sparsey::World::builder().add_group::<(Position, Velocity)>().register::<Health>().build();
    vec![
        enter(OURS, grouped(), Mirrorset::advance),
        enter("bevy", Bevy::new(), Bevy::advance),
        enter("hecs", Hecs::new(), Hecs::advance),
        enter("shipyard", Shipyard::new(), Shipyard::advance),
        enter("sparsey", Sparsey(sparsey), Sparsey::advance),
    ]
}

/// Four rows are three whole vectors. A plain zip over rows of 12 bytes does not vectorise as well.
#[inline(never)]
fn advance_slices(positions: &mut [Position], velocities: &[Velocity]) {
    let advance_each = |positions: &mut [Position], velocities: &[Velocity]| {
        positions.iter_mut().zip(velocities).for_each(|(position, velocity)| position.advance(velocity));
    };
    let ((positions, last_positions), (velocities, last_velocities)) =
        (positions.as_chunks_mut::<4>(), velocities.as_chunks::<4>());
    positions.iter_mut().zip(velocities).for_each(|(positions, velocities)| advance_each(positions, velocities));
    advance_each(last_positions, last_velocities);
}

pub fn by_slices() -> Vec<Contender> {
    let ours = enter(OURS, grouped(), |library| {
        let (positions, velocities) = slices(library);
        advance_slices(positions, velocities);
    });
    let bevy = enter("bevy_tuned", Bevy::new(), |library| {
        for (mut positions, velocities) in library.movers.contiguous_iter_mut(&mut library.world).unwrap() {
            advance_slices(&mut positions, velocities);
        }
    });
    vec![ours, bevy, floor()]
}

fn floor() -> Contender {
    let (positions, velocities): (Vec<_>, Vec<_>) =
        movers(ENTITIES).map(|(position, velocity)| (position.0, velocity.0)).unzip();
    let round = move |positions: &mut Vec<[f32; 3]>| {
        time(PASSES * ENTITIES, || {
            for _ in 0..PASSES {
                let lanes = black_box(positions.as_flattened_mut()).iter_mut().zip(velocities.as_flattened());
                lanes.for_each(|(position, velocity)| *position += velocity);
            }
        })
    };
    Contender::new("floor", positions, round, |positions| digest(positions.iter().map(|&lanes| Position(lanes).bits())))
}

/// Bevy always tracks. Our reader takes each pass's marks, so that every pass sets them afresh.
fn with_reader(name: &'static str, mut library: Mirrorset, pass: impl Fn(&mut Mirrorset) + 'static) -> Contender {
    let mut reader = library.0.change_reader::<Position>();
    enter(name, library, move |library| {
        pass(library);
        assert!(reader.read(&library.0).next().is_some());
    })
}

pub fn by_for_loop() -> Vec<Contender> {
    let mut library = Mirrorset::new();
    let velocity_reader = library.0.change_reader::<Velocity>();
    let ours = with_reader(OURS, library, move |library| {
        // The column is tracked while its reader lives.
        let _ = &velocity_reader;
        for (mut position, velocity) in library.0.query_mut::<(&mut Position, &Velocity)>() {
            position.advance(velocity);
        }
    });
    let bevy = enter("bevy", Bevy::new(), |library| {
        for (mut position, velocity) in library.movers.iter_mut(&mut library.world) {
            position.advance(velocity);
        }
    });
    vec![ours, bevy]
}

pub fn tracked() -> Vec<Contender> {
    let marking_at_once = |library: &mut Mirrorset| {
        let (positions, velocities) = slices(library);
        positions.iter_mut().zip(velocities).for_each(|(position, velocity)| position.advance(velocity));
    };
    vec![
        with_reader(OURS, grouped(), marking_at_once),
        with_reader("mirrorset_guards", grouped(), Mirrorset::advance),
        enter("bevy", Bevy::new(), Bevy::advance),
    ]
}
