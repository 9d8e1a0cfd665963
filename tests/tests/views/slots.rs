//! Which slot a nested entity takes, when several rules show its parent.

use mirrorset::prelude::*;
use mirrorset::reconcile::{ChildOrder, Problem};

use crate::units::*;

struct Page;
struct Docked;

impl Relation for Docked {
    const ON_DESPAWN: OnDespawn = OnDespawn::Orphan;
}

/// The container "left" is always there, and "right" while the world has the resource `Open`.
fn frame() -> Rule<MockHost> {
    let right = Template::new("right").container("right");
    Rule::once(Template::new("frame").child(Template::new("left").container("left")).when::<Res<Open>>(|_| true, right))
}

fn pages(kind: &'static str) -> Rule<MockHost> {
    Rule::new::<With<Page>>(Template::new(kind).slot::<ChildOf>())
}

fn child_of(world: &mut World, parent: Entity, value: u32) -> Entity {
    let child = world.spawn((Unit(value),));
    world.set_parent::<ChildOf>(child, parent).unwrap();
    child
}

/// The tree on one line, as in `a(b(c) d)`.
fn outline(view: &View<MockHost>) -> String {
    fn under(view: &View<MockHost>, parent: mirrorset::reconcile::mock::Instance) -> String {
        let tree = view.tree();
        let children = tree.children(parent).map(|child| {
            let name = tree.get(child, VALUE).map_or(tree.kind(child).unwrap().to_string(), u32::to_string);
            let below = under(view, child);
            if below.is_empty() { name } else { format!("{name}({below})") }
        });
        children.collect::<Vec<_>>().join(" ")
    }
    under(view, view.tree().root())
}

#[track_caller]
fn pushed(view: &mut View<MockHost>, world: &World) -> String {
    view.push(world).unwrap();
    outline(view)
}

#[test]
fn child_of_a_parent_without_a_node_is_shown() {
    let mut world = World::new();
    let rules = [frame(), pages("page").inside("right"), units(row()).nested::<ChildOf>().inside("left")];
    let mut view = view_of(&mut world, rules);
    let page = world.spawn((Page,));
    let child = child_of(&mut world, page, 1);
    let grandchild = child_of(&mut world, child, 2);
    assert_eq!(pushed(&mut view, &world), "frame(left(1(2)))");
    let nodes = [child, grandchild].map(|entity| view.node_of(entity));

    world.insert_resource(Open);
    assert_eq!(pushed(&mut view, &world), "frame(left right(page(1(2))))");
    world.remove_resource::<Open>();
    assert_eq!(view.push(&world).unwrap().operations, 3, "one move and two destroys");
    assert_eq!(outline(&view), "frame(left(1(2)))");
    assert_eq!([child, grandchild].map(|entity| view.node_of(entity)), nodes);
}

#[test]
fn parent_in_a_closed_container_is_passed_over_for_the_next_rule() {
    let mut world = World::new();
    let rules =
        [frame(), pages("first").inside("right"), pages("second"), units(row()).nested::<ChildOf>().inside("left")];
    let mut view = view_of(&mut world, rules);
    let page = world.spawn((Page,));
    child_of(&mut world, page, 1);
    assert_eq!(pushed(&mut view, &world), "frame(left) second(1)");
    world.insert_resource(Open);
    assert_eq!(pushed(&mut view, &world), "frame(left right(first(1))) second");
}

#[test]
fn child_prefers_its_own_container_and_closes_with_it() {
    let mut world = World::new();
    let rows = units(row()).nested::<ChildOf>().inside("right");
    let mut view = view_of(&mut world, [frame(), pages("first").inside("left"), pages("second").inside("right"), rows]);
    let page = world.spawn((Page,));
    child_of(&mut world, page, 1);
    assert_eq!(pushed(&mut view, &world), "frame(left(first))");
    world.insert_resource(Open);
    assert_eq!(pushed(&mut view, &world), "frame(left(first) right(second(1)))");
}

#[test]
fn parent_that_stands_in_a_slot_takes_children_while_its_container_is_closed() {
    let mut world = World::new();
    let mut view = view_of(&mut world, [frame(), pages("page"), units(row()).nested::<ChildOf>().inside("right")]);
    let page = world.spawn((Page,));
    let child = child_of(&mut world, page, 1);
    child_of(&mut world, child, 2);
    assert_eq!(pushed(&mut view, &world), "frame(left) page(1(2))");
}

#[test]
fn parent_without_a_kind_hides_its_child() {
    let mut world = World::new();
    let pages = Rule::new::<With<Page>>(Template::with_kind::<&Open>(|_| "page").slot::<ChildOf>());
    let mut view = view_of(&mut world, [pages, units(row()).nested::<ChildOf>()]);
    let page = world.spawn((Page,));
    child_of(&mut world, page, 1);
    assert_eq!(pushed(&mut view, &world), "");
}

