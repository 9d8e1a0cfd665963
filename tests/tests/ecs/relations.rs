//! Ordered relations, and the forest beneath them.

use mirrorset::ecs::forest::{Forest, LinkError};
use mirrorset::prelude::*;

use crate::fixtures::*;

/// A root with the children `left` and `right`, and a `leaf` under `left`.
fn family<R: Relation>() -> (World, [Entity; 4]) {
    let mut world = World::new();
    let [root, left, right, leaf] = spawn_empty(&mut world);
    for (child, parent) in [(left, root), (right, root), (leaf, left)] {
        world.set_parent::<R>(child, parent).unwrap();
    }
    (world, [root, left, right, leaf])
}

#[test]
fn hierarchy_is_walked_in_order() {
    let (world, [root, left, right, leaf]) = family::<ChildOf>();
    let tree = world.hierarchy::<ChildOf>();
    assert!(tree.children(root).eq([left, right]));
    assert!(tree.children(root).rev().eq([right, left]));
    assert!(tree.descendants(root).eq([left, leaf, right]));
    assert!(tree.descendants(left).eq([leaf]));
    assert!(tree.ancestors(leaf).eq([left, root]));
    assert_eq!((tree.next_sibling(left), tree.previous_sibling(left)), (Some(right), None));
    assert!(tree.is_descendant_of(leaf, root) && !tree.is_descendant_of(root, root));
    assert_eq!(world.hierarchy::<DockedAt>().parent(left), None);
}

#[test]
fn subtree_moves_with_its_root() {
    let (mut world, [root, left, right, leaf]) = family::<ChildOf>();
    world.insert_before::<ChildOf>(right, leaf).unwrap();
    assert_eq!(world.remove_parent::<ChildOf>(left), Some(root));
    assert_eq!(world.remove_parent::<ChildOf>(left), None);
    assert!(world.hierarchy::<ChildOf>().descendants(left).eq([right, leaf]));
    assert_eq!(world.hierarchy::<ChildOf>().children(root).count(), 0);
}

#[test]
fn refused_link_says_why_and_changes_nothing() {
    let (mut world, [root, left, right, leaf]) = family::<ChildOf>();
    let refusals = [
        world.set_parent::<ChildOf>(root, leaf),
        world.set_parent::<ChildOf>(leaf, leaf),
        world.insert_before::<ChildOf>(leaf, root),
        world.set_parent::<ChildOf>(leaf, Entity::DANGLING),
    ];
    assert_eq!(
        refusals.map(|refusal| refusal.unwrap_err().to_string()),
        [
            "entity 0v1 cannot go under 3v1: it would be its own ancestor",
            "entity 3v1 cannot go under 3v1: it would be its own ancestor",
            "nothing can go before entity 0v1: it has no parent",
            "entity dangling is not alive",
        ]
    );
    assert!(world.hierarchy::<ChildOf>().descendants(root).eq([left, leaf, right]));
}

#[test]
fn despawn_cascades_or_orphans_by_kind() {
    let (mut world, [root, left, right, _]) = family::<ChildOf>();
    world.despawn(left).unwrap();
    assert!(world.entities().eq([root, right]));

    let (mut world, [root, left, right, leaf]) = family::<DockedAt>();
    world.despawn(left).unwrap();
    assert!(world.entities().eq([root, right, leaf]));
    assert_eq!(sorted(world.query::<(Entity, Parent<DockedAt>)>()), [(right, root)]);
}

#[test]
fn cascade_ends_when_two_relations_form_a_loop() {
    struct Owns;
    impl Relation for Owns {
        const ON_DESPAWN: OnDespawn = OnDespawn::Cascade;
    }
    let (mut world, [root, _, right, leaf]) = family::<ChildOf>();
    world.set_parent::<Owns>(root, leaf).unwrap();
    world.set_parent::<Owns>(right, root).unwrap();
    world.despawn(leaf).unwrap();
    assert!(world.is_empty());
}

#[test]
fn hundred_thousand_levels_fit_a_small_stack() {
    let work = || {
        let mut world = World::new();
        let chain = world.spawn_batch((0..100_000).map(|n| (Health(n),)));
        for pair in chain.windows(2) {
            world.set_parent::<ChildOf>(pair[1], pair[0]).unwrap();
            world.set_parent::<DockedAt>(pair[0], pair[1]).unwrap();
        }
        let (top, bottom) = (chain[0], chain[99_999]);
        assert_eq!(world.hierarchy::<ChildOf>().descendants(top).count(), 99_999);
        assert_eq!(world.hierarchy::<ChildOf>().ancestors(bottom).count(), 99_999);
        assert!(matches!(world.set_parent::<ChildOf>(top, bottom), Err(WorldError::Cycle { .. })));
        world.despawn(top).unwrap();
        assert!(world.is_empty());
    };
    std::thread::Builder::new().stack_size(128 << 10).spawn(work).unwrap().join().unwrap();
}

#[test]
fn forest_says_whether_a_link_moved_anything() {
    let mut forest = Forest::new();
    assert_eq!(forest.link(1, 0, None), Ok(true));
    assert_eq!(forest.link(2, 0, Some(1)), Ok(true));
    assert_eq!(forest.link(2, 0, Some(1)), Ok(false));
    assert_eq!(forest.link(3, 1, Some(2)), Err(LinkError::NotASibling));
    assert_eq!(forest.link(0, 2, None), Err(LinkError::Cycle));
    assert_eq!((forest.first_child(0), forest.last_child(0)), (Some(2), Some(1)));
    assert_eq!((forest.unlink(2), forest.unlink(2), forest.unlink(99)), (Some(0), None, None));
}

#[test]
fn forest_copies_a_pattern_at_each_stride() {
    let (mut pattern, mut forest) = (Forest::new(), Forest::new());
    [(2, 0), (1, 0)].into_iter().for_each(|(child, parent)| _ = pattern.link(child, parent, None).unwrap());
    forest.append_copies(&pattern, 4, 10, 2);
    assert!(forest.children(10).eq([12, 11]) && forest.children(14).rev().eq([15, 16]));
    assert_eq!([9, 10, 13, 15, 17].map(|node| forest.parent(node)), [None, None, None, Some(14), None]);
}

#[test]
fn forest_refuses_a_cycle_at_any_depth() {
    let mut forest = Forest::new();
    for depth in 1..40 {
        forest.link(depth, depth - 1, None).unwrap();
        assert!((0..=depth).all(|above| forest.link(above, depth, None) == Err(LinkError::Cycle)));
    }
}
