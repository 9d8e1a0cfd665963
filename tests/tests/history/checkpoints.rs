use std::panic::{AssertUnwindSafe, catch_unwind};

use mirrorset::ecs::RewindError;
use mirrorset::ecs::Source;
use mirrorset::history::*;
use mirrorset::prelude::*;
use mirrorset_tests::measure_allocations;

use crate::fixture::*;

/// Its outcome depends on the order of a query, and on the ids that it is given.
pub fn simulate(world: &mut World, frame: u32) {
    let mut carried = frame;
    let mut spent = Vec::new();
    for (unit, mut health, speed) in world.query_mut::<(Entity, &mut Health, &Speed)>() {
        carried = (carried * 31 + health.0 + speed.0 + unit.index()) % 1009;
        health.0 = carried;
        spent.extend(carried.is_multiple_of(11).then_some(unit));
    }
    spent.into_iter().for_each(|unit| world.despawn(unit).unwrap());
    world.spawn_batch((0..2).map(|n| (Health(carried), Speed(n))));
}

#[test]
fn eight_frames_are_replayed_every_frame() {
    let (mut world, mut straight) = (World::new(), World::new());
    for world in [&mut world, &mut straight] {
        world.group::<(Health, Speed)>().unwrap();
        world.spawn_batch((0..20).map(|n| (Health(n), Speed(n))));
    }
    let mut checkpoints = Checkpoints::new(&mut world, &registry(), 8);
    for frame in 0..100 {
        checkpoints.save(&mut world).unwrap();
        simulate(&mut world, frame);
        simulate(&mut straight, frame);

        let (oldest, first) = (checkpoints.iter().next().unwrap(), frame.saturating_sub(7));
        checkpoints.rewind(&mut world, oldest).unwrap();
        simulate(&mut world, first);
        for again in first + 1..=frame {
            checkpoints.save(&mut world).unwrap();
            simulate(&mut world, again);
        }
        assert_eq!((state(&world), order(&world)), (state(&straight), order(&straight)));
    }
}

#[test]
fn the_cost_does_not_follow_the_size_of_the_world() {
    let bytes_at = |size: u32| {
        let mut world = World::new();
        let list = named(&mut world, "list");
        let rows = Vec::from_iter((0..size).map(|_| child(&mut world, list, "row")));
        let mut checkpoints = Checkpoints::new(&mut world, &registry(), 2);
        let mut frame = || {
            let checkpoint = checkpoints.save(&mut world).unwrap();
            world.get_mut::<Name>(rows[3]).unwrap().0.push('!');
            world.despawn(rows[5]).unwrap();
            child(&mut world, list, "new");
            checkpoints.rewind(&mut world, checkpoint).unwrap();
        };
        (0..4).for_each(|_| frame());
        measure_allocations(frame).bytes_total
    };
    assert_eq!(bytes_at(10_000), bytes_at(100));
}

#[test]
fn a_rewind_reaches_readers_only_where_something_changed() {
    let mut world = World::new();
    let units = world.spawn_batch((0..100).map(|n| (Health(n),)));
    let mut checkpoints = Checkpoints::new(&mut world, &registry(), 8);
    let mut reader = watch(&mut world, Source::component::<Health>());
    let start = checkpoints.save(&mut world).unwrap();
    world.despawn(units[1]).unwrap();
    world.spawn((Health(0),));

    checkpoints.rewind(&mut world, start).unwrap();
    assert_eq!(news(&mut reader, &world), [(units[1], ChangeKind::Changed)]);
}

#[test]
fn a_checkpoint_that_is_gone_is_refused() {
    let (mut world, registry) = (World::new(), registry());
    let mut checkpoints = Checkpoints::new(&mut world, &registry, 2);
    let [evicted, kept, passed] = [(); 3].map(|()| checkpoints.save(&mut world).unwrap());
    checkpoints.rewind(&mut world, kept).unwrap();
    for gone in [evicted, passed] {
        assert_eq!(checkpoints.rewind(&mut world, gone), Err(HistoryError::CheckpointGone));
    }
    assert_eq!(checkpoints.rewind(&mut World::new(), kept), Err(HistoryError::World(WorldError::WrongWorld)));

    Snapshot::take(&world, &registry).unwrap().restore(&mut world).unwrap();
    assert_eq!(checkpoints.rewind(&mut world, kept), Err(HistoryError::CheckpointGone));
}