#[test]
fn two_panes_show_the_same_tree() {
    let mut world = World::new();
    world.insert_resource(Open);
    let [left, right] = ["left", "right"].map(|pane| units(row()).nested::<ChildOf>().inside(pane));
    let mut view = view_of(&mut world, [frame(), left, right]);
    let parent = world.spawn((Unit(1),));
    let [first, second] = [2, 3].map(|value| child_of(&mut world, parent, value));
    assert_eq!(pushed(&mut view, &world), "frame(left(1(2 3)) right(1(2 3)))");

    world.set_parent::<ChildOf>(first, second).unwrap();
    assert_eq!(view.push(&world).unwrap().operations, 2);
    assert_eq!(outline(&view), "frame(left(1(3(2))) right(1(3(2))))");
    world.remove_resource::<Open>();
    assert_eq!(pushed(&mut view, &world), "frame(left(1(3(2))))");
}

#[test]
fn pane_that_filters_a_parent_out_keeps_the_child() {
    let mut world = World::new();
    world.insert_resource(Open);
    let [left, right] = ["left", "right"].map(|pane| units(row()).nested::<ChildOf>().inside(pane));
    let mut view = view_of(&mut world, [frame(), left, right.filter(|unit: &Unit| unit.0 > 1)]);
    let parent = world.spawn((Unit(1),));
    child_of(&mut world, parent, 2);
    assert_eq!(pushed(&mut view, &world), "frame(left(1(2)) right(2))");
}

#[test]
fn child_stays_still_while_its_parent_escapes_a_closing_container() {
    let mut world = World::new();
    world.insert_resource(Open);
    let mut view = view_of(&mut world, [frame(), pages("page"), units(row()).nested::<ChildOf>().inside("right")]);
    // The child comes first, so its turn comes while its parent is still in the container.
    let [child, parent] = [2, 1].map(|value| world.spawn((Unit(value),)));
    world.set_parent::<ChildOf>(child, parent).unwrap();
    let page = world.spawn((Page,));
    assert_eq!(pushed(&mut view, &world), "frame(left right(1(2))) page");

    world.remove_resource::<Open>();
    world.set_parent::<ChildOf>(parent, page).unwrap();
    assert_eq!(view.push(&world).unwrap().operations, 2, "the parent moves, and the container goes");
    assert_eq!(outline(&view), "frame(left) page(1(2))");
}

#[test]
fn parent_that_comes_later_takes_in_its_children() {
    for order in [ChildOrder::Positional, ChildOrder::AppendOnly, ChildOrder::Unordered] {
        for page in [Template::new("page"), Template::with_kind::<&Page>(|_| "page")] {
            let mut world = World::new();
            let mut view = View::new(&mut world, MockHost::with_order(order));
            view.add(&mut world, Rule::new::<With<Page>>(page.slot::<ChildOf>())).unwrap();
            view.add(&mut world, units(row()).nested::<ChildOf>()).unwrap();
            let parent = world.spawn(());
            child_of(&mut world, parent, 1);
            assert_eq!(pushed(&mut view, &world), "1");

            world.insert(parent, (Page,)).unwrap();
            assert_eq!(pushed(&mut view, &world), "page(1)", "{order:?}");
        }
    }
}

#[test]
fn entities_that_hold_each_other_through_portals_are_hidden() {
    for shown_first in [false, true] {
        let mut world = World::new();
        let holder = row().portal("left", Template::new("popup").slot::<Docked>());
        let page = Template::new("page").portal("left", Template::new("sheet").slot::<ChildOf>());
        let rules = [frame(), units(holder).nested::<ChildOf>(), Rule::new::<With<Page>>(page).nested::<Docked>()];
        let mut view = view_of(&mut world, rules);
        let page = world.spawn((Page,));
        let unit = child_of(&mut world, page, 1);
        if shown_first {
            assert_eq!(pushed(&mut view, &world), "frame(left(popup sheet(1))) page");
        }
        world.set_parent::<Docked>(page, unit).unwrap();
        let error = view.push(&world).unwrap_err();
        assert!(error.faults.iter().all(|fault| matches!(fault.problem, Problem::RelationCycle)), "{error}");
        assert_eq!((outline(&view).as_str(), view.node_count()), ("frame(left)", 2));

        world.remove_parent::<Docked>(page);
        assert_eq!(pushed(&mut view, &world), "frame(left(popup sheet(1))) page");
    }
}

#[test]
fn cycle_through_a_closed_slot_is_reported() {
    let mut world = World::new();
    let rules = [units(folder().slot::<Docked>()).nested::<ChildOf>(), pages("page").nested::<Docked>()];
    let mut view = view_of(&mut world, rules);
    let page = world.spawn((Page,));
    let closed = child_of(&mut world, page, 1);
    let unit = child_of(&mut world, closed, 2);
    world.set_parent::<Docked>(page, unit).unwrap();
    let error = view.push(&world).unwrap_err();
    assert!(matches!(error.faults[0].problem, Problem::RelationCycle), "{error}");
}
