use std::panic::{AssertUnwindSafe, catch_unwind};

use mirrorset::ecs::RewindError;
use mirrorset::ecs::Source;
use mirrorset::history::*;
use mirrorset::prelude::*;

use crate::fixture::*;

#[test]
fn replay_reissues_the_same_ids() {
    let mut world = World::new();
    world.group::<(Health, Speed)>().unwrap();
    let units = world.spawn_batch((0..8).map(|n| (Health(n), Speed(n))));
    world.despawn(units[2]).unwrap();
    world.despawn(units[5]).unwrap();
    let snapshot = Snapshot::take(&world, &registry()).unwrap();
    let play = |world: &mut World| {
        let spawned = [world.spawn((Health(8), Speed(8))), world.spawn((Health(9),)), world.spawn((Speed(10),))];
        world.despawn(units[0]).unwrap();
        world.remove::<Speed>(units[3]).unwrap();
        let mut commands = world.commands();
        let queued = commands.spawn((Health(11), Speed(11)));
        commands.apply(world).unwrap();
        (spawned, queued, order(world))
    };

    let first = play(&mut world);
    snapshot.restore(&mut world).unwrap();
    assert_eq!(play(&mut world), first);
}

#[test]
fn readers_see_only_the_values_that_differ() {
    let mut world = World::new();
    let units = world.spawn_batch((0..100).map(|n| (Health(n),)));
    let snapshot = Snapshot::take(&world, &registry()).unwrap();
    world.insert(units[7], (Health(0),)).unwrap();
    let mut reader = watch(&mut world, Source::component::<Health>());

    snapshot.restore(&mut world).unwrap();
    assert_eq!(news(&mut reader, &world), [(units[7], ChangeKind::Changed)]);
}

#[test]
fn only_the_child_that_moved_is_moved_back() {
    let mut world = World::new();
    let list = named(&mut world, "list");
    let rows = Vec::from_iter((0..50).map(|_| child(&mut world, list, "row")));
    let snapshot = Snapshot::take(&world, &registry()).unwrap();
    world.insert_before::<ChildOf>(rows[40], rows[0]).unwrap();
    let mut reader = watch(&mut world, Source::relation::<ChildOf>());

    snapshot.restore(&mut world).unwrap();
    assert_eq!(children(&world, list), rows);
    assert_eq!(news(&mut reader, &world), [(rows[40], ChangeKind::Changed)]);
}

#[test]
fn a_revived_entity_nets_out_and_a_reissued_id_does_not() {
    let mut world = World::new();
    let old = named(&mut world, "old");
    let snapshot = Snapshot::take(&world, &registry()).unwrap();
    let ship = named(&mut world, "ship");
    let mut reader = watch(&mut world, Source::component::<Name>());
    world.despawn(old).unwrap();

    snapshot.restore(&mut world).unwrap();
    assert_eq!(named(&mut world, "rock"), ship);
    let expected = [(ship, ChangeKind::Removed), (old, ChangeKind::Changed), (ship, ChangeKind::Added)];
    assert_eq!(news(&mut reader, &world), expected);
}

#[test]
fn one_id_in_two_timelines_is_two_entities() {
    let (mut world, registry) = (World::new(), registry());
    let start = Snapshot::take(&world, &registry).unwrap();
    let id = named(&mut world, "ship");
    let with_ship = Snapshot::take(&world, &registry).unwrap();
    start.restore(&mut world).unwrap();
    assert_eq!(world.spawn((Name("rock".into()), Camera(1))), id);
    let mut reader = watch(&mut world, Source::entities());

    with_ship.restore(&mut world).unwrap();
    assert_eq!(news(&mut reader, &world), [(id, ChangeKind::Removed), (id, ChangeKind::Added)]);
    assert_eq!((world.get(id), world.get::<Camera>(id)), (Some(&Name("ship".into())), None));
    with_ship.restore(&mut world).unwrap();
    assert_eq!(news(&mut reader, &world), []);
}

#[test]
fn left_out_types_stay_as_they_are() {
    struct Follows;
    impl Relation for Follows {
        const ON_DESPAWN: OnDespawn = OnDespawn::Cascade;
    }
    let (mut world, mut registry) = (World::new(), registry());
    registry.leave_out_relation::<Follows>("follows").unwrap();
    registry.leave_out_resource::<Camera>("main_camera").unwrap();
    let player = named(&mut world, "player");
    let camera = world.spawn((Camera(1),));
    world.set_parent::<ChildOf>(camera, player).unwrap();
    let snapshot = Snapshot::take(&world, &registry).unwrap();

    let car = named(&mut world, "car");
    world.set_parent::<ChildOf>(camera, car).unwrap();
    world.set_parent::<Follows>(player, car).unwrap();
    world.insert(camera, (Camera(2),)).unwrap();
    world.insert_resource(Camera(3));
    snapshot.restore(&mut world).unwrap();

    assert_eq!(Vec::from_iter(world.entities()), [player, camera]);
    assert_eq!(children(&world, player), [camera]);
    assert_eq!(world.hierarchy::<Follows>().parent(player), None);
    assert_eq!((world.get(camera), world.resource()), (Some(&Camera(2)), Some(&Camera(3))));
}

