//! Command buffers.

use mirrorset::prelude::*;

use crate::fixtures::*;

#[test]
fn queued_insert_spares_the_slots_next_owner() {
    let mut world = World::new();
    let doomed = world.spawn((Health(1),));
    let mut commands = world.commands();
    commands.despawn(doomed);
    commands.run("respawn", |world| {
        world.spawn((Health(2),));
        Ok(())
    });
    commands.insert(doomed, (Health(3), Frozen));

    let rejected = commands.apply(&mut world).unwrap_err().rejected;
    assert!(
        rejected.into_iter().map(|each| (each.command, each.cause)).eq([("insert", WorldError::NoSuchEntity(doomed))])
    );
    let newcomer = world.entities().next().unwrap();
    assert_eq!(newcomer.index(), doomed.index());
    assert_eq!(world.query::<(&Health, Has<Frozen>)>().get(newcomer), Some((&Health(2), false)));
}

#[test]
fn commands_run_in_order_on_ids_given_at_once() {
    let mut world = World::new();
    let mut commands = world.commands();
    let [parent, first, second, third] = [0, 1, 2, 3].map(|n| commands.spawn((Health(n), Frozen)));
    commands.set_parent::<ChildOf>(first, parent);
    commands.insert_before::<ChildOf>(second, first);
    commands.set_parent::<ChildOf>(third, parent);
    commands.remove_parent::<ChildOf>(third);
    commands.replace(first, (Speed(1),));
    commands.update(first, |speed: &mut Speed| speed.0 += 1);
    commands.remove::<Frozen>(second);
    commands.insert_resource(Health(7));
    assert_eq!(commands.len(), 12);
    assert!(!world.contains(parent));

    commands.apply(&mut world).unwrap();
    assert!(commands.is_empty());
    assert!(world.hierarchy::<ChildOf>().children(parent).eq([second, first]));
    assert_eq!(sorted(world.query::<Entity>().with::<Frozen>()), [parent, third]);
    assert_eq!((world.get(first), world.resource()), (Some(&Speed(2)), Some(&Health(7))));
}

#[test]
fn every_rejection_is_listed_and_the_rest_runs() {
    let mut world = World::new();
    let [unit] = spawn_empty(&mut world);
    let mut commands = world.commands();
    commands.update(unit, |_: &mut u8| {});
    commands.remove::<u8>(Entity::DANGLING);
    commands.insert(unit, (Frozen,));
    assert_eq!(
        commands.apply(&mut world).unwrap_err().to_string(),
        "`update` was rejected: entity 0v1 has no `u8`; `remove` was rejected: entity dangling is not alive"
    );
    assert!(world.has::<Frozen>(unit));
}

#[test]
fn abandoned_id_never_comes_alive() {
    let mut world = World::new();
    let abandoned = world.commands().spawn(());
    let mut commands = world.commands();
    let next = commands.spawn(());
    commands.apply(&mut world).unwrap();
    spawn_empty::<4>(&mut world);
    assert!(world.contains(next) && !world.contains(abandoned));
}

#[test]
fn churn_through_commands_reuses_slots() {
    let mut world = World::new();
    let mut commands = world.commands();
    for _ in 0..1000 {
        world.entities().for_each(|entity| commands.despawn(entity));
        for _ in 0..10 {
            assert!(commands.spawn(()).index() < 40);
        }
        commands.apply(&mut world).unwrap();
    }
}

#[test]
fn buffers_on_several_threads_get_distinct_ids() {
    let mut world = World::new();
    let fill = |mut commands: Commands| {
        std::thread::spawn(move || (Vec::from_iter((0..500).map(|n| commands.spawn((Health(n),)))), commands))
    };
    for thread in [(); 4].map(|()| fill(world.commands())) {
        let (ids, mut commands) = thread.join().unwrap();
        commands.apply(&mut world).unwrap();
        assert!(ids.into_iter().map(|id| world.get::<Health>(id).unwrap().0).eq(0..500));
    }
    assert_eq!(world.entities().count(), 2000);
}

#[test]
fn second_despawn_can_be_tolerated() {
    let mut world = World::new();
    let ship = world.spawn((Health(1),));
    let mut commands = world.commands();
    commands.despawn_if_alive(ship);
    commands.despawn_if_alive(ship);
    commands.apply(&mut world).unwrap();
    assert!(world.is_empty());
}

#[test]
fn queued_edit_of_a_resource_sees_earlier_commands() {
    let mut world = World::new();
    let mut commands = world.commands();
    commands.update_resource(|gold: &mut u32| *gold += 100);
    commands.insert_resource(1_u32);
    commands.update_resource(|gold: &mut u32| *gold += 2);

    let error = commands.apply(&mut world).unwrap_err();
    assert_eq!(error.to_string(), "`update_resource` was rejected: the world has no resource `u32`; insert it first");
    assert_eq!(world.resource(), Some(&3_u32));
}
