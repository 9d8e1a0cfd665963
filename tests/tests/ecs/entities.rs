//! Entities, their components, and resources.

use mirrorset::ecs::{Source, SourceKind};
use mirrorset::prelude::*;
use mirrorset_tests::measure_allocations;

use crate::fixtures::*;

#[test]
fn stale_id_reaches_nothing() {
    let mut world = World::new();
    let stale = world.spawn((Health(1),));
    world.despawn(stale).unwrap();
    let newcomer = world.spawn((Health(2),));
    assert_eq!(newcomer.index(), stale.index());

    let refused = Err(WorldError::NoSuchEntity(stale));
    assert!(!world.contains(stale) && !world.has::<Health>(stale));
    assert!(world.get::<Health>(stale).is_none() && world.get_mut::<Health>(stale).is_none());
    assert_eq!(world.components_of(stale).count(), 0);
    assert_eq!(world.remove::<Health>(stale), None);
    assert_eq!(world.insert(stale, (Health(3),)), refused);
    assert_eq!(world.replace(stale, ()), refused);
    assert_eq!(world.insert_batch([(stale, (Health(3),))]), refused);
    assert_eq!(world.despawn(stale), refused);
    assert_eq!(world.get(newcomer), Some(&Health(2)));
}

#[test]
fn id_is_eight_bytes_and_survives_a_round_trip() {
    let mut world = World::new();
    let [_, entity] = spawn_empty(&mut world);
    assert_eq!(size_of::<Option<Entity>>(), 8);
    assert_eq!(Entity::from_bits(entity.to_bits()), Some(entity));
    assert_eq!(Entity::from_bits(0), None);
    assert_eq!(format!("{entity} {:?}", Entity::DANGLING), "1v1 dangling");
}

#[test]
fn insert_overwrites_and_remove_returns() {
    let mut world = World::new();
    let unit = world.spawn((Health(1),));
    world.insert(unit, (Health(2), Speed(3))).unwrap();
    assert_eq!(world.remove(unit), Some(Health(2)));
    assert_eq!(world.remove::<Health>(unit), None);
    assert_eq!(world.remove::<Frozen>(unit), None);
    assert_eq!(world.get(unit), Some(&Speed(3)));
}

#[test]
fn later_duplicate_in_a_tuple_wins() {
    let mut world = World::new();
    let single = world.spawn((Health(1), Health(2)));
    let batch = world.spawn_batch([(Health(3), Speed(0), Health(4))]);
    assert_eq!((world.get(single), world.get(batch[0])), (Some(&Health(2)), Some(&Health(4))));
    assert_eq!(world.query::<&Health>().iter().count(), 2);
}

#[test]
fn replace_keeps_the_id_and_relations() {
    let mut world = World::new();
    let parent = world.spawn(());
    let unit = world.spawn((Health(1), Speed(1)));
    world.set_parent::<ChildOf>(unit, parent).unwrap();
    world.replace(unit, (Speed(2), Frozen)).unwrap();

    let components: Vec<_> = world.components_of(unit).collect();
    assert_eq!(components, [Source::component::<Speed>(), Source::component::<Frozen>()]);
    assert_eq!(world.get(unit), Some(&Speed(2)));
    assert_eq!(world.query::<Parent>().get(unit), Some(parent));
}

#[test]
fn batch_gives_the_ids_and_order_of_single_spawns() {
    let with_gaps = || {
        let mut world = World::new();
        world.group::<(Health, Speed)>().unwrap();
        let old = world.spawn_batch((0..3000).map(|n| (Health(n),)));
        old.into_iter().step_by(7).for_each(|entity| world.despawn(entity).unwrap());
        world
    };
    let (mut batched, mut single) = (with_gaps(), with_gaps());
    let bundles = || (0..2000).map(|n| (Health(n), Speed(n)));
    assert_eq!(batched.spawn_batch(bundles()), bundles().map(|bundle| single.spawn(bundle)).collect::<Vec<_>>());
    assert!(batched.query::<(Entity, &Health)>().iter().eq(single.query::<(Entity, &Health)>()));
    assert_eq!(batched.spawn_batch([(), ()]), [single.spawn(()), single.spawn(())]);
}

#[test]
fn a_batch_inserts_and_removes_as_single_calls_would() {
    let mut world = World::new();
    let [first, dead, last] = spawn_empty(&mut world);
    world.despawn(dead).unwrap();
    let healths = [(first, 1), (first, 2), (dead, 3), (last, 4)].map(|(unit, health)| (unit, (Health(health),)));
    assert_eq!(world.insert_batch(healths), Err(WorldError::NoSuchEntity(dead)));
    assert!(world.query::<(Entity, &Health)>().iter().eq([(first, &Health(2)), (last, &Health(4))]));

    assert_eq!(world.remove_batch::<Health>([first, dead, first]), 1);
    assert_eq!([first, last].map(|unit| world.components_of(unit).count()), [0, 1]);
}

#[test]
fn resource_is_apart_from_the_component_of_its_type() {
    let mut world = World::new();
    let first = world.spawn((Health(1),));
    assert_eq!(world.resource::<Health>(), None);
    world.insert_resource(Health(2));
    world.insert_resource(Health(3));
    world.resource_mut::<Health>().unwrap().0 += 1;
    assert_eq!(world.get(first), Some(&Health(1)));

    world.clear();
    assert!(world.is_empty());
    assert_eq!(world.remove_resource(), Some(Health(4)));
    assert_eq!(world.remove_resource::<Health>(), None);
}

#[test]
fn sources_are_listed_with_their_sizes() {
    let mut world = World::new();
    let units = world.spawn_batch([(Health(1),), (Health(2),)]);
    world.insert_resource(Speed(0));
    world.set_parent::<ChildOf>(units[0], units[1]).unwrap();

    let sources: Vec<_> = world.sources().map(|(source, len)| (source.kind(), len)).collect();
    assert_eq!(sources, [(SourceKind::Component, 2), (SourceKind::Resource, 1), (SourceKind::Relation, 1)]);
    assert_eq!(format!("{:?}", Source::resource::<u8>()), "Resource(u8)");
    assert_eq!(Source::relation::<ChildOf>().named_type(), std::any::TypeId::of::<ChildOf>());
}

#[test]
fn component_stays_reachable_as_it_turns_from_rare_to_common() {
    let mut world = World::new();
    let entities = world.spawn_batch((0..200_000).map(|_| ()));
    let scattered = |step| entities.iter().rev().step_by(step).map(|&entity| (entity, Health(entity.index())));
    let insert = |world: &mut World, step| {
        scattered(step).for_each(|(entity, health)| world.insert(entity, (health,)).unwrap());
    };

    assert!(measure_allocations(|| insert(&mut world, 50_000)).bytes_current < 50_000);
    let batch = world.spawn_batch([(Health(0),), (Health(0),)]);
    assert_eq!(world.remove(batch[0]), Some(Health(0)));
    insert(&mut world, 7);
    assert!(scattered(50_000).chain(scattered(7)).all(|(entity, health)| world.get(entity) == Some(&health)));
    assert_eq!((world.get::<Health>(batch[0]), world.get(batch[1])), (None, Some(&Health(0))));
}
