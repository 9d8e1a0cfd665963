use mirrorset::ecs::Registry;
use mirrorset::history::Snapshot;
use mirrorset::prelude::*;

use crate::{children, graph_of};

#[test]
fn entities_are_parents_and_children_of_objects() {
    let (graph, _pool, [window, sound]) = graph_of();
    let mut world = World::new();
    let ship = world.spawn((1,));
    let mut entities = graph.entity_pool(&mut world);
    assert_eq!(entities.object(ship), None);

    let object = entities.enroll(&world, ship).unwrap();
    graph.add_child(window, object).unwrap();
    graph.add_child(object, sound).unwrap();
    assert_eq!((entities.enroll(&world, ship), entities.object(ship)), (Ok(object), Some(object)));
    assert_eq!(entities.entity(children(&graph, window)[0]), Some(ship));
    assert_eq!(entities.entity(sound), None);

    world.despawn(ship).unwrap();
    entities.update(&world).unwrap();
    assert!(!entities.contains(object));
    assert_eq!((children(&graph, window), graph.parent(sound)), (vec![], Ok(None)));
}

#[test]
fn entity_in_a_reused_slot_inherits_nothing() {
    let (graph, _pool, [window]) = graph_of();
    let mut world = World::new();
    let mut entities = graph.entity_pool(&mut world);
    let old = world.spawn((1,));
    let old_object = entities.enroll(&world, old).unwrap();
    graph.add_child(window, old_object).unwrap();

    world.despawn(old).unwrap();
    let new = world.spawn((2,));
    assert_eq!((new.index(), entities.object(new)), (old.index(), None));
    let new_object = entities.enroll(&world, new).unwrap();
    assert_eq!((graph.contains(old_object), graph.parent(new_object)), (false, Ok(None)));
    assert_eq!(entities.enroll(&world, old), Err(WorldError::NoSuchEntity(old)));
    assert_eq!(entities.enroll(&World::new(), new), Err(WorldError::WrongWorld));
}

#[test]
fn id_reissued_after_a_restore_inherits_nothing() {
    let (graph, _pool, [window]) = graph_of();
    let mut world = World::new();
    let mut entities = graph.entity_pool(&mut world);
    let empty = Snapshot::take(&world, &Registry::new()).unwrap();
    let old = world.spawn(());
    graph.add_child(window, entities.enroll(&world, old).unwrap()).unwrap();

    empty.restore(&mut world).unwrap();
    assert_eq!(world.spawn(()), old);
    assert_eq!(graph.parent(entities.enroll(&world, old).unwrap()), Ok(None));
    assert_eq!(children(&graph, window), []);
}
