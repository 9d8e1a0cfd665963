use insta::assert_snapshot;
use mirrorset::prelude::*;
use mirrorset::reconcile::ChildOrder;
use proptest::prelude::*;

use crate::scene::*;

#[test]
fn distant_swap_takes_two_moves() {
    let (mut scene, _, rows) = Scene::family(10_000);
    scene.world.insert_before::<ChildOf>(rows[9_998], rows[1]).unwrap();
    scene.world.insert_before::<ChildOf>(rows[1], rows[9_999]).unwrap();
    assert_snapshot!(scene.push(), @r"
    move p/1 before 9999
    move p/9998 before 2
    ");
}

#[test]
fn swap_keeps_the_focused_row_still() {
    // Whichever of the two the program moves, it is the neighbour's node that does.
    for (moved, before, expected) in [(1, 0, "p/0"), (0, 2, "p/0"), (2, 1, "p/2"), (1, 3, "p/2")] {
        let (mut scene, _, rows) = Scene::family(4);
        let focused = scene.view.find(rows[1]);
        scene.view.tree_mut().focus(Some(focused));
        scene.world.insert_before::<ChildOf>(rows[moved], rows[before]).unwrap();
        let patch = scene.frame();
        assert_eq!(patch.operations().iter().map(|operation| &operation.path).collect::<Vec<_>>(), [expected]);
        scene.assert_oracle();
    }
}

#[test]
fn hosts_with_less_say_over_order_get_what_they_can_use() {
    for (order, moves, names) in [(ChildOrder::AppendOnly, 2, "0 1 3 2"), (ChildOrder::Unordered, 0, "0 1 2 3")] {
        let mut scene = Scene::on(MockHost::with_order(order), [shown(row()).nested::<ChildOf>()]);
        let parent = scene.spawn("p");
        let rows = ["0", "1", "2", "3"].map(|label| scene.spawn_under(parent, label));
        scene.push();
        scene.world.insert_before::<ChildOf>(rows[3], rows[2]).unwrap();
        assert!(scene.push().len() <= moves);
        assert_eq!(scene.names_under("p"), names);
    }
}

fn longest_increasing(values: &[usize]) -> usize {
    let mut tails = Vec::new();
    for &value in values {
        match tails.partition_point(|&tail| tail < value) {
            end if end == tails.len() => tails.push(value),
            position => tails[position] = value,
        }
    }
    tails.len()
}

proptest! {
    #![proptest_config(mirrorset_tests::seeded(200))]

    #[test]
    fn reordering_takes_the_fewest_moves(moves in prop::collection::vec((0..60_usize, -4..5_isize, 0..3_isize), 1..12)) {
        let (mut scene, parent, rows) = Scene::family(60);
        for (row, hop, stride) in moves {
            let before = (row as isize + hop * (1 + stride * stride)).rem_euclid(60) as usize;
            scene.world.insert_before::<ChildOf>(rows[row], rows[before]).unwrap();
        }
        let order: Vec<usize> = scene.world.hierarchy::<ChildOf>().children(parent).map(|row| row.index() as usize - 1).collect();
        prop_assert_eq!(scene.push().len(), 60 - longest_increasing(&order));
        prop_assert_eq!(scene.names_under("p"), order.iter().map(usize::to_string).collect::<Vec<_>>().join(" "));
    }
}
