//! Two-way bindings whose sides have both changed.

use mirrorset::history::{RegisterHistory, Undo};
use mirrorset::prelude::*;
use mirrorset::reconcile::remote::Server;
use mirrorset::reconcile::testing::Faulty;

use crate::units::*;

const POSITION: Prop<Vec3> = Prop::new("position");
const OTHER: Prop<u32> = Prop::new("other");

#[test]
fn merge_runs_when_both_sides_reach_the_same_value() {
    let mut world = World::new();
    let mut view = view_of(&mut world, [units(field(Conflict::Merge(|agreed, world, host| world + host - agreed)))]);
    let entity = world.spawn((Unit(10),));
    view.push(&world).unwrap();
    view.edit(entity, VALUE, 11u32);
    world.insert(entity, (Unit(11),)).unwrap();
    view.settle(&mut world).unwrap();
    assert_eq!(world.get(entity), Some(&Unit(12)));
}

#[test]
fn edit_while_the_component_is_away_is_written_or_taken_back() {
    let mut world = World::new();
    let mut view = view_of(&mut world, [units(field(Conflict::WorldWins))]);
    let entity = world.spawn((Unit(1),));
    view.push(&world).unwrap();
    view.edit(entity, VALUE, 5u32);
    world.remove::<Unit>(entity);
    view.pull(&mut world).unwrap();
    world.insert(entity, (Unit(1),)).unwrap();
    view.settle(&mut world).unwrap();
    assert_eq!(view.property(entity, VALUE), Some(&world.get::<Unit>(entity).unwrap().0));
}

#[test]
fn teleport_that_a_remote_host_refused_once_survives() {
    let (mut server, remote) = Server::new(Faulty::new(MockHost::new()));
    let mut world = World::new();
    let mut view = View::new(&mut world, remote);
    let body = Template::new("body").sync(VALUE, |unit: &Unit| unit.0, |unit, value| unit.0 = value);
    view.add(&mut world, Rule::new::<With<Unit>>(body)).unwrap();
    let entity = world.spawn((Unit(0),));
    view.push(&world).unwrap();
    server.apply().unwrap();
    view.pull(&mut world).unwrap();

    world.insert(entity, (Unit(1000),)).unwrap();
    view.push(&world).unwrap();
    server.host_mut().fail_calls(|_| true);
    server.apply().unwrap();
    server.host_mut().heal();
    let tree = server.host_mut().inner_mut().tree_mut();
    let body = tree.find("body").unwrap();
    assert_eq!(tree.get(body, VALUE), Some(&0));
    tree.set(body, VALUE, 1u32).unwrap();
    server.apply().unwrap();
    assert!(view.pull(&mut world).is_err());
    view.push(&world).unwrap();
    server.apply().unwrap();
    assert_eq!(world.get(entity), Some(&Unit(1000)));
}

#[test]
fn merge_survives_a_second_pull_before_the_push() {
    let places = [false, true].map(|in_world| {
        let mut world = World::new();
        let body = Template::new("body");
        let body = if in_world {
            body.sync_world_transform_with(POSITION, Conflict::BY_AXIS)
        } else {
            body.sync_transform_with(POSITION, Conflict::BY_AXIS)
        };
        let mut view = view_of(&mut world, [Rule::new::<With<Transform>>(body)]);
        let entity = world.spawn((Transform::IDENTITY,));
        view.push(&world).unwrap();
        world.insert(entity, (Transform::from_xyz(100.0, 0.0, 0.0),)).unwrap();
        for y in [-1.0, -2.0] {
            view.edit(entity, POSITION, Vec3::Y * y);
            view.pull(&mut world).unwrap();
        }
        view.push(&world).unwrap();
        world.get::<Transform>(entity).unwrap().translation
    });
    assert_eq!(places, [Vec3::new(100.0, -2.0, 0.0); 2]);
}

#[test]
fn edit_during_a_despawn_that_is_undone_is_written_or_taken_back() {
    let agree = [false, true].map(|of_resource| {
        let mut world = World::new();
        world.insert_resource(1u32);
        let slider = Template::new("field").sync_resource(VALUE, |&zoom: &u32| zoom, |zoom, value| *zoom = value);
        let mut view = view_of(&mut world, [units(if of_resource { slider } else { field(Conflict::WorldWins) })]);
        let entity = world.spawn((Unit(1),));
        let mut registry = registry();
        registry.leave_out_resource::<u32>("zoom").unwrap();
        let mut undo = Undo::new(&mut world, &registry);
        view.push(&world).unwrap();
        view.edit(entity, VALUE, 5u32);
        undo.begin(&mut world, "Delete").unwrap();
        world.despawn(entity).unwrap();
        view.pull(&mut world).unwrap();
        undo.cancel(&mut world).unwrap();
        view.settle(&mut world).unwrap();
        let held = if of_resource { *world.resource::<u32>().unwrap() } else { world.get::<Unit>(entity).unwrap().0 };
        view.property(entity, VALUE) == Some(&held)
    });
    assert_eq!(agree, [true; 2]);
}

#[test]
fn restore_leaves_a_pulled_draft_in_another_property() {
    let drafts = [false, true].map(|push_first| {
        let mut world = World::new();
        let both = field(Conflict::WorldWins).sync(OTHER, |_: &Unit| 0, |_, _| Verdict::Draft);
        let mut view = view_of(&mut world, [units(both)]);
        let entity = world.spawn((Unit(0),));
        view.push(&world).unwrap();
        let snapshot = snapshot_of(&world);
        view.edit(entity, OTHER, 7u32);
        view.settle(&mut world).unwrap();
        view.edit(entity, VALUE, 100u32);
        snapshot.restore(&mut world).unwrap();
        if push_first {
            view.push(&world).unwrap();
        }
        view.settle(&mut world).unwrap();
        view.property(entity, OTHER).copied()
    });
    assert_eq!(drafts, [Some(7); 2]);
}
