use mirrorset_ecs::{ChildOf, Entity, World};
use mirrorset_host_roblox::rbx_dom_weak::{Instance, WeakDom};
use mirrorset_host_roblox::{Class, Properties, RobloxHost, instances};
use mirrorset_reconcile::View;
use mirrorset_reconcile::testing::assert_oracle;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::{children, view_of};

fn spawn(world: &mut World, parent: Option<Entity>) -> Entity {
    let entity = world.spawn((Class::new("Folder"), Properties::new()));
    parent.into_iter().for_each(|parent| world.set_parent::<ChildOf>(entity, parent).unwrap());
    entity
}

fn assert_links_mirror(view: &View<RobloxHost>, world: &World) {
    let dom: &WeakDom = view.host().dom();
    let instance = |entity| view.host().instance(view.node_of(entity).unwrap()).unwrap();
    for entity in world.entities() {
        let expected = world.hierarchy::<ChildOf>().children(entity).map(|child| instance(child).referent());
        assert!(children(dom, instance(entity)).map(Instance::referent).eq(expected));
        assert!(children(dom, instance(entity)).all(|child| child.parent() == instance(entity).referent()));
    }
    assert_eq!(dom.descendants().count() - 1, world.len());
}

/// With a scan of the siblings for each edit, this would take minutes.
#[test]
fn many_siblings_are_reversed_thinned_and_destroyed() {
    let mut world = World::new();
    let mut view = view_of(&mut world, RobloxHost::new(), instances());
    let top = spawn(&mut world, None);
    let siblings: Vec<Entity> = (0..30_000).map(|_| spawn(&mut world, Some(top))).collect();
    view.push(&world).unwrap();

    siblings.iter().rev().for_each(|&sibling| world.set_parent::<ChildOf>(sibling, top).unwrap());
    view.push(&world).unwrap();
    assert_links_mirror(&view, &world);

    siblings.iter().step_by(2).for_each(|&sibling| world.despawn(sibling).unwrap());
    view.push(&world).unwrap();
    assert_links_mirror(&view, &world);

    let (_, left) = view.close().unwrap().into_dom().into_raw();
    assert_eq!(left.len(), 1, "only the root is left, and no orphan");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_history_keeps_the_order_and_the_references(
        frames in prop::collection::vec(prop::collection::vec((0..8, any::<usize>(), any::<usize>()), 1..60), 1..5),
    ) {
        let mut world = World::new();
        let mut view = view_of(&mut world, RobloxHost::new(), instances());
        let top = spawn(&mut world, None);
        (0..80).for_each(|_| _ = spawn(&mut world, Some(top)));
        view.push(&world).unwrap();
        for edits in frames {
            for (edit, a, b) in edits {
                spawn(&mut world, Some(top));
                let entities: Vec<Entity> = world.entities().filter(|&entity| entity != top).collect();
                let (a, b) = (entities[a % entities.len()], entities[b % entities.len()]);
                // The world refuses the edits that would make a cycle.
                match edit {
                    0 | 1 => _ = world.insert_before::<ChildOf>(a, b),
                    2 | 3 => _ = world.set_parent::<ChildOf>(a, b),
                    4 | 5 => world.despawn(a).unwrap(),
                    _ => {
                        world.insert(a, (Class::new("ObjectValue"),)).unwrap();
                        world.get_mut::<Properties>(a).unwrap().set_target("Value", b);
                    }
                }
            }
            view.push(&world).unwrap();
            assert_links_mirror(&view, &world);
        }
        assert_oracle(&mut view, &mut world);
        prop_assert_eq!(view.close().unwrap().into_dom().into_raw().1.len(), 1);
    }
}
