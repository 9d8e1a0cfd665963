//! Reports that were on their way when the world was restored.

use std::panic::{AssertUnwindSafe, catch_unwind};

use mirrorset::history::{Checkpoints, Undo};
use mirrorset::prelude::*;
use mirrorset::reconcile::NodeId;
use mirrorset::reconcile::remote::Server;

use crate::units::*;

#[test]
fn payload_does_not_name_a_stranger_with_a_reissued_id() {
    for (hidden_before, push_first) in [(false, true), (false, false), (true, true), (true, false)] {
        let mut world = World::new();
        let hit = |cx: &mut Context<'_>, &other: &NodeId| {
            if let Some(other) = cx.entity_of(other) {
                cx.commands().despawn_if_alive(other);
            }
        };
        let mut view = view_of(&mut world, [units(Template::new("body").on(TOUCHED, hit))]);
        let mine = world.spawn((Unit(0),));
        let snapshot = snapshot_of(&world);
        let ship = world.spawn((Unit(1),));
        view.push(&world).unwrap();
        view.fire(mine, TOUCHED, view.node_of(ship).unwrap());
        if hidden_before {
            world.remove::<Unit>(ship);
            view.push(&world).unwrap();
        }

        snapshot.restore(&mut world).unwrap();
        let rock = world.spawn((Unit(2),));
        assert_eq!(rock, ship);
        if push_first {
            view.push(&world).unwrap();
        }
        view.pull(&mut world).unwrap();
        assert!(world.contains(rock), "hidden before: {hidden_before}, push first: {push_first}");
    }
}

#[test]
fn loss_from_before_a_restore_does_not_despawn() {
    let mut world = World::new();
    let mut view = view_of(&mut world, [units(Template::new("ship")).on_lost(Lost::Despawn)]);
    let ship = world.spawn((Unit(0),));
    view.push(&world).unwrap();
    let snapshot = snapshot_of(&world);
    let instance = view.find(ship);
    view.tree_mut().destroy(instance);
    snapshot.restore(&mut world).unwrap();
    view.settle(&mut world).unwrap();
    assert!(world.contains(ship));
    assert_eq!(view.tree().to_string(), "ship\n");
}

#[test]
fn replay_keeps_its_nodes_whatever_a_pull_heard_meanwhile() {
    for has_report in [false, true] {
        let mut world = World::new();
        let mut view = view_of(&mut world, [units(Template::new("body").on(CLICK, |_, ()| {})).keep_reissued_ids()]);
        let old = world.spawn((Unit(0),));
        let snapshot = snapshot_of(&world);
        let bullet = world.spawn((Unit(1),));
        view.push(&world).unwrap();
        let node = view.node_of(bullet);
        if has_report {
            view.fire(old, CLICK, ());
        }
        snapshot.restore(&mut world).unwrap();
        view.pull(&mut world).unwrap();
        assert_eq!(world.spawn((Unit(1),)), bullet);
        view.push(&world).unwrap();
        assert_eq!(view.node_of(bullet), node, "has a report: {has_report}");
    }
}

#[test]
fn panicking_handler_leaves_no_id_reserved() {
    let mut world = World::new();
    let spawn_then_panic = |cx: &mut Context<'_>, (): &()| {
        cx.commands().spawn((Unit(9),));
        panic!("boom");
    };
    let mut view = view_of(&mut world, [units(Template::new("button").on(CLICK, spawn_then_panic))]);
    world.spawn((Unit(0),));
    view.push(&world).unwrap();
    let snapshot = snapshot_of(&world);
    view.fire("button", CLICK, ());
    assert!(catch_unwind(AssertUnwindSafe(|| view.pull(&mut world))).is_err());
    view.settle(&mut world).unwrap();
    snapshot.restore(&mut world).unwrap();
}

#[test]
fn restore_overrules_a_local_body_that_keeps_moving() {
    let mut world = World::new();
    let mut view = view_of(&mut world, [units(field(Conflict::WorldWins))]);
    let entity = world.spawn((Unit(0),));
    view.push(&world).unwrap();
    let snapshot = snapshot_of(&world);
    view.edit(entity, VALUE, 100u32);
    snapshot.restore(&mut world).unwrap();
    view.push(&world).unwrap();
    assert_eq!(view.property(entity, VALUE), Some(&0));
    // The host has been shown the restore, so what it does from here on counts.
    view.edit(entity, VALUE, 1u32);
    view.settle(&mut world).unwrap();
    assert_eq!((world.get(entity), view.property(entity, VALUE)), (Some(&Unit(1)), Some(&1)));
}

