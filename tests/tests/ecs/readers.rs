//! Change readers and diff readers.

use ChangeKind::{Added, Changed, Removed};
use mirrorset::ecs::Source;
use mirrorset::prelude::*;
use mirrorset_tests::measure_allocations;

use crate::fixtures::*;

/// One unit, which both readers have seen with `Health(1)`.
fn watched_unit() -> (World, Entity, ChangeReader<Health>, DiffReader<Health>) {
    let mut world = World::new();
    let unit = world.spawn((Health(1),));
    let (mut plain, mut with_values) = (world.change_reader(), world.diff_reader());
    assert_eq!(changes(&mut plain, &world), [(unit, Added)]);
    assert_eq!(diffs(&mut with_values, &world), [(unit, None, Some(Health(1)))]);
    (world, unit, plain, with_values)
}

#[test]
fn late_reader_sees_the_removal() {
    let (mut world, unit, mut late, mut prompt) = watched_unit();
    world.despawn(unit).unwrap();
    for _ in 0..15 {
        diffs(&mut prompt, &world);
    }
    assert_eq!(changes(&mut late, &world), [(unit, Removed)]);
    assert_eq!(changes(&mut late, &world), []);
}

#[test]
fn removal_carries_the_value_last_seen() {
    let (mut world, unit, mut other, mut reader) = watched_unit();
    world.get_mut::<Health>(unit).unwrap().0 = 2;
    changes(&mut other, &world);
    world.insert(unit, (Health(3),)).unwrap();
    world.despawn(unit).unwrap();
    assert_eq!(diffs(&mut reader, &world), [(unit, Some(Health(1)), None)]);
}

#[test]
fn readers_advance_independently() {
    let (mut world, unit, _, mut fast) = watched_unit();
    let mut slow = world.diff_reader::<Health>();
    diffs(&mut slow, &world);
    for frame in 1..=30 {
        world.get_mut::<Health>(unit).unwrap().0 += 1;
        let now = Some(Health(frame + 1));
        assert_eq!(diffs(&mut fast, &world), [(unit, Some(Health(frame)), now)]);
        if frame % 10 == 0 {
            assert_eq!(diffs(&mut slow, &world), [(unit, Some(Health(frame - 9)), now)]);
        }
    }
}

#[test]
fn clearing_the_world_keeps_readers_alive() {
    let (mut world, unit, mut reader, _) = watched_unit();
    world.clear();
    assert_eq!(changes(&mut reader, &world), [(unit, Removed)]);
    let newcomer = world.spawn((Health(2),));
    assert_eq!(changes(&mut reader, &world), [(newcomer, Added)]);
}

#[test]
fn stalled_reader_holds_bounded_memory() {
    let (mut world, unit, mut stalled, mut stalled_with_values) = watched_unit();
    let mut prompt = world.change_reader::<Health>();
    let mut spark = world.spawn((Health(0),));
    let mut churn = |frames| {
        for _ in 0..frames {
            world.despawn(spark).unwrap();
            spark = world.spawn((Health(0),));
            world.get_mut::<Health>(unit).unwrap().0 += 1;
            prompt.read(&world).for_each(drop);
        }
    };
    churn(1_000);
    assert_eq!(measure_allocations(|| churn(99_000)).bytes_current, 0);

    assert_eq!(changes(&mut stalled, &world), [(unit, Changed), (spark, Added)]);
    assert_eq!(
        diffs(&mut stalled_with_values, &world),
        [(unit, Some(Health(1)), Some(Health(100_001))), (spark, None, Some(Health(0)))]
    );
}

#[test]
fn dropping_a_stalled_reader_frees_its_backlog() {
    let (mut world, _, stalled, mut prompt) = watched_unit();
    world.spawn_batch((0..10_000).map(|n| (Health(n),)));
    diffs(&mut prompt, &world);
    assert!(measure_allocations(|| drop(stalled)).bytes_current <= -10_000 * 8);
}

