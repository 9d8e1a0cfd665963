//! Entities that match their rule, but have no place to be shown.

use mirrorset::prelude::*;
use mirrorset::reconcile::Problem;
use mirrorset::reconcile::testing::Faulty;

use crate::units::*;

fn overlay() -> Rule<MockHost> {
    Rule::once(Template::new("overlay").container("overlay"))
}

#[test]
fn portal_goes_when_its_owner_is_folded_away() {
    let mut world = World::new();
    let rule = units(folder().portal("overlay", Template::new("tooltip").bind(VALUE, |unit: &Unit| unit.0)));
    let mut view = view_of(&mut world, [overlay(), rule.nested::<ChildOf>()]);
    let (parent, child) = (world.spawn((Unit(1), Open)), world.spawn((Unit(2),)));
    world.set_parent::<ChildOf>(child, parent).unwrap();
    view.push(&world).unwrap();
    world.remove::<Open>(parent);
    view.push(&world).unwrap();
    assert_eq!(view.node_of(child), None);
    assert_eq!(view.tree().to_string(), "overlay\n  tooltip value=1\nfolder\n");
    world.insert(parent, (Open,)).unwrap();
    view.push(&world).unwrap();
    assert_eq!(
        view.tree().to_string(),
        "overlay\n  tooltip value=1\n  tooltip value=2\nfolder\n  contents\n    folder\n"
    );
}

#[test]
fn portal_outlasts_a_change_of_kind_but_not_a_missing_one() {
    let mut world = World::new();
    let owner = Template::with_kind::<&Unit>(|unit| ["even", "odd"][unit.0 as usize % 2]);
    let rule = Rule::new::<With<Open>>(owner.portal("overlay", Template::new("tooltip")));
    let mut view = view_of(&mut world, [overlay(), rule]);
    let entity = world.spawn((Open, Unit(0)));
    view.push(&world).unwrap();
    let tooltip = view.find("overlay/tooltip");
    world.insert(entity, (Unit(1),)).unwrap();
    view.push(&world).unwrap();
    assert_eq!(view.find("overlay/tooltip"), tooltip);
    world.remove::<Unit>(entity);
    view.push(&world).unwrap();
    assert_eq!(view.tree().to_string(), "overlay\n");
}

#[test]
fn portal_goes_when_its_owner_changes_kind_as_it_is_hidden() {
    let mut world = World::new();
    let owner = Template::with_kind::<&Unit>(|unit| ["even", "odd"][unit.0 as usize % 2]);
    let rules = [
        overlay(),
        units(owner.portal("overlay", Template::new("tooltip"))).nested::<ChildOf>(),
        Rule::new::<Without<Unit>>(folder()).nested::<ChildOf>(),
    ];
    let mut view = view_of(&mut world, rules);
    let (outer, inner, leaf) = (world.spawn((Open,)), world.spawn((Open,)), world.spawn((Unit(0),)));
    world.set_parent::<ChildOf>(inner, outer).unwrap();
    world.set_parent::<ChildOf>(leaf, inner).unwrap();
    view.push(&world).unwrap();
    world.insert(leaf, (Unit(1),)).unwrap();
    world.remove::<Open>(outer);
    view.push(&world).unwrap();
    assert_eq!(view.tree().to_string(), "overlay\nfolder\n");
}

#[test]
fn portal_goes_when_its_refused_owner_loses_its_place() {
    let mut world = World::new();
    let mut view = View::new(&mut world, Faulty::new(MockHost::new()));
    let owner = Template::with_kind::<&Unit>(|unit| ["even", "odd"][unit.0 as usize % 2]);
    let folder = Template::new("folder").when::<With<Open>>(|()| true, Template::new("contents").slot::<ChildOf>());
    let rules = [
        Rule::once(Template::new("overlay").container("overlay")),
        Rule::new::<With<Unit>>(owner.portal("overlay", Template::new("tooltip"))).nested::<ChildOf>(),
        Rule::new::<Without<Unit>>(folder),
    ];
    rules.into_iter().for_each(|rule| view.add(&mut world, rule).unwrap());
    let (closed, leaf) = (world.spawn(()), world.spawn((Unit(0),)));
    view.push(&world).unwrap();
    view.host_mut().fail_calls(|_| true);
    world.insert(leaf, (Unit(1),)).unwrap();
    view.push(&world).unwrap_err();
    view.host_mut().heal();
    world.set_parent::<ChildOf>(leaf, closed).unwrap();
    view.push(&world).unwrap();
    assert_eq!(view.tree().to_string(), "overlay\nfolder\n");
}