#[test]
fn restore_overrules_a_remote_body_that_keeps_moving() {
    let (mut server, remote) = Server::new(MockHost::new());
    let mut world = World::new();
    let mut view = View::new(&mut world, remote);
    let body = Template::new("body").sync(VALUE, |unit: &Unit| unit.0, |unit, value| unit.0 = value);
    view.add(&mut world, Rule::new::<With<Unit>>(body)).unwrap();
    let entity = world.spawn((Unit(0),));
    view.push(&world).unwrap();
    server.apply().unwrap();
    view.pull(&mut world).unwrap();
    let snapshot = snapshot_of(&world);
    let step = |server: &mut Server<MockHost>, by| {
        let tree = server.host_mut().tree_mut();
        let body = tree.find("body").unwrap();
        tree.set(body, VALUE, tree.get(body, VALUE).unwrap() + by).unwrap();
    };

    step(&mut server, 100);
    snapshot.restore(&mut world).unwrap();
    view.push(&world).unwrap();
    server.apply().unwrap();
    step(&mut server, 1);
    for _ in 0..3 {
        server.apply().unwrap();
        view.pull(&mut world).unwrap();
        view.push(&world).unwrap();
    }
    assert_eq!(world.get(entity), Some(&Unit(0)));
    assert_eq!(server.host().tree().to_string(), "body value=0\n");
}

#[test]
fn restore_takes_back_a_move_that_was_not_pulled() {
    let mut world = World::new();
    let mut view = view_of(&mut world, [units(row()).nested::<ChildOf>()]);
    let [parent, child] = [1, 2].map(|value| world.spawn((Unit(value),)));
    world.set_parent::<ChildOf>(child, parent).unwrap();
    view.push(&world).unwrap();
    let (before, snapshot) = (view.tree().to_string(), snapshot_of(&world));
    let (instance, root) = (view.find(child), view.tree().root());
    view.tree_mut().set_parent(instance, root).unwrap();
    snapshot.restore(&mut world).unwrap();
    view.settle(&mut world).unwrap();
    assert_eq!(view.tree().to_string(), before);
}

#[test]
fn despawn_that_is_taken_back_keeps_its_node_whatever_a_pull_heard() {
    for (by_undo, has_report) in [(false, false), (true, false), (false, true), (true, true)] {
        let mut world = World::new();
        let mut view = view_of(&mut world, [units(row().on(CLICK, |_, ()| {}))]);
        let [other, entity] = [1, 2].map(|value| world.spawn((Unit(value),)));
        let mut undo = Undo::new(&mut world, &registry());
        view.push(&world).unwrap();
        let (node, snapshot) = (view.node_of(entity), snapshot_of(&world));
        if by_undo {
            undo.begin(&mut world, "Delete").unwrap();
        }
        world.despawn(entity).unwrap();
        if has_report {
            view.fire(other, CLICK, ());
        }
        view.pull(&mut world).unwrap();
        if by_undo {
            undo.cancel(&mut world).unwrap();
        } else {
            snapshot.restore(&mut world).unwrap();
        }
        view.push(&world).unwrap();
        assert_eq!(view.node_of(entity), node, "by undo: {by_undo}, has a report: {has_report}");
    }
}

#[test]
fn view_does_not_give_a_fading_node_to_a_stranger() {
    let mut world = World::new();
    let mut view = view_of(&mut world, [units(row()).exit(Exit::WhenReleased)]);
    let snapshot = snapshot_of(&world);
    let ship = world.spawn((Unit(1),));
    view.push(&world).unwrap();
    let node = view.node_of(ship).unwrap();
    snapshot.restore(&mut world).unwrap();
    let rock = world.spawn((Unit(2),));
    view.push(&world).unwrap();
    assert_ne!(view.node_of(rock), Some(node));
    assert_ne!(view.entity_of(node), Some(rock));
}

#[test]
fn payload_does_not_name_what_its_handler_spawns() {
    let mut world = World::new();
    let hit = |cx: &mut Context<'_>, &other: &NodeId| {
        cx.commands().spawn((Unit(7),));
        if let Some(other) = cx.entity_of(other) {
            cx.commands().despawn_if_alive(other);
        }
    };
    let mut view = view_of(&mut world, [units(row().on(TOUCHED, hit))]);
    let mine = world.spawn((Unit(0),));
    let snapshot = snapshot_of(&world);
    let ship = world.spawn((Unit(1),));
    view.push(&world).unwrap();
    view.fire(mine, TOUCHED, view.node_of(ship).unwrap());
    snapshot.restore(&mut world).unwrap();
    view.settle(&mut world).unwrap();
    assert_eq!(view.tree().to_string(), "row value=0\nrow value=7\n");
}

