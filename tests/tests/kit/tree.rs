//! The mock tree's structure, and what it tells a view.

use mirrorset::prelude::*;
use mirrorset::reconcile::mock::{Instance, MockError, MockTree, NAME};
use mirrorset::reconcile::testing::assert_oracle;
use mirrorset::reconcile::{ChildOrder, Host};

use crate::fixture::{SIZE, add_child, two_tasks};

const ANCHOR: Prop<Instance> = Prop::new("anchor");

/// A ship with a hull and a mast, which has a flag.
fn ship() -> (MockTree, [Instance; 4]) {
    let mut tree = MockTree::new();
    let root = tree.root();
    let ship = add_child(&mut tree, root, "ship");
    let [hull, mast] = ["hull", "mast"].map(|kind| add_child(&mut tree, ship, kind));
    let flag = add_child(&mut tree, mast, "flag");
    (tree, [ship, hull, mast, flag])
}

#[test]
fn children_keep_the_order_that_they_were_given() {
    let (mut tree, [ship, hull, mast, flag]) = ship();
    tree.insert_before(flag, hull).unwrap();
    tree.set_parent(hull, ship).unwrap();
    assert_eq!(tree.children(ship).collect::<Vec<_>>(), [flag, mast, hull]);
    assert!(tree.is_descendant_of(flag, ship) && !tree.is_descendant_of(flag, mast));
    assert!(!tree.is_descendant_of(ship, ship));
}

#[test]
fn refused_move_changes_nothing() {
    let (mut tree, [ship, hull, _, flag]) = ship();
    let (before, loose) = (tree.to_string(), tree.create("loose"));
    assert!(matches!(tree.set_parent(ship, flag), Err(MockError::Link(_))));
    assert!(matches!(tree.insert_before(hull, loose), Err(MockError::Link(_))));
    assert_eq!(tree.set_parent(tree.root(), ship), Err(MockError::Root));
    assert!(!tree.destroy(tree.root()));
    assert_eq!(tree.to_string(), before);
}

#[test]
fn destroyed_handle_never_reaches_a_newer_instance() {
    let (mut tree, [ship, hull, mast, flag]) = ship();
    assert!(tree.destroy(mast));
    let sail = add_child(&mut tree, ship, "sail");
    add_child(&mut tree, sail, "rope");
    for gone in [mast, flag] {
        assert_eq!((tree.kind(gone), tree.parent(gone), tree.children(gone).count()), (None, None, 0));
        assert_eq!(tree.set(gone, SIZE, 1.0_f32), Err(MockError::Destroyed));
        assert_eq!(tree.set_parent(hull, gone), Err(MockError::Destroyed));
        assert_eq!(tree.clone_subtree(gone), Err(MockError::Destroyed));
        assert!(!tree.destroy(gone));
    }
    assert_eq!(tree.to_string(), "ship\n  hull\n  sail\n    rope\n");
}

#[test]
fn clone_is_deep_detached_and_independent() {
    let (mut tree, [ship, _, _, flag]) = ship();
    tree.set(flag, SIZE, 2.0_f32).unwrap();
    let copy = tree.clone_subtree(ship).unwrap();
    assert_eq!((tree.subtree_text(copy), tree.parent(copy)), (tree.subtree_text(ship), None));
    tree.set(tree.find_from(copy, "mast/flag").unwrap(), SIZE, 3.0_f32).unwrap();
    assert_eq!(tree.get(flag, SIZE), Some(&2.0));
    assert_eq!(tree.instance_count(), 8);
}

#[test]
fn clone_points_at_its_own_parts_and_at_the_same_outsiders() {
    let (mut tree, [_, hull, mast, flag]) = ship();
    tree.set(mast, ANCHOR, flag).unwrap();
    tree.set(flag, ANCHOR, hull).unwrap();
    let new_mast = tree.clone_subtree(mast).unwrap();
    let new_flag = tree.find_from(new_mast, "flag").unwrap();
    assert_eq!((tree.get(new_mast, ANCHOR), tree.get(new_flag, ANCHOR)), (Some(&new_flag), Some(&hull)));
}

#[test]
fn clone_of_a_views_node_is_not_the_views() {
    let (mut world, mut view, [wash, _]) = two_tasks(MockHost::new());
    let original = view.find(wash);
    let copy = view.tree_mut().clone_subtree(original).unwrap();
    assert_eq!((view.tree().node(copy), view.tree().listener_count()), (None, 2));
    view.tree_mut().destroy(copy);
    assert!(view.pull(&mut world).unwrap().is_quiet());
}

