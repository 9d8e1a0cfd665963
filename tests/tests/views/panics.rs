//! A panic in the user's code costs only that code's own work.

use std::panic::{AssertUnwindSafe, catch_unwind};

use mirrorset::prelude::*;
use mirrorset::reconcile::Inspect;

use crate::scene::*;

fn panics<T>(call: impl FnOnce() -> T) -> bool {
    catch_unwind(AssertUnwindSafe(call)).is_err()
}

#[test]
fn panicking_handler_loses_no_other_report() {
    let mut scene = Scene::new([shown(row().on(CLICK, |_, ()| panic!("clicked")))]);
    for label in ["before", "button", "after"] {
        scene.spawn(label);
    }
    scene.push();
    let [before, button, after] = ["before", "button", "after"].map(|name| scene.view.find(name));
    let tree = scene.view.tree_mut();
    assert!(tree.destroy(before) && tree.fire(button, CLICK, ()) && tree.destroy(after));
    assert!(panics(|| scene.view.pull(&mut scene.world)));
    assert_eq!(scene.push().count(Create), 2);
    scene.assert_oracle();
}

#[test]
fn panicking_loss_policy_spares_the_other_losses() {
    let policy = Lost::run(|_| panic!("lost"));
    let mut scene = Scene::new([shown(row()).on_lost(policy)]);
    let entities = ["a", "b"].map(|label| scene.spawn(label));
    scene.push();
    for entity in entities {
        let instance = scene.view.find(entity);
        scene.view.tree_mut().destroy(instance);
    }
    assert!(panics(|| scene.view.pull(&mut scene.world)));
    scene.frame();
    assert_eq!(scene.names_under(""), "a b");
}

#[test]
fn panicking_setter_leaves_the_field_working() {
    let set = |number: &mut Number, value: f32| number.0 = if value < 0.0 { panic!("negative") } else { value };
    let mut scene = Scene::new([shown(row().sync(NUMBER, |number: &Number| number.0, set))]);
    let field = scene.world.spawn((Label("a".into()), Number(0.0)));
    scene.push();
    scene.view.edit(field, NUMBER, -1.0_f32);
    assert!(panics(|| scene.view.pull(&mut scene.world)));
    scene.assert_oracle();
    scene.view.edit(field, NUMBER, 3.0_f32);
    scene.assert_oracle();
    assert_eq!((scene.world.get::<Number>(field).unwrap().0, scene.view.drafts().count()), (3.0, 0));
}

#[test]
fn close_after_a_panicking_push_gives_the_host_back() {
    let cell = Template::new("cell").bind(NUMBER, |_: &Label| panic!("unbound"));
    let mut scene = Scene::new([shown(row().child(cell))]);
    ["a", "b"].into_iter().for_each(|label| _ = scene.spawn(label));
    scene.faulty().fail_call(0);
    assert!(panics(|| scene.push()));
    assert_eq!(scene.view.close().unwrap().node_count(), 0);
}

#[test]
fn push_after_a_panicking_binding_converges() {
    let checked = |number: &Number| if number.0 < 0.0 { panic!("negative") } else { number.0 };
    let template = row().bind(NUMBER, checked).when::<&Number>(|number| number.0 != 9.0 || panic!("nine"), row());
    for bad in [-1.0, 9.0, 7.0] {
        let mut scene =
            Scene::new([shown(template.clone()).filter(|number: &Number| number.0 != 7.0 || panic!("seven"))]);
        let entities = [1.0, bad, 2.0].map(|number| scene.world.spawn((Label("a".into()), Number(number))));
        assert!(panics(|| scene.push()));
        scene.set(entities[1], Number(3.0));
        scene.assert_oracle();
        assert_eq!(scene.view.node_count(), 6);
    }
}

#[test]
fn activity_after_a_panic_counts_only_its_own_call() {
    let mut scene = Scene::new([shown(row().on(CLICK, |_, ()| panic!("clicked")))]);
    scene.spawn("button");
    scene.push();
    scene.view.fire("button", CLICK, ());
    assert!(panics(|| scene.view.pull(&mut scene.world)));
    assert_eq!(scene.view.push(&scene.world).unwrap().reports, 0);
}

#[test]
fn exit_does_not_outlast_a_slot_that_went_in_a_push_that_panicked() {
    let holders = Rule::new::<With<u8>>(Template::new("holder").slot::<ChildOf>());
    let rows = shown(row().when::<&Number>(|_| panic!("a number"), row()));
    let mut scene = Scene::new([holders, rows.nested::<ChildOf>().exit(Exit::WhenReleased)]);
    let holder = scene.world.spawn((0_u8,));
    let child = scene.spawn_under(holder, "child");
    scene.push();
    scene.world.remove::<u8>(holder);
    scene.set(child, Number(1.0));
    assert!(panics(|| scene.push()));
    scene.world.despawn(child).unwrap();
    scene.push();
    assert_eq!((scene.view.node_count(), scene.view.exiting().count()), (0, 0));
}