#[test]
fn payload_names_an_old_entity_across_a_rewind() {
    let mut world = World::new();
    let hit = |cx: &mut Context<'_>, &other: &NodeId| cx.insert_resource(cx.entity_of(other));
    let rule = units(row().on(TOUCHED, hit)).filter(|unit: &Unit| unit.0 > 0).keep_reissued_ids();
    let mut view = view_of(&mut world, [rule]);
    let [mine, ship] = [1, 2].map(|value| world.spawn((Unit(value),)));
    let mut checkpoints = Checkpoints::new(&mut world, &registry(), 8);
    view.push(&world).unwrap();
    view.fire(mine, TOUCHED, view.node_of(ship).unwrap());
    world.insert(ship, (Unit(0),)).unwrap();
    view.push(&world).unwrap();
    let checkpoint = checkpoints.save(&mut world).unwrap();
    checkpoints.rewind(&mut world, checkpoint).unwrap();
    view.pull(&mut world).unwrap();
    assert_eq!(world.resource::<Option<Entity>>(), Some(&Some(ship)));
}

#[test]
fn restore_of_a_body_that_moved_and_fell_out_is_no_error() {
    let mut world = World::new();
    let mut view = view_of(&mut world, [units(field(Conflict::WorldWins))]);
    let entity = world.spawn((Unit(0),));
    view.push(&world).unwrap();
    let snapshot = snapshot_of(&world);
    view.edit(entity, VALUE, 100u32);
    let instance = view.find(entity);
    view.tree_mut().destroy(instance);
    snapshot.restore(&mut world).unwrap();
    view.push(&world).unwrap();
    view.settle(&mut world).unwrap();
    assert_eq!(view.tree().to_string(), "field value=0\n");
}

#[test]
fn two_restores_keep_a_survivors_nodes() {
    // Each reuse of the survivor's slot happens in a timeline of its own.
    for (reuses, by_rewind) in [(0, false), (1, false), (2, false), (8, false), (1, true), (8, true)] {
        let mut world = World::new();
        let mut view = view_of(&mut world, [units(row().child(Template::new("cell")))]);
        let survivor = world.spawn((Unit(1),));
        let first = snapshot_of(&world);
        first.restore(&mut world).unwrap();
        view.push(&world).unwrap();
        let node = view.node_of(survivor);

        let mut tenant = survivor;
        for _ in 0..reuses {
            world.despawn(tenant).unwrap();
            tenant = world.spawn((Unit(2),));
            if by_rewind {
                let mut checkpoints = Checkpoints::new(&mut world, &registry(), 1);
                let checkpoint = checkpoints.save(&mut world).unwrap();
                world.despawn(tenant).unwrap();
                checkpoints.rewind(&mut world, checkpoint).unwrap();
            } else {
                snapshot_of(&world).restore(&mut world).unwrap();
            }
        }
        snapshot_of(&world).restore(&mut world).unwrap();
        first.restore(&mut world).unwrap();
        assert_eq!(view.push(&world).unwrap().operations, 0, "{reuses} reuses, by rewind: {by_rewind}");
        assert_eq!(view.node_of(survivor), node);
    }
}

#[test]
fn survivor_of_two_rewinds_is_no_stranger_to_an_older_snapshot() {
    let mut world = World::new();
    let mut view = view_of(&mut world, [units(row())]);
    let survivor = world.spawn((Unit(1),));
    let snapshot = snapshot_of(&world);
    snapshot.restore(&mut world).unwrap();
    let mut checkpoints = Checkpoints::new(&mut world, &registry(), 4);
    let early = checkpoints.save(&mut world).unwrap();
    world.despawn(survivor).unwrap();
    let tenant = world.spawn((Unit(2),));
    let late = checkpoints.save(&mut world).unwrap();
    world.despawn(tenant).unwrap();
    [late, early].into_iter().for_each(|checkpoint| checkpoints.rewind(&mut world, checkpoint).unwrap());
    view.push(&world).unwrap();
    let node = view.node_of(survivor);
    snapshot.restore(&mut world).unwrap();
    assert_eq!((view.push(&world).unwrap().operations, view.node_of(survivor)), (0, node));
}