#[test]
fn a_refused_rewind_can_be_tried_again() {
    let mut world = World::new();
    let unit = world.spawn((Health(1),));
    let mut checkpoints = Checkpoints::new(&mut world, &registry(), 1);
    let (start, expected) = (checkpoints.save(&mut world).unwrap(), state(&world));
    world.insert(unit, (Health(2), Stray)).unwrap();
    assert!(matches!(checkpoints.rewind(&mut world, start), Err(HistoryError::Unregistered { .. })));
    world.remove::<Stray>(unit);

    let mut commands = world.commands();
    commands.spawn((Health(3),));
    assert_eq!(checkpoints.rewind(&mut world, start), Err(HistoryError::Rewind(RewindError::IdsReserved)));
    assert_eq!(world.get(unit), Some(&Health(2)));
    commands.apply(&mut world).unwrap();
    checkpoints.rewind(&mut world, start).unwrap();
    assert_eq!(state(&world), expected);
}

#[test]
fn a_panic_in_a_rewind_costs_the_checkpoints_and_not_the_world() {
    #[derive(Clone, PartialEq)]
    struct Fuse(bool);
    impl Drop for Fuse {
        fn drop(&mut self) {
            assert!(!self.0, "the fuse was lit");
        }
    }
    let (mut world, mut registry) = (World::new(), registry());
    registry.keep::<Fuse>("fuse").unwrap();
    let mut checkpoints = Checkpoints::new(&mut world, &registry, 8);
    let start = checkpoints.save(&mut world).unwrap();
    world.spawn((Fuse(true),));
    assert!(catch_unwind(AssertUnwindSafe(|| checkpoints.rewind(&mut world, start))).is_err());

    assert_eq!(checkpoints.rewind(&mut world, start), Err(HistoryError::CheckpointGone));
    let fresh = checkpoints.save(&mut world).unwrap();
    let unit = world.spawn((Health(1),));
    checkpoints.rewind(&mut world, fresh).unwrap();
    assert_eq!((world.len(), world.spawn(())), (0, unit));
}

/// If each rewind scanned the unread changes, this would take four billion steps.
#[test]
fn rewind_ignores_a_stalled_reader() {
    const UNREAD: usize = 200_000;
    let mut world = World::new();
    let mut stalled = watch(&mut world, mirrorset::ecs::Source::component::<Camera>());
    let mut checkpoints = Checkpoints::new(&mut world, &registry(), 1);
    world.spawn_batch((0..UNREAD).map(|_| (Camera(0),)));
    let start = checkpoints.save(&mut world).unwrap();
    for _ in 0..20_000 {
        world.spawn(());
        checkpoints.rewind(&mut world, start).unwrap();
    }
    assert_eq!(news(&mut stalled, &world).len(), UNREAD);
}

#[test]
fn a_stalled_reader_learns_of_each_id_that_a_rewind_took_back() {
    let mut world = World::new();
    let crowd = world.spawn_batch((0..100).map(|n| (Health(n),)));
    let mut checkpoints = Checkpoints::new(&mut world, &registry(), 2);
    let start = checkpoints.save(&mut world).unwrap();
    let ship = world.spawn((Health(1),));
    let mut stalled = watch(&mut world, mirrorset::ecs::Source::component::<Health>());
    world.despawn(crowd[0]).unwrap();
    world.query_mut::<&mut Health>().for_each(|mut health| health.0 += 1);
    for _ in 0..3 {
        checkpoints.rewind(&mut world, start).unwrap();
        assert_eq!(world.spawn((Health(2),)), ship);
    }
    let (changed, others): (Vec<_>, Vec<_>) =
        news(&mut stalled, &world).into_iter().partition(|&(_, kind)| kind == ChangeKind::Changed);
    assert_eq!((changed.len(), others), (100, vec![(ship, ChangeKind::Removed), (ship, ChangeKind::Added)]));
}
