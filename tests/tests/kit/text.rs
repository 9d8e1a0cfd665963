//! Printed trees and patches: stable, and a line to a node whatever it is called.

use std::fmt;

use mirrorset::prelude::*;
use mirrorset::reconcile::Data;
use mirrorset::reconcile::mock::{MockTree, NAME};
use mirrorset::reconcile::testing::Recorder;
use mirrorset_tests::seeded;
use proptest::prelude::*;

use crate::fixture::{add_child, task, to_do_list};

fn printed<T: Data>(value: T) -> String {
    let mut tree = MockTree::new();
    let cell = tree.create("cell");
    tree.set(cell, Prop::<T>::new("value"), value).unwrap();
    tree.subtree_text(cell).strip_prefix("cell value=").unwrap().strip_suffix('\n').unwrap().to_owned()
}

#[test]
fn floats_print_to_three_decimals_and_text_as_it_is() {
    assert_eq!(printed(0.1_f32 + 0.2), "0.3");
    assert_eq!(printed([-0.0, -1e-7, 1.23456, f32::NAN, f32::NEG_INFINITY]), "[0.0, 0.0, 1.235, NaN, -inf]");
    assert_eq!(printed(Vec3::new(1.0, 2.0004, -3.9999)), "Vec3(1.0, 2.0, -4.0)");
    assert_eq!(printed((0.00001..1.00001, ..=2.00001, 1..5)), "(0.0..1.0, ..=2.0, 1..5)");
    assert_eq!(printed(("1.23456", "\"1.23456\\", 1.23456)), r#"("1.23456", "\"1.23456\\", 1.235)"#);
    assert_eq!(printed(('"', "1.23456", 1.23456)), r#"('"', "1.23456", 1.235)"#);
}

#[test]
fn debug_form_of_several_lines_stays_on_one() {
    #[derive(Clone, PartialEq)]
    struct Raw;

    impl fmt::Debug for Raw {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a\nb\r\u{2028}\u{202e}")
        }
    }

    assert_eq!(printed(Raw), r"a\nb\r\u{2028}\u{202e}");
}

#[test]
fn properties_print_alike_in_whatever_order_they_were_set() {
    let texts = [["a", "b", "c"], ["c", "a", "b"]].map(|keys| {
        let mut tree = MockTree::new();
        let cell = tree.create("cell");
        keys.into_iter().for_each(|key| tree.set(cell, Prop::<bool>::new(key), true).unwrap());
        tree.subtree_text(cell)
    });
    assert_eq!(texts, ["cell a=true b=true c=true\n"; 2]);
}

#[test]
fn awkward_names_cannot_forge_a_line() {
    let (mut world, mut view) = to_do_list(Recorder::new(MockHost::new()));
    let names = ["a\n  row \"b\"", "a\" size=9.0 \"", "a/b[1]", "", "\r\ndestroy list", "船"];
    let tasks = world.spawn_batch(names.map(|name| task(name, 1.0)));
    view.push(&world).unwrap();
    view.take_patch();
    let tree = view.tree().to_string();
    tasks.into_iter().for_each(|task| world.despawn(task).unwrap());
    view.push(&world).unwrap();
    insta::assert_snapshot!(format!("{tree}\n{}", view.take_patch()));
}

#[test]
fn name_in_quotes_is_not_the_name_without_them() {
    let mut tree = MockTree::new();
    let root = tree.root();
    for name in ["\"a b\"", "a b"] {
        let row = add_child(&mut tree, root, "row");
        tree.set(row, NAME, name).unwrap();
        assert_eq!(tree.find(&tree.path(row)), Some(row));
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_names_give_one_line_each_and_paths_that_lead_back(
        nodes in prop::collection::vec((any::<prop::sample::Index>(), r#"[a1 /"'\\\[\].\n\u{2028}é]{0,4}"#), 1..12),
    ) {
        let mut tree = MockTree::new();
        let mut instances = vec![tree.root()];
        for (parent, name) in &nodes {
            let child = add_child(&mut tree, *parent.get(&instances), "row");
            tree.set(child, NAME, name).unwrap();
            instances.push(child);
        }
        prop_assert_eq!(tree.to_string().matches(['\n', '\u{2028}']).count(), nodes.len());
        for instance in instances {
            prop_assert_eq!(tree.find(&tree.path(instance)), Some(instance));
        }
    }
}
