use insta::assert_snapshot;
use mirrorset::prelude::*;
use mirrorset::reconcile::Problem;

use crate::scene::*;

#[test]
fn nodes_are_built_whole_and_attached_last() {
    let mut scene = Scene::new([shown(row().set(NUMBER, 1.0).child(Template::new("a").child(Template::new("b"))))]);
    let entity = scene.spawn("r");
    assert_snapshot!(scene.push(), @r#"
    create r row
    create r/a a
    create r/a/b b
    set r name="r"
    set r number=1.0
    attach r/a
    attach r/a/b
    attach r
    "#);
    scene.world.despawn(entity).unwrap();
    assert_snapshot!(scene.push(), @r"
    destroy r/a/b
    destroy r/a
    destroy r
    ");
}

#[test]
fn removing_an_excluded_component_mounts() {
    let mut scene = Scene::new([shown(row())]);
    let entity = scene.world.spawn((Label("a".into()), Hidden));
    assert!(scene.push().is_empty());
    scene.world.remove::<Hidden>(entity);
    assert_eq!(scene.push().count(Create), 1);
}

#[test]
fn only_net_changes_reach_the_host() {
    let mut scene = Scene::new([shown(row())]);
    let (kept, fleeting) = (scene.spawn("a"), scene.spawn("b"));
    scene.world.despawn(fleeting).unwrap();
    assert_eq!(scene.push().count(Create), 1);
    scene.world.remove::<Label>(kept);
    scene.set(kept, Label("a".into()));
    assert!(scene.push().is_empty());
}

#[test]
fn unordered_nodes_mount_by_entity_id_and_not_storage_order() {
    let mut scene = Scene::new([shown(row())]);
    let entities = scene.world.spawn_batch([(), (), ()]);
    for (position, label) in [(2, "c"), (0, "a"), (1, "b")] {
        scene.set(entities[position], Label(label.into()));
    }
    scene.push();
    assert_eq!(scene.names_under(""), "a b c");
}

#[test]
fn filter_that_only_excludes_follows_empty_entities() {
    let mut scene = Scene::new([Rule::new::<Without<Hidden>>(Template::new("any"))]);
    scene.push();
    let empty = scene.world.spawn(());
    assert_eq!(scene.push().count(Create), 1);
    scene.world.despawn(empty).unwrap();
    assert_eq!(scene.push().count(Destroy), 1);
}

#[test]
fn views_and_rules_can_come_and_go_mid_game() {
    let mut scene = Scene::new([shown(row())]);
    let entity = scene.spawn("a");
    scene.push();
    let mut late = View::new(&mut scene.world, TestHost::default());
    late.add(&mut scene.world, shown(row())).unwrap();
    late.push(&scene.world).unwrap();
    assert_eq!(late.tree().to_string(), scene.tree());
    assert_eq!(late.close().unwrap().inner().inner().tree().instance_count(), 0);

    scene.set(entity, Label("b".into()));
    scene.view.add(&mut scene.world, shown(row())).unwrap();
    scene.push();
    assert_eq!(scene.names_under(""), "b b");
}

#[test]
fn another_world_is_refused() {
    let mut scene = Scene::new([shown(row())]);
    let mut other = World::new();
    for error in [scene.view.push(&other).unwrap_err(), scene.view.pull(&mut other).unwrap_err()] {
        assert!(matches!(error.faults[0].problem, Problem::World(WorldError::WrongWorld)));
    }
}

fn fading(exit: Exit) -> Scene {
    let template =
        row().bind_query::<Exiting, _>(Prop::new("fading"), |exiting| exiting).on(CLICK, |cx, ()| cx.release());
    Scene::new([shown(template).exit(exit)])
}

#[test]
fn entity_returning_mid_exit_keeps_its_node() {
    let mut scene = fading(Exit::WhenReleased);
    let entity = scene.spawn("a");
    scene.push();
    let node = scene.view.node_of(entity);
    scene.set(entity, Hidden);
    assert_snapshot!(scene.push(), @"set a fading=true");
    scene.set(entity, Label("b".into()));
    assert!(scene.push().is_empty());
    scene.world.remove::<Hidden>(entity);
    assert_snapshot!(scene.push(), @r#"
    set b name="b"
    set b fading=false
    "#);
    assert_eq!(scene.view.node_of(entity), node);
}

#[test]
fn node_outlives_its_entity_until_released() {
    let mut scene = fading(Exit::WhenReleased);
    let entity = scene.spawn("a");
    scene.push();
    scene.world.despawn(entity).unwrap();
    scene.push();
    assert_eq!(scene.tree(), "row \"a\" fading=true\n");
    assert_eq!(scene.view.exiting().collect::<Vec<_>>(), [entity]);
    assert!(!scene.view.has_pending_work());
    scene.view.fire("a", CLICK, ());
    assert_snapshot!(scene.frame(), @"destroy a");
}

#[test]
fn timed_exit_ends_without_any_change() {
    let mut scene = fading(Exit::AfterPushes(2));
    let entity = scene.spawn("a");
    scene.push();
    scene.world.despawn(entity).unwrap();
    assert_eq!([(); 3].map(|()| scene.push().count(Destroy)), [0, 0, 1]);
    assert!(!scene.view.has_pending_work());
}

#[test]
fn asking_whether_no_entity_has_a_component_is_refused() {
    let mut scene = Scene::new([]);
    let has = Template::new("frame").bind_query::<Has<Hidden>, _>(Prop::new("hidden"), |hidden| hidden);
    let without = Template::new("frame").when::<Without<Hidden>>(|()| true, Template::new("body"));
    for template in [has, without] {
        let refusal = scene.view.add(&mut scene.world, Rule::once(template)).map(|()| (scene.push(), scene.tree()));
        assert!(refusal.unwrap_err().to_string().contains("Hidden>` needs an entity"));
    }
}

#[test]
fn filters_that_need_no_component_follow_the_world() {
    type Either = Or<(With<Label>, Without<Hidden>)>;
    let counts = Node::new("counts")
        .bind_query::<Count<Entity>, _>(Prop::new("all"), |count| count)
        .bind_query::<Count<Either>, _>(Prop::new("either"), |count| count)
        .bind_query::<Count<Parent>, _>(Prop::new("children"), |count| count);
    let mut scene = Scene::new([
        Rule::new::<Entity>(Node::new("entity")),
        Rule::new::<Option<&Label>>(Node::new("option")),
        Rule::new::<Has<Label>>(Node::new("has")),
        Rule::new::<Either>(Node::new("either")),
        Rule::new::<Parent>(Node::new("child")),
        Rule::new::<Entity>(Node::new("window")).window(1..3),
        Rule::new::<With<Label>>(Node::new("few")).filter_query::<Count<With<Hidden>>>(|count| count < 1),
        Rule::once(counts),
    ]);
    scene.assert_oracle();
    let (bare, hidden, labelled) = (scene.world.spawn(()), scene.world.spawn((Hidden,)), scene.spawn("a"));
    scene.assert_oracle();
    scene.world.set_parent::<ChildOf>(bare, hidden).unwrap();
    scene.world.remove::<Hidden>(hidden);
    scene.assert_oracle();
    scene.world.despawn(hidden).unwrap();
    scene.world.remove::<Label>(labelled);
    scene.assert_oracle();
    scene.world.clear();
    scene.assert_oracle();
    assert_eq!(scene.view.node_count(), 1);
}