#[test]
fn a_type_that_would_be_lost_is_named() {
    let (mut world, registry) = (World::new(), registry());
    let snapshot = Snapshot::take(&world, &registry).unwrap();
    let stray = world.spawn((Stray,));
    let message = "`history::fixture::Stray` is neither kept nor left out; register it with `keep` or `leave_out`";
    assert_eq!(Snapshot::take(&world, &registry).unwrap_err().to_string(), message);
    assert_eq!(snapshot.restore(&mut world).unwrap_err().to_string(), message);
    assert!(world.has::<Stray>(stray));

    world.despawn(stray).unwrap();
    world.insert_resource(Stray);
    assert!(Snapshot::take(&world, &registry).unwrap_err().to_string().contains("`keep_resource`"));
}

#[test]
fn a_restore_waits_for_queued_spawns() {
    let (mut world, registry) = (World::new(), registry());
    let before = Snapshot::take(&world, &registry).unwrap();
    let mut commands = world.commands();
    let queued = commands.spawn((Health(1),));
    let during = Snapshot::take(&world, &registry).unwrap();
    assert_eq!(before.restore(&mut world), Err(HistoryError::Rewind(RewindError::IdsReserved)));

    commands.apply(&mut world).unwrap();
    during.restore(&mut world).unwrap();
    assert!(world.is_empty());
    assert_ne!(world.spawn(()), queued);
    before.restore(&mut world).unwrap();
    assert_eq!(world.spawn(()), queued);
}

#[test]
fn a_group_stays_aligned_if_it_is_new_or_partly_left_out() {
    let mut world = World::new();
    let units = world.spawn_batch((0..12).map(|n| (Health(n),)));
    let snapshot = Snapshot::take(&world, &registry()).unwrap();
    world.group::<(Health, Camera)>().unwrap();
    for n in [9, 2, 7] {
        world.insert(units[n], (Camera(n as u32),)).unwrap();
    }

    snapshot.restore(&mut world).unwrap();
    let pairs = Vec::from_iter(world.query::<(&Health, &Camera)>().iter().map(|(health, camera)| (health.0, camera.0)));
    assert_eq!(pairs, [(2, 2), (7, 7), (9, 9)]);
}

#[test]
fn a_panicking_drop_leaves_the_world_restorable() {
    struct Bomb;
    impl Drop for Bomb {
        fn drop(&mut self) {
            panic!("the bomb went off");
        }
    }
    let (mut world, mut registry) = (World::new(), registry());
    registry.leave_out::<Bomb>("bomb").unwrap();
    let unit = named(&mut world, "unit");
    let (snapshot, expected) = (Snapshot::take(&world, &registry).unwrap(), state(&world));
    let first = world.spawn((Bomb,));
    world.spawn((Health(1),));
    world.despawn(unit).unwrap();

    assert!(catch_unwind(AssertUnwindSafe(|| snapshot.restore(&mut world))).is_err());
    assert_eq!(Vec::from_iter(world.entities()), [unit]);
    snapshot.restore(&mut world).unwrap();
    assert_eq!((state(&world), world.spawn(())), (expected, first));
}

#[test]
fn a_deep_tree_fits_a_small_stack() {
    let test = || {
        let (mut world, registry) = (World::new(), registry());
        let root = world.spawn(());
        let leaf = (0..100_000).fold(root, |parent, _| {
            let child = world.spawn(());
            world.set_parent::<ChildOf>(child, parent).unwrap();
            child
        });
        let depth = |world: &World| world.hierarchy::<ChildOf>().ancestors(leaf).count();
        let snapshot = Snapshot::take(&world, &registry).unwrap();
        world.despawn(root).unwrap();
        snapshot.restore(&mut world).unwrap();
        assert_eq!(depth(&world), 100_000);

        let mut undo = Undo::new(&mut world, &registry);
        undo.record(&mut world, "delete", |world| world.despawn(root).map_err(HistoryError::from)).unwrap();
        undo.undo(&mut world).unwrap();
        let mut loaded = World::new();
        let json = SavedWorld::of(&world, &registry).unwrap().to_json();
        SavedWorld::from_json(json).unwrap().load(&mut loaded, &registry).unwrap();
        assert_eq!(depth(&loaded), 100_000);
    };
    std::thread::Builder::new().stack_size(1 << 20).spawn(test).unwrap().join().unwrap();
}

#[test]
fn unregistered_fields_come_last_in_order_of_name_whichever_was_used_first() {
    struct Anchor;
    struct Zenith;

    let mut world = World::new();
    let ship = world.spawn((Zenith, Health(3), Anchor));
    let inspection = inspect(&world, &registry(), ship).unwrap();
    let names: Vec<_> = inspection.fields().iter().filter_map(|field| field.name.rsplit("::").next()).collect();
    assert_eq!(names, ["health", "Anchor", "Zenith"]);
}

#[test]
fn an_entity_prints_by_name() {
    let (mut world, registry) = (World::new(), registry());
    let fleet = named(&mut world, "fleet");
    let ship = child(&mut world, fleet, "Say \"hi\"\n");
    world.insert(ship, (Stray, Camera(1), Target(fleet), Health(3))).unwrap();
    insta::assert_snapshot!(inspect(&world, &registry, ship).unwrap(), @r#"
    1v1
      camera
      child_of: 0v1
      health: Health(3)
      name: "Say \"hi\"\n"
      target: {"$entity":"0v1"}
      history::fixture::Stray (not registered)
    "#);
    world.despawn(ship).unwrap();
    assert_eq!(inspect(&world, &registry, ship), Err(WorldError::NoSuchEntity(ship)));
}
