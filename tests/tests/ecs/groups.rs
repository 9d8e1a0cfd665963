//! Groups, and the slices that they allow.

use std::any::type_name;

use mirrorset::prelude::*;

use crate::fixtures::*;

/// Of twelve entities, every second has `Health` and every third `Speed`.
fn overlapping() -> (World, [Entity; 12]) {
    let mut world = World::new();
    let entities = spawn_empty(&mut world);
    for n in (0..12).step_by(2) {
        world.insert(entities[n], (Health(n as u32),)).unwrap();
    }
    for n in (0..12).step_by(3).rev() {
        world.insert(entities[n], (Speed(n as u32),)).unwrap();
    }
    (world, entities)
}

fn rows(world: &World) -> Vec<(u32, u32)> {
    let (healths, speeds) = world.query::<(&Health, &Speed)>().into_slices().unwrap();
    assert_eq!(healths.len(), speeds.len());
    sorted(healths.iter().zip(speeds).map(|(health, speed)| (health.0, speed.0)))
}

#[test]
fn group_follows_its_members_in_and_out() {
    let (mut world, entities) = overlapping();
    world.group::<(Health, Speed)>().unwrap();
    assert_eq!(rows(&world), [(0, 0), (6, 6)]);
    world.insert(entities[2], (Speed(2),)).unwrap();
    world.remove::<Health>(entities[0]);
    assert_eq!(rows(&world), [(2, 2), (6, 6)]);
    world.despawn(entities[6]).unwrap();
    world.spawn_batch([(Speed(20), Frozen, Health(20))]);
    assert_eq!(rows(&world), [(2, 2), (20, 20)]);
}

#[test]
fn component_can_be_in_one_group_only() {
    let mut world = World::new();
    world.group::<(Health, Speed)>().unwrap();
    assert_eq!(world.group::<(Speed, Health, Speed)>(), Ok(()));
    assert_eq!(world.group::<(Frozen, Speed)>(), Err(WorldError::AlreadyGrouped(type_name::<Speed>())));
    assert_eq!(world.group::<(Frozen, u8)>(), Ok(()));
}

#[test]
fn slices_need_one_column_or_one_whole_group() {
    let (mut world, entities) = overlapping();
    assert_eq!(world.query::<&Health>().into_slices().unwrap().len(), 6);
    assert!(matches!(world.query::<(&Health, &Speed)>().into_slices(), Err(WorldError::NotAligned(_))));
    assert!(matches!(world.query::<Entity>().into_slices(), Err(WorldError::NotAligned(_))));

    world.insert(entities[0], (Frozen,)).unwrap();
    world.group::<(Health, Speed, Frozen)>().unwrap();
    assert!(matches!(world.query::<(&Health, &Speed)>().into_slices(), Err(WorldError::NotAligned(_))));
    assert_eq!(world.query::<(Entity, &Health, &Speed, &Frozen)>().into_slices().unwrap().0, [entities[0]]);
}

#[test]
fn slice_marks_its_rows_and_no_others() {
    let (mut world, entities) = overlapping();
    world.group::<(Health, Speed)>().unwrap();
    let (mut healths, mut speeds) = (world.diff_reader::<Health>(), world.change_reader::<Speed>());
    diffs(&mut healths, &world);
    changes(&mut speeds, &world);

    world.query_mut::<(&mut Health, &Speed)>().into_slices().unwrap().0.fill(Health(9));
    assert_eq!(diffs(&mut healths, &world), [0, 6].map(|n| (entities[n], Some(Health(n as u32)), Some(Health(9)))));
    assert_eq!(changes(&mut speeds, &world), []);
}

#[test]
fn regrouping_rows_is_not_a_change() {
    let (mut world, entities) = overlapping();
    let mut reader = world.change_reader::<Health>();
    changes(&mut reader, &world);
    world.get_mut::<Health>(entities[2]).unwrap().0 = 1;
    world.group::<(Health, Speed)>().unwrap();
    world.remove::<Speed>(entities[0]);
    assert_eq!(changes(&mut reader, &world), [(entities[2], ChangeKind::Changed)]);
}

#[test]
fn ungrouped_slices_are_refused_whatever_the_world_holds() {
    let is_refused =
        |world: &World| matches!(world.query::<(&Health, &Speed)>().into_slices(), Err(WorldError::NotAligned(_)));
    let mut world = World::new();
    assert!(is_refused(&world));
    assert_eq!(world.query::<(Entity, &Health)>().into_slices(), Ok((&[][..], &[][..])));
    let unit = world.spawn((Health(1),));
    assert!(is_refused(&world));
    world.insert(unit, (Speed(1),)).unwrap();
    assert!(is_refused(&world));
    world.clear();
    assert!(is_refused(&world));
}

#[test]
fn a_batch_of_any_one_member_completes_a_group() {
    let mut world = World::new();
    world.group::<(Health, Speed)>().unwrap();
    let (healthy, fast) = (world.spawn((Health(1),)), world.spawn((Speed(2),)));
    world.insert_batch([(healthy, (Speed(1),))]).unwrap();
    world.insert_batch([(fast, (Frozen, Health(2)))]).unwrap();
    assert_eq!(world.query::<(Entity, &Health, &Speed)>().into_slices().unwrap().0, [healthy, fast]);
}
