use insta::assert_snapshot;
use mirrorset::prelude::*;
use mirrorset::reconcile::ChildOrder;
use mirrorset::reconcile::testing::{Faulty, Recorder, check_oracle};

use crate::scene::*;

/// A scene whose next push creates, sets, clears, listens, moves, reparents and destroys.
fn about_to_change(order: ChildOrder) -> Scene {
    let cell = Template::new("cell").sync(NUMBER, |number: &Number| number.0, |number, value| number.0 = value);
    let mut scene =
        Scene::on(MockHost::with_order(order), [shown(row().on(CLICK, |_, ()| {}).child(cell)).nested::<ChildOf>()]);
    let (old, kept) = (scene.spawn("old"), scene.spawn("kept"));
    let rows: Vec<Entity> = (0..32).map(|row| scene.spawn_under([old, kept][row % 2], &row.to_string())).collect();
    rows.iter().for_each(|&row| scene.set(row, Number(1.0)));
    scene.push();
    let new = scene.spawn("new");
    for (position, &row) in rows.iter().enumerate() {
        match position % 4 {
            0 => scene.world.set_parent::<ChildOf>(row, new).unwrap(),
            1 => scene.world.set_parent::<ChildOf>(row, kept).unwrap(),
            2 => {}
            _ => drop(scene.world.remove::<Number>(row)),
        }
        scene.spawn_under(row, "leaf");
    }
    scene.world.despawn(old).unwrap();
    scene
}

#[test]
fn every_failing_call_converges() {
    for order in [ChildOrder::Positional, ChildOrder::AppendOnly] {
        let mut healthy = about_to_change(order);
        let calls = healthy.push().len();
        assert!(calls >= 200, "{calls}");
        for call in 0..calls {
            let mut scene = about_to_change(order);
            let survivor = scene.view.find("old/0");
            scene.faulty().fail_call(call);
            assert_eq!(scene.view.push(&scene.world).unwrap_err().faults.len(), 1);
            scene.push();
            assert_eq!(scene.tree(), healthy.tree(), "call {call}");
            assert_eq!(scene.view.find("new/0"), survivor, "call {call}");
            let fresh = Recorder::new(Faulty::new(MockHost::with_order(order)));
            check_oracle(&mut scene.view, &mut scene.world, fresh).unwrap();
        }
    }
}

#[test]
fn error_names_the_entity_node_and_operation_and_the_frame_goes_on() {
    let mut scene = Scene::new([shown(row())]);
    ["a", "b"].into_iter().for_each(|label| _ = scene.spawn(label));
    scene.faulty().fail_call(2);
    assert_snapshot!(
        scene.view.push(&scene.world).unwrap_err(),
        @r#"rule "rows", entity 0v1, node row: set name failed: the faulty host was told to refuse this call"#
    );
    assert_eq!(scene.tree(), "row\nrow \"b\"\n");
}

#[test]
fn late_error_rebuilds_the_node_around_its_children() {
    let (mut scene, parent, children) = Scene::family(1);
    let (node, child) = (scene.view.node_of(parent), scene.view.node_of(children[0]));
    scene.view.tree().sink().failed(node, mirrorset::reconcile::HostError::new("out of memory"));
    assert!(scene.view.pull(&mut scene.world).unwrap_err().to_string().ends_with("out of memory"));
    scene.assert_oracle();
    assert_ne!(scene.view.node_of(parent), node);
    assert_eq!(scene.view.node_of(children[0]), child);
}

fn after_a_loss(policy: Lost) -> (Scene, Entity) {
    let mut scene = Scene::new([shown(row().child(Template::new("part"))).on_lost(policy)]);
    let entity = scene.spawn("a");
    scene.push();
    let part = scene.view.find("a/part");
    scene.view.tree_mut().destroy(part);
    scene.frame();
    scene.assert_oracle();
    (scene, entity)
}

#[test]
fn lost_node_follows_its_rules_policy() {
    assert_eq!(after_a_loss(Lost::Remount).0.tree(), "row \"a\"\n  part\n");
    assert!(after_a_loss(Lost::Despawn).0.world.is_empty());
    assert_eq!(after_a_loss(Lost::run(|cx| cx.insert((Label("safe".into()),)))).0.names_under(""), "safe");

    let (mut scene, entity) = after_a_loss(Lost::StayUnmounted);
    assert_eq!((scene.tree(), scene.view.unmounted().collect::<Vec<_>>()), (String::new(), vec![entity]));
    assert!(scene.view.remount(entity));
    assert_eq!(scene.push().count(Attach), 2);
}

