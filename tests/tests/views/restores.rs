//! Reports that were on their way when the world was restored.

use std::panic::{AssertUnwindSafe, catch_unwind};

use mirrorset::prelude::*;
use mirrorset::reconcile::NodeId;

use crate::units::*;

const TOUCHED: Signal<NodeId> = Signal::new("touched");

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
