//! Hosts that panic in their own calls.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use mirrorset::prelude::*;
use mirrorset::reconcile::testing::{By, Faulty, assert_oracle};
use mirrorset::reconcile::{Inspect, Problem};

use crate::scene::*;

const BLAST: &str = "the host panicked";

/// A scene whose next push creates, sets, clears, watches, listens, moves and destroys.
fn about_to_change() -> (Scene, Entity) {
    let cell = Template::new("cell").sync(NUMBER, |number: &Number| number.0, |number, value| number.0 = value);
    let mut scene = Scene::new([shown(row().on(CLICK, |cx, ()| cx.despawn()).child(cell)).nested::<ChildOf>()]);
    let old = scene.spawn("old");
    let survivor = scene.spawn_under(old, "survivor");
    scene.set(survivor, Number(1.0));
    scene.push();
    let new = scene.spawn("new");
    scene.set(new, Number(2.0));
    scene.world.remove::<Number>(survivor);
    scene.world.set_parent::<ChildOf>(survivor, new).unwrap();
    scene.world.despawn(old).unwrap();
    (scene, survivor)
}

/// Pushes to a host whose call of this number panics before it has any effect.
fn push_with_a_panic(scene: &mut Scene, fatal: usize) {
    scene.faulty().fail_calls(move |call| {
        assert!(call <= fatal, "a call followed the panic");
        call == fatal && resume_unwind(Box::new(BLAST))
    });
    let panic = catch_unwind(AssertUnwindSafe(|| scene.view.push(&scene.world))).unwrap_err();
    assert_eq!(panic.downcast_ref(), Some(&BLAST));
    scene.faulty().heal();
}

#[test]
fn view_survives_a_panicking_host() {
    let (mut healthy, _) = about_to_change();
    for fatal in 0..healthy.push().len() {
        let (mut scene, survivor) = about_to_change();
        let node = scene.view.node_of(survivor);
        push_with_a_panic(&mut scene, fatal);
        assert!(scene.view.has_pending_work());
        scene.push();
        assert_eq!((scene.tree(), scene.view.node_of(survivor)), (healthy.tree(), node), "call {fatal}");
        assert_oracle(&mut scene.view, &mut scene.world);
    }
}

#[test]
fn rebuild_replaces_a_host_that_a_panic_left_half_changed() {
    let (mut healthy, _) = about_to_change();
    for fatal in 0..healthy.push().len() {
        let (mut scene, survivor) = about_to_change();
        push_with_a_panic(&mut scene, fatal);
        let left = scene.view.host().node_count();
        let old = scene.view.rebuild(&mut scene.world, TestHost::default()).unwrap();
        assert_eq!((old.node_count(), scene.view.node_count()), (left, 0));
        assert_eq!(scene.push().count(Create), 4);
        assert_eq!(scene.tree(), healthy.tree(), "call {fatal}");

        scene.set(survivor, Number(1.0));
        assert_eq!(scene.push().len(), 1);
        scene.view.edit(By::entity(survivor).then("cell"), NUMBER, 3.0_f32);
        assert!(scene.frame().is_empty());
        assert_eq!(scene.world.get::<Number>(survivor).unwrap().0, 3.0);
        scene.view.fire("new", CLICK, ());
        assert_eq!(scene.frame().count(Destroy), 4);
    }
}

#[test]
fn rebuild_with_another_world_is_refused() {
    let mut world = World::new();
    let mut view = View::new(&mut world, Faulty::new(MockHost::new()));
    view.add(&mut world, Rule::once(Template::new("frame"))).unwrap();
    view.push(&world).unwrap();
    let error = view.rebuild(&mut World::new(), Faulty::new(MockHost::new())).unwrap_err();
    assert!(matches!(error.faults[0].problem, Problem::World(WorldError::WrongWorld)));
    assert_eq!(view.tree().to_string(), "frame\n");
}
