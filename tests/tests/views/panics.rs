//! A panic in the user's code costs only that code's own work.

use std::cell::Cell;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use mirrorset::prelude::*;
use mirrorset::reconcile::Inspect;
use mirrorset::reconcile::mock::MockHost;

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

/// A value that panics once, at the next clone or print of this number.
#[derive(PartialEq)]
struct Fragile(u8);

thread_local! {
    static BREAKS_AT: Cell<Option<u8>> = const { Cell::new(None) };
}

impl Fragile {
    fn touch(&self) -> u8 {
        if BREAKS_AT.get() == Some(self.0) {
            BREAKS_AT.set(None);
            panic!("it broke");
        }
        self.0
    }
}

impl Clone for Fragile {
    fn clone(&self) -> Self {
        Self(self.touch())
    }
}

impl fmt::Debug for Fragile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.touch().fmt(f)
    }
}

const FRAGILE: Prop<Fragile> = Prop::new("fragile");

#[test]
fn value_that_panics_in_a_trace_leaves_no_write_behind() {
    let mut scene = Scene::new([shown(row().bind(FRAGILE, |number: &Number| Fragile(number.0 as u8)))]);
    let rows = ["a", "b", "c"].map(|label| scene.world.spawn((Label(label.into()), Number(0.0))));
    scene.push();
    scene.view.start_trace(100);
    (1_u8..).zip(rows).for_each(|(number, row)| scene.world.insert(row, (Number(number.into()),)).unwrap());
    BREAKS_AT.set(Some(2));
    assert!(panics(|| scene.view.push(&scene.world)));
    rows.into_iter().for_each(|row| scene.world.insert(row, (Number(0.0),)).unwrap());
    scene.push();
    scene.assert_oracle();
}

#[test]
fn reported_value_that_panics_loses_no_other_report() {
    let set = |number: &mut Number, value: Fragile| number.0 = value.0.into();
    let field = Template::new("field").sync(FRAGILE, |number: &Number| Fragile(number.0 as u8), set);
    // The scene's host would clone the values itself.
    let mut world = World::new();
    let mut view = View::new(&mut world, MockHost::<&str>::default());
    view.add(&mut world, Rule::new::<With<Number>>(field)).unwrap();
    let rows = [(); 3].map(|()| world.spawn((Number(0.0),)));
    view.push(&world).unwrap();
    (1..).zip(rows).for_each(|(number, row)| view.edit(row, FRAGILE, Fragile(number)));
    BREAKS_AT.set(Some(2));
    assert!(panics(|| view.pull(&mut world)));
    assert_eq!(rows.map(|row| world.get::<Number>(row).unwrap().0), [1.0, 0.0, 3.0]);
}