#[test]
fn steady_frame_allocates_nothing() {
    let (mut world, unit, mut plain, mut with_values) = watched_unit();
    let mut frame = || {
        world.get_mut::<Health>(unit).unwrap().0 += 1;
        world.query_mut::<&mut Health>().for_each(|mut health| health.0 += 1);
        assert_eq!((plain.read(&world).count(), with_values.read(&world).count()), (1, 1));
    };
    (0..3).for_each(|_| frame());
    assert_eq!(measure_allocations(frame).count_total, 0);
}

#[test]
fn only_net_changes_are_reported() {
    let (mut world, unit, mut plain, mut with_values) = watched_unit();
    let spark = world.spawn((Health(0),));
    world.despawn(spark).unwrap();
    world.remove::<Health>(unit);
    world.insert(unit, (Health(2),)).unwrap();
    assert_eq!(changes(&mut plain, &world), [(unit, Changed)]);
    assert_eq!(diffs(&mut with_values, &world), [(unit, Some(Health(1)), Some(Health(2)))]);
}

#[test]
fn guard_reports_writes_and_not_reads() {
    let (mut world, unit, mut reader, _) = watched_unit();
    assert_eq!(world.get_mut::<Health>(unit).unwrap().0, 1);
    world.query_mut::<&mut Health>().for_each(|health| assert_eq!(health.0, 1));
    assert!(!world.get_mut::<Health>(unit).unwrap().set_if_different(Health(1)));
    assert_eq!(changes(&mut reader, &world), []);

    assert!(world.get_mut::<Health>(unit).unwrap().set_if_different(Health(2)));
    assert_eq!(changes(&mut reader, &world), [(unit, Changed)]);
    world.get_mut::<Health>(unit).unwrap().into_inner();
    assert_eq!(changes(&mut reader, &world), [(unit, Changed)]);
}

#[test]
fn dropped_iterator_counts_as_read() {
    let (mut world, unit, mut plain, mut with_values) = watched_unit();
    world.despawn(unit).unwrap();
    drop((plain.read(&world), with_values.read(&world)));
    assert_eq!((plain.read(&world).count(), with_values.read(&world).count()), (0, 0));
}

#[test]
fn moving_among_siblings_changes_only_the_mover() {
    let mut world = World::new();
    let [parent, first, second] = spawn_empty(&mut world);
    let mut reader = world.relation_reader::<ChildOf>();
    world.set_parent::<ChildOf>(first, parent).unwrap();
    world.set_parent::<ChildOf>(second, parent).unwrap();
    assert!(reader.read(&world).map(|change| change.new).eq([Some(&parent); 2]));

    world.set_parent::<ChildOf>(second, parent).unwrap();
    assert_eq!(changes(&mut reader, &world), []);
    world.insert_before::<ChildOf>(second, first).unwrap();
    assert_eq!(changes(&mut reader, &world), [(second, Changed)]);
}

#[test]
fn entities_themselves_can_be_followed() {
    let mut world = World::new();
    let [early] = spawn_empty(&mut world);
    let mut reader = world.source_reader(Source::entities());
    assert_eq!(reader.source(), Source::entities());
    assert!(reader.try_read(&world).unwrap().eq([(early, Added)]));
    world.replace(early, (Frozen,)).unwrap();
    assert_eq!(reader.try_read(&world).unwrap().count(), 0);
    world.despawn(early).unwrap();
    assert!(reader.try_read(&world).unwrap().eq([(early, Removed)]));
}

#[test]
fn readers_on_several_threads_each_get_everything() {
    let mut world = World::new();
    let mut readers = [(); 4].map(|()| world.change_reader::<Health>());
    for _ in 0..20 {
        world.spawn_batch((0..100).map(|n| (Health(n),)));
        let world = &world;
        std::thread::scope(|scope| {
            for reader in &mut readers {
                scope.spawn(move || assert_eq!(reader.read(world).count(), 100));
            }
        });
    }
}
