//! Properties that name other nodes.

use mirrorset::prelude::*;
use mirrorset::reconcile::NodeId;
use mirrorset_tests::measure_allocations;

use crate::units::*;

const TARGET: Prop<NodeId> = Prop::new("target");

struct Items(Vec<u32>);
struct Follows(Entity);

#[test]
fn own_label_is_found_in_a_branch_of_the_same_item() {
    let mut world = World::new();
    let item = Template::new("item")
        .bind_node::<Item<u32>, _>(TARGET, |_| Some(NodeRef::own("hint")))
        .when::<Item<u32>>(|_| true, Template::new("hint").label("hint"));
    let form = Template::new("form").list(|items: &Items| &items.0, |&item| item, item);
    let mut view = view_of(&mut world, [Rule::new::<With<Items>>(form)]);
    world.spawn((Items(vec![1]),));
    view.push(&world).unwrap();
    assert_eq!(view.property("form/item", TARGET).copied(), view.tree().node(view.find("form/item/hint")));
}

#[test]
fn own_label_prefers_its_own_rules_branch() {
    let mut world = World::new();
    let widget = |kind| {
        Template::new(kind)
            .bind_node::<Entity, _>(TARGET, |_| Some(NodeRef::own("hint")))
            .when::<&Unit>(|_| true, Template::new("hint").label("hint"))
    };
    let mut view = view_of(&mut world, [units(widget("first")), units(widget("second"))]);
    world.spawn((Unit(0),));
    view.push(&world).unwrap();
    assert_eq!(view.property("second", TARGET).copied(), view.tree().node(view.find("second/hint")));
}

#[test]
fn exiting_node_does_not_refer_to_a_destroyed_one() {
    let mut world = World::new();
    let beam = Template::new("beam").bind_node::<&Follows, _>(TARGET, |it| Some(NodeRef::root(it.0)));
    let mut view = view_of(&mut world, [units(row()), Rule::new::<With<Follows>>(beam).exit(Exit::AfterPushes(30))]);
    let ship = world.spawn((Unit(0),));
    let beam = world.spawn((Follows(ship),));
    view.push(&world).unwrap();
    world.despawn(beam).unwrap();
    world.despawn(ship).unwrap();
    view.push(&world).unwrap();
    assert_eq!(view.property("beam", TARGET), None);
}

#[test]
fn clearing_a_list_of_references_is_linear() {
    let bytes = |count: u32| {
        let mut world = World::new();
        let label = Template::new("label").bind_node::<Item<u32>, _>(TARGET, |_| Some(NodeRef::own("input")));
        let item = Template::new("item").child(label).child(Template::new("input").label("input"));
        let form = Template::new("form").list(|items: &Items| &items.0, |&item| item, item);
        let mut view = view_of(&mut world, [Rule::new::<With<Items>>(form)]);
        let entity = world.spawn((Items((0..count).collect()),));
        view.push(&world).unwrap();
        world.insert(entity, (Items(Vec::new()),)).unwrap();
        measure_allocations(|| _ = view.push(&world).unwrap()).bytes_max
    };
    let (small, large) = (bytes(250), bytes(1000));
    assert!(large < 8 * small, "250 items take {small} bytes, and 1,000 take {large}");
}
