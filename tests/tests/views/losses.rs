//! Nodes that the host loses or moves by itself.

use std::panic::{AssertUnwindSafe, catch_unwind};

use mirrorset::prelude::*;
use mirrorset::reconcile::mock::NAME;
use mirrorset::reconcile::remote::Server;
use mirrorset::reconcile::testing::Recorder;

use crate::units::*;

#[test]
fn one_loss_runs_its_handler_once() {
    let mut world = World::new();
    let policy = Lost::run(|cx| cx.update(|unit: &mut Unit| unit.0 += 1));
    let template = Template::new("ship").child(Template::new("hull")).child(Template::new("mast"));
    let mut view = view_of(&mut world, [units(template).on_lost(policy)]);
    let ship = world.spawn((Unit(0),));
    view.push(&world).unwrap();
    for part in ["ship/hull", "ship/mast"] {
        let instance = view.find(part);
        view.tree_mut().destroy(instance);
        view.pull(&mut world).unwrap();
    }
    view.push(&world).unwrap();
    assert_eq!(world.get(ship), Some(&Unit(1)));
}

#[test]
fn remount_loop_is_bounded_when_its_handler_panics() {
    let mut world = World::new();
    let mut view = view_of(
        &mut world,
        [units(Template::new("ship")).on_lost(Lost::run(|_| std::panic::resume_unwind(Box::new(()))))],
    );
    world.spawn((Unit(0),));
    for _ in 0..20 {
        _ = view.push(&world);
        if let Some(instance) = view.tree().find("ship") {
            view.tree_mut().destroy(instance);
        }
        _ = catch_unwind(AssertUnwindSafe(|| view.pull(&mut world)));
    }
    assert_eq!(view.unmounted().count(), 1);
}

#[test]
fn late_error_does_not_cancel_a_loss() {
    let (mut server, remote) = Server::new(MockHost::new());
    let mut world = World::new();
    let mut view = View::new(&mut world, remote);
    let rule = Rule::new::<With<Unit>>(Template::new("ship")).sort(|unit: &Unit| unit.0).on_lost(Lost::Despawn);
    view.add(&mut world, rule).unwrap();
    let [ship, ..] = [1, 2, 3].map(|rank| world.spawn((Unit(rank),)));
    view.push(&world).unwrap();
    server.apply().unwrap();

    // The host destroys the ship while a move of it is on its way.
    world.insert(ship, (Unit(9),)).unwrap();
    view.push(&world).unwrap();
    let instance = server.host().tree().instance(view.node_of(ship).unwrap()).unwrap();
    server.host_mut().tree_mut().destroy(instance);
    for _ in 0..3 {
        server.apply().unwrap();
        _ = view.pull(&mut world);
        _ = view.push(&world);
    }
    assert!(!world.contains(ship), "{}", server.host().tree());
}

#[test]
fn host_move_that_a_later_place_undid_is_forgotten() {
    let mut world = World::new();
    let mut view = view_of(&mut world, [units(row()).nested::<ChildOf>()]);
    let [old, new, sibling, child] = [1, 2, 3, 4].map(|value| world.spawn((Unit(value),)));
    world.set_parent::<ChildOf>(sibling, new).unwrap();
    world.set_parent::<ChildOf>(child, old).unwrap();
    view.push(&world).unwrap();
    let (instance, root) = (view.find(child), view.tree().root());
    view.tree_mut().set_parent(instance, root).unwrap();
    world.set_parent::<ChildOf>(child, new).unwrap();
    view.push(&world).unwrap();
    view.settle(&mut world).unwrap();
    assert_eq!(view.tree().to_string(), "row value=1\nrow value=2\n  row value=3\n  row value=4\n");

    world.insert_before::<ChildOf>(child, sibling).unwrap();
    view.settle(&mut world).unwrap();
    assert_eq!(view.tree().to_string(), "row value=1\nrow value=2\n  row value=4\n  row value=3\n");
}

#[test]
fn node_that_a_later_place_took_back_is_destroyed_before_its_parent() {
    let mut world = World::new();
    let mut view = View::new(&mut world, Recorder::new(MockHost::new()));
    let named = Template::new("row").bind(NAME, |unit: &Unit| unit.0.to_string());
    view.add(&mut world, Rule::new::<With<Unit>>(named).nested::<ChildOf>()).unwrap();
    let [old, new, child] = [1, 2, 3].map(|value| world.spawn((Unit(value),)));
    world.set_parent::<ChildOf>(child, old).unwrap();
    view.push(&world).unwrap();
    let (instance, root) = (view.find(child), view.tree().root());
    view.tree_mut().set_parent(instance, root).unwrap();
    world.set_parent::<ChildOf>(child, new).unwrap();
    view.push(&world).unwrap();
    view.pull(&mut world).unwrap();
    view.take_patch();
    world.remove::<Unit>(new);
    world.remove::<Unit>(child);
    view.push(&world).unwrap();
    assert_eq!(view.take_patch().to_string(), "destroy 2/3\ndestroy 2\n");
}
