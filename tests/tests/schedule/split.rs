use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread;

use mirrorset::ecs::{Filtered, Term};
use mirrorset::prelude::*;
use mirrorset::schedule::ParallelQuery;
use mirrorset_tests::seeded;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::support::*;

#[derive(Clone, Debug)]
struct Case {
    /// Whether each entity has health, has a score, and was written before the loop.
    rows: Vec<(bool, bool, bool)>,
    grouped: bool,
}

/// All that readers and the world show after `write`.
fn observe(case: &Case, write: impl FnOnce(&mut World)) -> String {
    let mut world = World::new();
    if case.grouped {
        world.group::<(Health, Score)>().unwrap();
    }
    let entities = world.spawn_batch(case.rows.iter().map(|_| (0_u8,)));
    for (number, (&entity, &(health, ..))) in (0..).zip(entities.iter().zip(&case.rows)) {
        health.then(|| world.insert(entity, (Health(number),)).unwrap());
    }
    for (number, (&entity, &(_, score, _))) in (0..).zip(entities.iter().zip(&case.rows).rev()) {
        score.then(|| world.insert(entity, (Score(number),)).unwrap());
    }
    let (mut healths, mut scores) = (world.diff_reader::<Health>(), world.change_reader::<Score>());
    let existing = (healths.read(&world).count(), scores.read(&world).count());
    for (&entity, _) in entities.iter().zip(&case.rows).filter(|(_, row)| row.2) {
        world.get_mut::<Health>(entity).into_iter().for_each(|mut health| health.0 += 1000);
    }
    write(&mut world);
    let changes = (healths.read(&world).collect::<Vec<_>>(), scores.read(&world).collect::<Vec<_>>());
    format!("{existing:?} {changes:?} {:?}", world.query::<Or<(&Health, &Score)>>().iter().collect::<Vec<_>>())
}

fn check<Q: Term>(case: &Case, parts: usize, visit: impl Fn(Q::Item<'_>) + Sync) {
    let serial = observe(case, |world| world.query_mut::<Q>().for_each(&visit));
    let backwards = observe(case, |world| {
        world.query_mut::<Q>().split(parts, 0, |parts| parts.into_iter().rev().flatten().for_each(&visit));
    });
    assert_eq!(backwards, serial);
    assert_eq!(observe(case, |world| world.query_mut::<Q>().par_for_each(&visit)), serial);
}

fn touch(health: Option<Mut<Health>>, score: Option<Mut<Score>>) {
    health.filter(|health| health.0 % 3 != 0).into_iter().for_each(|mut health| health.0 += 7);
    score.filter(|score| score.0 % 2 != 0).into_iter().for_each(|mut score| score.0 += 9);
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn readers_cannot_tell_a_split_loop_from_a_plain_one(rows in vec(any::<(bool, bool, bool)>(), 0..400), grouped: bool, parts in 0..9_usize) {
        let case = Case { rows, grouped };
        check::<(&mut Health, &mut Score)>(&case, parts, |(health, score)| touch(Some(health), Some(score)));
        check::<(&mut Score, Option<&mut Health>)>(&case, parts, |(score, health)| touch(health, Some(score)));
        check::<Or<(&mut Health, &mut Score)>>(&case, parts, |(health, score)| touch(health, score));
        check::<Filtered<&mut Health, Without<Score>>>(&case, parts, |health| touch(Some(health), None));
    }
}

fn units(count: u32) -> World {
    let mut world = World::new();
    world.spawn_batch((0..count).map(|number| (Health(number),)));
    world
}

#[test]
fn parts_respect_both_limits() {
    let sizes = |most_parts, least_rows| {
        let mut world = units(10);
        world.query_mut::<&Health>().split(most_parts, least_rows, |parts| {
            parts.into_iter().map(|part| part.into_iter().count()).collect::<Vec<_>>()
        })
    };
    assert_eq!([sizes(3, 1), sizes(3, 6), sizes(0, 0), sizes(2, usize::MAX)], [&[4, 4, 2][..], &[6, 4], &[10], &[10]]);
}

#[test]
fn collected_items_keep_the_order_of_a_plain_loop() {
    let even = units(1000).query::<&Health>().par_filter_map(|health| (health.0 % 2 == 0).then_some(health.0));
    assert_eq!(even, (0..1000).step_by(2).collect::<Vec<_>>());
}

#[test]
fn writes_survive_a_panic_and_a_leaked_part() {
    let mut world = units(200);
    let mut reader = world.diff_reader::<Health>();
    assert_eq!(reader.read(&world).count(), 200);
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        world.query_mut::<&mut Health>().split(2, 1, |mut parts| {
            let first = parts.remove(0);
            std::mem::forget(parts);
            thread::scope(|scope| {
                scope.spawn(|| {
                    for mut health in first {
                        assert!(health.0 < 3, "the fourth unit is cursed");
                        health.0 += 50;
                    }
                });
            });
        });
    }));
    assert!(outcome.is_err());
    let diffs: Vec<_> = reader.read(&world).map(|diff| (diff.old.unwrap().0, diff.new.unwrap().0)).collect();
    assert_eq!(diffs, [(0, 50), (1, 51), (2, 52)]);
}