#[test]
fn remount_loop_is_bounded() {
    let mut scene = Scene::new([shown(row())]);
    scene.spawn("a");
    scene.faulty().destroy_new_nodes();
    assert_snapshot!(
        scene.view.settle(&mut scene.world).unwrap_err(),
        @r#"rule "rows", entity 0v1, node row: the host lost it 4 times in a row; it stays unmounted until `View::remount`"#
    );
    assert_eq!(scene.view.take_patch().count(Create), 4);
    assert!((0..20).all(|_| scene.frame().is_empty()));
}

#[test]
fn occasional_losses_are_not_a_loop() {
    let mut scene = Scene::new([shown(row())]);
    scene.spawn("a");
    for _ in 0..10 {
        (0..10).for_each(|_| drop(scene.frame()));
        let instance = scene.view.find("a");
        scene.view.tree_mut().destroy(instance);
    }
    assert_eq!(scene.frame().count(Create), 1);
}

#[test]
fn host_reparenting_is_not_a_loss() {
    let mut scene = Scene::new([shown(row()).on_lost(Lost::Despawn)]);
    let entity = scene.spawn("a");
    scene.push();
    let instance = scene.view.find("a");
    let tree = scene.view.tree_mut();
    let backpack = tree.create("backpack");
    tree.set_parent(backpack, tree.root()).unwrap();
    tree.remove_parent(instance).unwrap();
    tree.set_parent(instance, backpack).unwrap();
    assert!(scene.frame().is_empty());
    assert_eq!(scene.world.get::<Label>(entity).unwrap().0, "a");
    assert_eq!(scene.view.reparented().next(), scene.view.node_of(entity));

    scene.set(entity, Label("b".into()));
    scene.assert_oracle();
    assert_eq!(scene.view.find("backpack/b"), instance);
}

#[test]
fn node_placed_before_one_that_the_host_had_moved_is_put_right() {
    let (mut scene, parent, children) = Scene::family(3);
    let (first, holder) = (scene.view.find(children[0]), scene.view.find(parent));
    scene.view.tree_mut().set_parent(first, holder).unwrap();
    let new = scene.spawn("new");
    scene.world.insert_before::<ChildOf>(new, children[0]).unwrap();
    scene.push();
    assert_eq!(scene.names_under("p"), "1 2 new 0");
    assert_eq!(scene.frame().len(), 1);
    assert_eq!(scene.names_under("p"), "new 1 2 0");
}

#[test]
fn moved_node_is_taken_back_when_it_blocks_a_place() {
    let mut scene = Scene::new([shown(row()).nested::<ChildOf>()]);
    let [a, b] = ["a", "b"].map(|label| scene.spawn(label));
    scene.push();
    let (moved, holder) = (scene.view.find(a), scene.view.find(b));
    scene.view.tree_mut().set_parent(moved, holder).unwrap();
    scene.frame();
    scene.world.set_parent::<ChildOf>(b, a).unwrap();
    assert!((0..3).any(|_| scene.view.push(&scene.world).is_ok()));
    assert_eq!(scene.tree(), "row \"a\"\n  row \"b\"\n");
}

#[test]
fn no_node_moves_below_one_whose_new_parent_was_refused() {
    let folder = Template::with_kind::<Has<Number>>(|is_new| if is_new { "new" } else { "old" });
    let mut scene = Scene::new([shown(folder.child(Template::new("contents").slot::<ChildOf>())).nested::<ChildOf>()]);
    let outer = scene.spawn("outer");
    let inner = scene.spawn_under(outer, "inner");
    scene.push();
    scene.set(inner, Number(0.0));
    scene.world.remove_parent::<ChildOf>(inner);
    scene.world.set_parent::<ChildOf>(outer, inner).unwrap();
    scene.faulty().fail_call(0);
    let error = scene.view.push(&scene.world).unwrap_err();
    assert_eq!(error.faults.len(), 1, "{error}");
    scene.push();
    assert_eq!(scene.tree(), "new\n  contents\n    old\n      contents\n");
}
