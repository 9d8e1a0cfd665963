//! Rows that stay for a while after their entities have stopped matching.

use mirrorset::prelude::*;

use crate::units::*;

#[test]
fn click_on_a_despawned_fading_row_is_no_error() {
    let mut world = World::new();
    let button = row().on(CLICK, |cx, ()| cx.update(|unit: &mut Unit| unit.0 += 1));
    let mut view = view_of(&mut world, [units(button).exit(Exit::AfterPushes(30))]);
    let entity = world.spawn((Unit(0),));
    view.push(&world).unwrap();
    world.despawn(entity).unwrap();
    view.push(&world).unwrap();
    view.fire("row", CLICK, ());
    view.pull(&mut world).unwrap();
}

#[test]
fn entity_that_returns_in_the_last_frame_of_its_exit_keeps_its_node() {
    let mut world = World::new();
    let mut view = view_of(&mut world, [units(row()).exit(Exit::AfterPushes(1))]);
    let entity = world.spawn((Unit(0),));
    view.push(&world).unwrap();
    let node = view.node_of(entity);
    world.insert(entity, (Hidden,)).unwrap();
    view.push(&world).unwrap();
    assert_eq!(view.exiting().count(), 1);
    world.remove::<Hidden>(entity);
    view.push(&world).unwrap();
    assert_eq!(view.node_of(entity), node);
}

#[test]
fn key_that_keeps_its_rank_does_not_pass_a_fading_row() {
    let mut world = World::new();
    let mut view = view_of(&mut world, [units(row()).sort(|unit: &Unit| unit.0).exit(Exit::WhenReleased)]);
    let [first, second, _] = [10, 20, 30].map(|key| world.spawn((Unit(key),)));
    view.push(&world).unwrap();
    world.despawn(second).unwrap();
    view.push(&world).unwrap();
    world.insert(first, (Unit(9),)).unwrap();
    view.push(&world).unwrap();
    assert_eq!(view.tree().to_string(), "row value=9\nrow value=20\nrow value=30\n");
}

#[test]
fn returning_row_keeps_its_place_among_fading_ones() {
    let trees = [false, true].map(|nested| {
        let mut world = World::new();
        let rule = units(row()).exit(Exit::WhenReleased);
        let rule = if nested { rule.nested::<ChildOf>() } else { rule.sort(|unit: &Unit| unit.0) };
        let mut view = view_of(&mut world, [rule]);
        let [parent, first, second] = [0, 1, 2].map(|value| world.spawn((Unit(value),)));
        [first, second].into_iter().for_each(|child| world.set_parent::<ChildOf>(child, parent).unwrap());
        view.push(&world).unwrap();
        [first, second].into_iter().for_each(|child| world.insert(child, (Hidden,)).unwrap());
        view.push(&world).unwrap();
        world.remove::<Hidden>(first);
        view.push(&world).unwrap();
        view.tree().to_string().replace("  ", "")
    });
    assert_eq!(trees, ["row value=0\nrow value=1\nrow value=2\n"; 2]);
}

#[test]
fn window_that_scrolls_up_puts_new_rows_above_fading_ones() {
    let mut world = World::new();
    let rule = units(row()).sort(|unit: &Unit| unit.0).window_query::<Res<usize>>(|&top| top..top + 2);
    let mut view = view_of(&mut world, [rule.exit(Exit::AfterPushes(30))]);
    world.spawn_batch((0..4).map(|value| (Unit(value),)));
    for top in [2_usize, 0] {
        world.insert_resource(top);
        view.push(&world).unwrap();
    }
    assert_eq!(view.tree().to_string(), "row value=0\nrow value=1\nrow value=2\nrow value=3\n");
}
