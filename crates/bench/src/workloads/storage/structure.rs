//! The workloads that every library does in the same steps.

use bevy_ecs::component::Component;
use hecs::ColumnBatchType;

use super::library::{Library, Mirrorset};
use super::peers::{Bevy, Hecs};
use crate::components::{ENTITIES, Health, Position, Velocity, movers};
use crate::harness::{Contender, digest, heap, seeded, time};

pub fn join<L: Library>(name: &'static str) -> Contender {
    const PASSES: usize = 20;
    let mut moves = Vec::from_iter((0..ENTITIES).map(|row| row % 10 == 0));
    seeded().shuffle(&mut moves);
    let mut library = L::new();
    for ((position, velocity), moves) in movers(ENTITIES).zip(moves) {
        library.spawn_one(position, moves.then_some(velocity));
    }
    let round = |library: &mut L| time(PASSES * ENTITIES / 10, || (0..PASSES).for_each(|_| library.advance()));
    Contender::new(name, library, round, L::digest)
}

fn units() -> impl ExactSizeIterator<Item = (Position, Velocity, Health)> {
    (0..ENTITIES).map(|row| (Position::of_row(row), Velocity::of_row(row), Health(row as u32)))
}

pub fn spawn<L: Library>(name: &'static str) -> Contender {
    let round = |library: &mut L| {
        *library = L::new();
        time(ENTITIES, || library.spawn_units(units()))
    };
    Contender::new(name, L::new(), round, L::digest)
}

/// `spawn` by hecs's interface for loaders, which takes a column at a time.
pub fn hecs_columns(name: &'static str) -> Contender {
    fn fill<T: hecs::Component>(batch: &hecs::ColumnBatchBuilder, values: impl Iterator<Item = T>) {
        let mut writer = batch.writer().unwrap();
        values.for_each(|value| assert!(writer.push(value).is_ok()));
    }
    let round = |library: &mut Hecs| {
        *library = Hecs::new();
        time(ENTITIES, || {
            let mut types = ColumnBatchType::new();
            types.add_bundle::<(Position, Velocity, Health)>();
            let batch = types.into_batch(ENTITIES as u32);
            fill(&batch, units().map(|unit| unit.0));
            fill(&batch, units().map(|unit| unit.1));
            fill(&batch, units().map(|unit| unit.2));
            library.0.spawn_column_batch(batch.build().unwrap());
        })
    };
    Contender::new(name, Hecs::new(), round, Hecs::digest)
}

/// In order of spawning. A few entities are spared, so that there is a state to compare.
pub fn despawn<L: Library>(name: &'static str) -> Contender {
    let round = |library: &mut L| {
        *library = L::new();
        macro_rules! register {
            ($($number:literal)+) => { $(library.register::<$number>();)+ };
        }
        register!(4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30);
        library.add_health(&[]);
        let ids = library.spawn_movers(movers(ENTITIES + 100));
        time(ENTITIES, || library.despawn(&ids[..ENTITIES]))
    };
    Contender::new(name, L::new(), round, L::digest)
}

pub fn add_remove<L: Library>(name: &'static str) -> Contender {
    let mut library = L::new();
    let ids = library.spawn_movers(movers(ENTITIES));
    let round = move |library: &mut L| {
        time(ENTITIES, || {
            library.add_health(&ids);
            library.remove_health(&ids);
        })
    };
    Contender::new(name, library, round, L::digest)
}

/// Ours with a call for each entity, as in the libraries that have no batch.
pub fn unbatched(name: &'static str) -> Contender {
    let mut library = Mirrorset::new();
    let ids = library.spawn_movers(movers(ENTITIES));
    let round = move |Mirrorset(world): &mut Mirrorset| {
        time(ENTITIES, || {
            for &id in &ids {
                world.insert(id, (Health(1),)).unwrap();
            }
            for &id in &ids {
                world.remove::<Health>(id).unwrap();
            }
        })
    };
    Contender::new(name, library, round, Mirrorset::digest)
}

/// `add_remove` with the component in a sparse set.
pub fn bevy_sparse(name: &'static str) -> Contender {
    #[derive(Component)]
    #[component(storage = "SparseSet")]
    struct SparseHealth(#[expect(dead_code, reason = "it is only stored")] Health);

    let mut library = Bevy::new();
    let ids = library.spawn_movers(movers(ENTITIES));
    let round = move |Bevy { world, .. }: &mut Bevy| {
        time(ENTITIES, || {
            world.insert_batch(ids.iter().map(|&id| (id, SparseHealth(Health(1)))));
            ids.iter().for_each(|&id| _ = world.entity_mut(id).remove::<SparseHealth>());
        })
    };
    Contender::new(name, library, round, Bevy::digest)
}

pub fn get<L: Library>(name: &'static str) -> Contender {
    let mut library = L::new();
    let mut ids = library.spawn_movers(movers(ENTITIES));
    seeded().shuffle(&mut ids);
    let round =
        move |sum: &mut u32| time(3 * ENTITIES, || (0..3).for_each(|_| *sum = sum.wrapping_add(library.sum(&ids))));
    Contender::new(name, 0, round, |sum| digest([*sum]))
}

pub fn memory<L: Library>(name: &'static str) -> Contender {
    const MILLION: usize = 1_000_000;
    let round = |fingerprint: &mut u64| {
        let (mut library, bytes) = heap::bytes_held(|| {
            let mut library = L::new();
            library.spawn_movers(movers(MILLION));
            library
        });
        *fingerprint = library.digest();
        bytes as f64 / MILLION as f64
    };
    Contender::new(name, 0, round, |fingerprint| *fingerprint)
}