#[test]
fn child_keeps_its_node_when_it_moves_into_a_new_portal() {
    let mut world = World::new();
    let menu = Template::new("menu").portal("overlay", Template::new("popup").slot::<ChildOf>());
    let mut view = view_of(&mut world, [overlay(), units(menu).nested::<ChildOf>()]);
    let child = world.spawn((Unit(0),));
    view.push(&world).unwrap();
    let node = view.node_of(child);
    let parent = world.spawn((Unit(1),));
    world.set_parent::<ChildOf>(child, parent).unwrap();
    view.push(&world).unwrap();
    assert_eq!(view.node_of(child), node);
    assert_eq!(view.tree().to_string(), "overlay\n  popup\n  popup\n    menu\nmenu\n");
}

#[test]
fn rule_inside_a_container_of_its_own_portal_is_refused() {
    let mut world = World::new();
    let mut view = view_of(&mut world, [overlay()]);
    let dialog = Template::new("dialog").portal("overlay", Template::new("frame").container("body"));
    let error = view.add(&mut world, Rule::once(dialog).inside("body")).unwrap_err();
    assert!(matches!(&error.faults[0].problem, Problem::ContainerCycle(name) if name == "body"));
}

#[test]
fn nothing_is_created_in_a_subtree_that_the_same_push_hides() {
    let mut world = World::new();
    let mut view = view_of(&mut world, [units(folder()).nested::<ChildOf>()]);
    let [inner, outer, closed] = [(); 3].map(|()| world.spawn((Unit(0),)));
    world.insert(outer, (Open,)).unwrap();
    world.set_parent::<ChildOf>(inner, outer).unwrap();
    view.push(&world).unwrap();
    world.insert(inner, (Open,)).unwrap();
    world.set_parent::<ChildOf>(outer, closed).unwrap();
    assert_eq!(view.push(&world).unwrap().operations, 3, "three destroys, and no create");
}

#[test]
fn exit_that_no_node_can_release_ends() {
    let mut world = World::new();
    let rule = units(folder().on(CLICK, |cx, ()| cx.release())).nested::<ChildOf>().exit(Exit::WhenReleased);
    let mut view = view_of(&mut world, [rule]);
    let closed = world.spawn((Unit(0),));
    for _ in 0..100 {
        let child = world.spawn((Unit(1),));
        world.set_parent::<ChildOf>(child, closed).unwrap();
        view.push(&world).unwrap();
        world.despawn(child).unwrap();
        view.push(&world).unwrap();
    }
    world.insert(closed, (Open,)).unwrap();
    view.settle(&mut world).unwrap();
    assert_eq!(view.tree().to_string(), "folder\n  contents\n");
    assert_eq!(view.exiting().count(), 0);
}

#[test]
fn exit_ends_when_its_nodes_are_folded_away() {
    let mut world = World::new();
    let template = folder().on(CLICK, |cx, ()| cx.release());
    let mut view = view_of(&mut world, [units(template).nested::<ChildOf>().exit(Exit::WhenReleased)]);
    let (parent, child) = (world.spawn((Unit(1), Open)), world.spawn((Unit(2),)));
    world.set_parent::<ChildOf>(child, parent).unwrap();
    view.push(&world).unwrap();
    world.despawn(child).unwrap();
    view.push(&world).unwrap();
    world.remove::<Open>(parent);
    view.settle(&mut world).unwrap();
    assert_eq!((view.node_count(), view.exiting().count()), (1, 0));
}

#[test]
fn exit_ends_when_the_only_node_that_can_release_it_is_hidden() {
    let mut world = World::new();
    let frame = Template::new("frame").when::<Res<Unit>>(|open| open.0 == 1, Template::new("overlay").container("top"));
    let toast = Template::new("anchor").portal("top", Template::new("toast").on(CLICK, |cx, ()| cx.release()));
    let mut view = view_of(&mut world, [Rule::once(frame), units(toast).exit(Exit::WhenReleased)]);
    world.insert_resource(Unit(1));
    let entity = world.spawn((Unit(0),));
    view.push(&world).unwrap();
    world.despawn(entity).unwrap();
    view.push(&world).unwrap();
    for open in [0, 1] {
        world.insert_resource(Unit(open));
        view.settle(&mut world).unwrap();
    }
    assert_eq!(view.tree().to_string(), "frame\n  overlay\n");
}
