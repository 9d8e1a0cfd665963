//! How often a policy for lost nodes runs.

use std::panic::{AssertUnwindSafe, catch_unwind};

use mirrorset::prelude::*;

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
