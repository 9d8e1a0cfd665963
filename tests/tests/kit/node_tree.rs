//! The tree that new hosts can keep their nodes in.

use mirrorset::prelude::*;
use mirrorset::reconcile::{NodeId, NodeTree};

/// Ids of living nodes, then the id of a later node that has the first one's index.
fn ids(count: usize) -> (Vec<NodeId>, NodeId) {
    let mut world = World::new();
    let mut view = View::new(&mut world, MockHost::new());
    view.add(&mut world, Rule::new::<With<u8>>(Template::new("node"))).unwrap();
    let entities = world.spawn_batch(vec![(0_u8,); count]);
    view.push(&world).unwrap();
    let nodes: Vec<_> = entities.iter().map(|&entity| view.node_of(entity).unwrap()).collect();

    world.despawn(entities[0]).unwrap();
    view.push(&world).unwrap();
    let heir = world.spawn((0_u8,));
    view.push(&world).unwrap();
    let heir = view.node_of(heir).unwrap();
    assert_eq!(heir.index(), nodes[0].index());
    (nodes, heir)
}

/// `a` holds `b`, which holds `c`; `d` stands after `a`.
fn sample() -> (NodeTree<char>, [NodeId; 4], NodeId) {
    let (nodes, heir) = ids(4);
    let mut tree = NodeTree::new();
    for (&node, letter) in nodes.iter().zip('a'..) {
        assert_eq!(tree.insert(node, letter), None);
    }
    let [a, b, c, d] = nodes[..] else { unreachable!() };
    for (node, parent, before) in [(c, Some(b), None), (b, Some(a), None), (d, None, None), (a, None, Some(d))] {
        tree.place(node, parent, before).unwrap();
    }
    (tree, [a, b, c, d], heir)
}

fn outline(tree: &NodeTree<char>) -> String {
    tree.walk().map(|(depth, _, letter)| format!("{depth}{letter}")).collect::<Vec<_>>().join(" ")
}

#[test]
fn nodes_move_with_their_subtrees() {
    let (mut tree, [a, b, c, d], _) = sample();
    assert_eq!(outline(&tree), "0a 1b 2c 0d");
    tree.place(b, None, Some(a)).unwrap();
    assert_eq!(tree.insert(b, 'B'), Some('b'));
    *tree.try_get_mut(d).unwrap() = 'D';
    assert_eq!(outline(&tree), "0B 1c 0a 0D");
    assert!(tree.children(None).rev().eq([d, a, b]));
    assert_eq!((tree.parent(c), tree.parent(b)), (Some(b), None));

    assert!(tree.remove_parent(b) && !tree.remove_parent(b));
    assert_eq!((outline(&tree).as_str(), tree.len()), ("0a 0D", 4));
    assert_eq!((tree.remove(b), tree.remove(b)), (Some('B'), None));
    assert_eq!((tree.parent(c), tree.get(c), tree.len()), (None, Some(&'c'), 3));
}

#[test]
fn refused_place_has_no_effect() {
    let (mut tree, [a, b, c, d], stranger) = sample();
    for (node, parent, before, cause) in [
        (a, Some(c), None, "its own ancestor"),
        (d, Some(a), Some(c), "not a child"),
        (stranger, None, None, "never created"),
        (d, Some(stranger), None, "never created"),
        (b, None, Some(stranger), "never created"),
    ] {
        assert!(tree.place(node, parent, before).unwrap_err().to_string().contains(cause));
        assert_eq!(outline(&tree), "0a 1b 2c 0d");
    }
}

#[test]
fn ids_of_one_index_are_told_apart() {
    let (mut tree, [a, b, ..], heir) = sample();
    assert!(tree.remove(heir).is_none() && !tree.remove_parent(heir) && tree.try_get_mut(heir).is_err());
    assert_eq!(tree.children(Some(heir)).count(), 0);

    assert_eq!(tree.insert(heir, 'h'), None);
    assert_eq!((outline(&tree).as_str(), tree.len()), ("0d", 4));
    assert_eq!((tree.get(a), tree.parent(b)), (None, None));
}

#[test]
fn deep_tree_is_walked_without_recursion() {
    let (nodes, _) = ids(100_000);
    let (mut tree, mut parent) = (NodeTree::default(), None);
    assert!(tree.is_empty());
    for &node in &nodes {
        tree.insert(node, ());
        tree.place(node, parent.replace(node), None).unwrap();
    }
    assert!(tree.walk().map(|(depth, node, ())| (depth, node)).eq(nodes.into_iter().enumerate()));
}
