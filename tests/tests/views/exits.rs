//! Rows that stay for a while after their entities have stopped matching.

use mirrorset::prelude::*;
use mirrorset::reconcile::mock::Instance;
use mirrorset::reconcile::testing::{By, Faulty};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::units::*;

#[test]
fn echo_during_an_exit_is_no_edit_to_overwrite() {
    let mut world = World::new();
    let mut view = View::new(&mut world, Faulty::new(MockHost::new()));
    let field = Template::new("field").sync(VALUE, |unit: &Unit| unit.0, |unit, value| unit.0 = value);
    view.add(&mut world, Rule::new::<Without<Hidden>>(field).exit(Exit::WhenReleased)).unwrap();
    view.host_mut().delay_reports(1);
    let entity = world.spawn((Unit(1),));
    view.push(&world).unwrap();
    world.insert(entity, (Hidden,)).unwrap();
    view.push(&world).unwrap();
    assert_eq!((0..2).map(|_| view.pull(&mut world).unwrap().reports).sum::<usize>(), 1);
    world.remove::<Hidden>(entity);
    assert_eq!(view.push(&world).unwrap().operations, 0);
}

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

#[test]
fn close_takes_exiting_lost_and_moved_nodes() {
    let mut world = World::new();
    let overlay = Rule::once(Template::new("overlay").container("overlay"));
    let rows = units(row().portal("overlay", Template::new("tip"))).nested::<ChildOf>().exit(Exit::WhenReleased);
    let mut view = view_of(&mut world, [overlay, rows]);
    let [parent, fading, lost, moved] = [0, 1, 2, 3].map(|value| world.spawn((Unit(value),)));
    [fading, lost, moved].into_iter().for_each(|child| world.set_parent::<ChildOf>(child, parent).unwrap());
    view.push(&world).unwrap();
    world.despawn(fading).unwrap();
    let (instance, overlay) = (view.find(By::property(VALUE, 3u32)), view.find("overlay"));
    view.tree_mut().set_parent(instance, overlay).unwrap();
    view.settle(&mut world).unwrap();
    let instance = view.find(By::property(VALUE, 2u32));
    view.tree_mut().destroy(instance);
    assert_eq!(view.close().unwrap().tree().to_string(), "");
}

fn values(view: &View<MockHost>, parent: Instance) -> Vec<u32> {
    view.tree().children(parent).map(|row| *view.tree().get(row, VALUE).unwrap()).collect()
}

proptest! {
    #![proptest_config(mirrorset_tests::seeded(64))]

    #[test]
    fn fading_rows_of_a_window_stay_sorted(
        frames in vec((vec((0..8_usize, 0..5_u8, 0..12_u32), 0..4), 0..5_usize), 1..20),
    ) {
        let mut world = World::new();
        let rule = units(row()).sort(|unit: &Unit| unit.0).window_query::<Res<usize>>(|&top| top..top + 3);
        let mut view = view_of(&mut world, [rule.exit(Exit::AfterPushes(3))]);
        let mut rows: Vec<Entity> = (0..8).map(|value| world.spawn((Unit(value),))).collect();
        for (edits, top) in frames {
            for (row, edit, value) in edits {
                match edit {
                    0 => world.insert(rows[row], (Hidden,)).unwrap(),
                    1 => _ = world.remove::<Hidden>(rows[row]),
                    2 => {
                        world.despawn(rows[row]).unwrap();
                        rows[row] = world.spawn((Unit(value),));
                    }
                    _ => world.insert(rows[row], (Unit(value),)).unwrap(),
                }
            }
            world.insert_resource(top);
            view.push(&world).unwrap();
            prop_assert!(values(&view, view.tree().root()).is_sorted(), "{}", view.tree());
        }
    }

    #[test]
    fn fading_rows_follow_their_relation(
        frames in vec(vec((0..6_usize, 0..4_u8, 0..6_usize), 0..4), 1..20),
    ) {
        let mut world = World::new();
        let mut view = view_of(&mut world, [units(row()).nested::<ChildOf>().exit(Exit::AfterPushes(3))]);
        let parent = world.spawn((Unit(99),));
        let rows: Vec<Entity> = (0..6).map(|value| world.spawn((Unit(value),))).collect();
        rows.iter().for_each(|&row| world.set_parent::<ChildOf>(row, parent).unwrap());
        for edits in frames {
            for (row, edit, other) in edits {
                match edit {
                    0 => world.insert(rows[row], (Hidden,)).unwrap(),
                    1 => _ = world.remove::<Hidden>(rows[row]),
                    _ => _ = world.insert_before::<ChildOf>(rows[row], rows[other]),
                }
            }
            view.push(&world).unwrap();
            let shown = values(&view, view.find(parent));
            let all = world.hierarchy::<ChildOf>().children(parent).map(|row| world.get::<Unit>(row).unwrap().0);
            prop_assert_eq!(all.filter(|value| shown.contains(value)).collect::<Vec<_>>(), shown);
        }
    }
}

#[test]
fn bubbled_click_on_a_despawned_fading_row_is_no_error() {
    let mut world = World::new();
    let list = Template::new("list").container("rows").on(CLICK, |cx, ()| {
        let target = cx.target();
        cx.commands().insert(target, (Open,));
    });
    let rows = units(row().on(CLICK, |cx, ()| cx.bubble())).inside("rows").exit(Exit::AfterPushes(30));
    let mut view = view_of(&mut world, [Rule::once(list), rows]);
    let entity = world.spawn((Unit(1),));
    view.push(&world).unwrap();
    world.despawn(entity).unwrap();
    view.push(&world).unwrap();
    view.fire("list/row", CLICK, ());
    view.pull(&mut world).unwrap();
}

#[test]
fn bubbled_event_names_a_target_that_its_first_handler_despawned() {
    let mut world = World::new();
    let list = Template::new("list").container("rows").on(CLICK, |cx, ()| cx.insert_resource(cx.target()));
    let close = row().on(CLICK, |cx, ()| {
        cx.despawn();
        cx.bubble();
    });
    let mut view = view_of(&mut world, [Rule::once(list), units(close).inside("rows")]);
    let entity = world.spawn((Unit(1),));
    view.push(&world).unwrap();
    view.fire(entity, CLICK, ());
    view.pull(&mut world).unwrap();
    assert_eq!(world.resource::<Entity>(), Some(&entity));
}