#[test]
fn paths_go_by_name_then_kind_then_position() {
    let (mut tree, [ship, hull, mast, flag]) = ship();
    let second_mast = add_child(&mut tree, ship, "mast");
    let nest = add_child(&mut tree, second_mast, "crow's nest");
    tree.set(ship, NAME, "Scout").unwrap();
    let paths = ["Scout/hull", "Scout/mast/flag", "Scout/mast[1]", "Scout/mast[1]/\"crow's nest\""];
    assert_eq!([hull, flag, second_mast, nest].map(|instance| tree.path(instance)), paths);
    assert_eq!(paths.map(|path| tree.find(path).unwrap()), [hull, flag, second_mast, nest]);
    assert_eq!((tree.find("\"Scout\"/mast[0]"), tree.find("Scout/mast[1]/crow's nest")), (Some(mast), Some(nest)));
    for wrong in ["ship", "Scout/mast[2]", "Scout/mast[-1]", "Scout//hull", "\"Scout", "/"] {
        assert_eq!(tree.find(wrong), None, "{wrong}");
    }
}

#[test]
fn abridged_text_counts_what_it_leaves_out() {
    let (mut tree, [ship, _, mast, _]) = ship();
    for parent in [ship, mast, mast, mast] {
        add_child(&mut tree, parent, "rope");
    }
    let expected = "ship\n  hull\n  mast\n    flag\n    rope\n    ... and 2 more\n  ... and 1 more\n";
    assert_eq!(tree.abridged_text(tree.root(), 2), expected);
    assert_eq!(tree.abridged_text(ship, 4), tree.to_string());
}

#[test]
fn deep_tree_is_cloned_and_destroyed_without_recursion() {
    let (mut tree, [ship, ..]) = ship();
    (0..100_000).fold(ship, |parent, _| {
        let link = tree.create("link");
        tree.set_parent(parent, link).unwrap();
        link
    });
    let top = tree.ancestors(ship).last().unwrap();
    let copy = tree.clone_subtree(top).unwrap();
    assert!(tree.destroy(top));
    assert_eq!((tree.descendants(copy).count(), tree.instance_count()), (100_003, 100_004));
}

#[test]
fn destroyed_or_detached_node_is_lost() {
    let (mut world, mut view, tasks) = two_tasks(MockHost::new());
    let (text, old) = (view.tree().to_string(), tasks.map(|task| view.find(task)));
    view.tree_mut().destroy(old[0]);
    view.tree_mut().remove_parent(old[1]).unwrap();
    view.settle(&mut world).unwrap();
    assert!(!old.iter().any(|&instance| view.tree().contains(instance)));
    assert_eq!((view.tree().to_string(), view.tree().instance_count()), (text, 5));
}

#[test]
fn node_goes_and_returns_with_the_hosts_own_folder() {
    let (mut world, mut view, [wash, _]) = two_tasks(MockHost::new());
    let (row, root) = (view.find(wash), view.tree().root());
    let folder = add_child(view.tree_mut(), root, "folder");
    view.tree_mut().set_parent(row, folder).unwrap();
    view.tree_mut().remove_parent(folder).unwrap();
    view.tree_mut().set_parent(folder, root).unwrap();
    view.settle(&mut world).unwrap();
    assert_eq!(view.find("folder/wash"), row);

    view.tree_mut().remove_parent(folder).unwrap();
    assert_oracle(&mut view, &mut world);
    assert_ne!(view.find("list/wash"), row);
}

#[test]
fn mock_refuses_calls_that_break_the_protocol() {
    let (_world, view, tasks) = two_tasks(MockHost::new());
    let [a, b] = tasks.map(|task| view.node_of(task).unwrap());
    let mut host = MockHost::with_order(ChildOrder::AppendOnly);
    assert!(host.create(a, &"row", Some(b)).is_err());
    assert!(host.place(a, None, None).and(host.destroy(a)).is_err());
    host.create(a, &"row", None).and(host.create(b, &"row", None)).and(host.place(a, None, None)).unwrap();
    assert!(host.create(a, &"row", None).is_err());
    assert_eq!(host.place(b, None, Some(a)).unwrap_err().to_string(), "this host can only append");
    assert_eq!(host.tree().to_string(), "row\n");
}
