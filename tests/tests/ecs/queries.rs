//! What each query term matches and yields.

use mirrorset::ecs::{Access, AccessMode, Source};
use mirrorset::prelude::*;

use crate::fixtures::*;

/// An entity with both components, one with each, and one with neither.
fn every_shape() -> (World, [Entity; 4]) {
    let mut world = World::new();
    let both = world.spawn((Health(1), Speed(10)));
    let entities = [both, world.spawn((Health(2),)), world.spawn((Speed(30),)), world.spawn(())];
    (world, entities)
}

#[test]
fn terms_match_what_their_table_says() {
    let (world, [both, healthy, fast, bare]) = every_shape();
    assert_eq!(sorted(world.query::<Entity>()), [both, healthy, fast, bare]);
    assert_eq!(sorted(world.query::<(&Health, &Speed)>()), [(&Health(1), &Speed(10))]);
    assert_eq!(
        sorted(world.query::<(&Health, Option<&Speed>)>()),
        [(&Health(1), Some(&Speed(10))), (&Health(2), None)]
    );
    assert_eq!(sorted(world.query::<(&Health, Has<Speed>)>()), [(&Health(1), true), (&Health(2), false)]);
    assert_eq!(sorted(world.query::<Entity>().with::<Speed>()), [both, fast]);
    assert_eq!(sorted(world.query::<Entity>().without::<Speed>()), [healthy, bare]);
    assert_eq!(
        sorted(world.query::<Or<(&Health, &Speed)>>()),
        [(None, Some(&Speed(30))), (Some(&Health(1)), Some(&Speed(10))), (Some(&Health(2)), None)]
    );
}

#[test]
fn type_that_was_never_stored_is_absent_everywhere() {
    let (mut world, [both, ..]) = every_shape();
    assert_eq!(world.query_mut::<(&Health, &mut Frozen)>().into_iter().count(), 0);
    assert_eq!(world.query::<(&Health, Without<Frozen>, Option<&Frozen>)>().iter().count(), 2);
    assert_eq!(world.query::<Has<Frozen>>().get(both), Some(false));
    assert!(world.query_mut::<&mut Frozen>().into_slices().unwrap().is_empty());
}

#[test]
fn lookup_refuses_the_dead_even_when_no_component_is_required() {
    let (mut world, [both, _, _, bare]) = every_shape();
    world.despawn(both).unwrap();
    assert_eq!(world.query::<Option<&Health>>().get(bare), Some(None));
    assert_eq!(world.query::<Option<&Health>>().get(both), None);
    assert_eq!(world.query::<Or<(&Health, Without<Speed>)>>().get(both), None);
    assert_eq!(world.query::<Entity>().get(Entity::DANGLING), None);
}

#[test]
fn query_can_be_looked_up_and_walked_again() {
    let (mut world, [both, healthy, fast, _]) = every_shape();
    let mut query = world.query_mut::<(&mut Health, Option<&Speed>)>();
    query.get_mut(healthy).unwrap().0.0 += 100;
    assert!(query.get_mut(fast).is_none());
    for (mut health, speed) in &mut query {
        health.0 += speed.map_or(0, |speed| speed.0);
    }
    query.for_each(|(mut health, _)| health.0 *= 2);
    assert_eq!((world.get(both), world.get(healthy)), (Some(&Health(22)), Some(&Health(204))));
}

#[test]
fn fold_resumes_where_next_stopped() {
    let mut world = World::new();
    world.spawn_batch((0..200).map(|n| (Health(n),)));
    let mut reader = world.change_reader::<Health>();
    changes(&mut reader, &world);

    let mut rest = world.query_mut::<&mut Health>().into_iter();
    rest.nth(69);
    rest.for_each(|mut health| health.0 += 1000);
    assert_eq!(sorted(reader.read(&world).map(|change| change.new.unwrap().0)), Vec::from_iter(1070..1200));
}

#[test]
fn conflicting_terms_are_refused() {
    let (mut world, _) = every_shape();
    let conflict = Some(WorldError::ConflictingAccess(std::any::type_name::<Health>()));
    assert_eq!(world.try_query_mut::<(&mut Health, &Health)>().err(), conflict);
    assert_eq!(world.try_query_mut::<(&mut Health, &mut Health)>().err(), conflict);
    assert_eq!(world.try_query_mut::<(&Health, (&Speed, Option<&mut Health>))>().err(), conflict);
    assert_eq!(world.try_query_mut::<Or<(&mut Health, &Health)>>().err(), conflict);
    assert_eq!(
        panic_of(|| drop(world.query_mut::<(&mut u8, &u8)>())),
        "`u8` is borrowed mutably and borrowed again; name it once"
    );
}

#[test]
fn presence_does_not_conflict_with_a_write() {
    let (mut world, _) = every_shape();
    assert_eq!(world.query_mut::<(&mut Health, With<Health>, Has<Health>, &Speed, &Speed)>().into_iter().count(), 1);
}

#[test]
fn access_names_all_that_a_query_depends_on() {
    let health = |mode| Access::new(Source::component::<Health>(), mode);
    let existence = Access::new(Source::entities(), AccessMode::Presence);
    assert_eq!(Access::of::<(Entity, &mut Health)>(), [health(AccessMode::Write)]);
    assert_eq!(Access::of::<Without<Health>>(), [health(AccessMode::Presence), existence]);
    assert!(health(AccessMode::Read).conflicts_with(health(AccessMode::Write)));
    assert!(!health(AccessMode::Presence).conflicts_with(health(AccessMode::Write)));
}

#[test]
fn listed_entities_are_visited_in_order_if_they_match() {
    let mut world = World::new();
    let ids = world.spawn_batch((0..300).map(|number| (Health(number),)));
    ids.iter().step_by(3).for_each(|&id| world.insert(id, (Frozen,)).unwrap());
    world.despawn(ids[1]).unwrap();
    let mut reader = world.change_reader::<Health>();
    assert_eq!(reader.read(&world).count(), 299);

    let listed = Vec::from_iter(ids.iter().rev().copied().chain([Entity::DANGLING, ids[2]]));
    let mut visited = Vec::new();
    world.query_mut::<(Entity, &mut Health)>().without::<Frozen>().for_each_of(&listed, |(entity, mut health)| {
        visited.push(entity);
        if entity == ids[2] {
            health.0 += 10;
        }
    });
    let expected = (2..300).rev().filter(|number| number % 3 != 0).chain([2]).map(|number| ids[number]);
    assert_eq!(visited, Vec::from_iter(expected));
    assert_eq!(world.get(ids[2]), Some(&Health(22)));
    assert_eq!(changes(&mut reader, &world), [(ids[2], ChangeKind::Changed)]);
    world.query_mut::<&mut Speed>().for_each_of(&listed, |_| panic!("nothing has a speed"));
}

/// A `for` loop skips its lookups wherever two columns hold a stretch of entities in one order.
#[test]
fn for_loop_joins_and_tracks_columns_that_are_partly_in_one_order() {
    for case in 0..40 {
        let mut world = World::new();
        let mut ids = world.spawn_batch((0..1500).map(|number| (Health(number), Speed(number))));
        for removal in 0..case % 5 {
            // The last row takes this one's place in one column only.
            let moved = ids.swap_remove((case * 131 + removal * 577) % ids.len());
            if (case + removal) % 2 == 0 {
                world.remove::<Speed>(moved).unwrap();
            } else {
                world.remove::<Health>(moved).unwrap();
            }
        }
        let mut reader = world.change_reader::<Health>();
        let _existing = reader.read(&world).count();

        let (mut visited, mut written) = (Vec::new(), Vec::new());
        let mut visit = |(entity, mut health, speed): (Entity, Mut<'_, Health>, &Speed)| {
            assert_eq!(health.0, speed.0);
            visited.push(entity);
            if health.0 as usize % 97 == case {
                health.0 += 1;
                written.push(entity);
            }
        };
        let mut rows = world.query_mut::<(Entity, &mut Health, &Speed)>().into_iter();
        for row in rows.by_ref().take(case * 45) {
            visit(row);
        }
        rows.for_each(visit);

        assert_eq!(sorted(visited), sorted(ids));
        assert_eq!(sorted(reader.read(&world).map(|change| change.entity)), sorted(written));
    }
}

/// There are more types here than the world's cache of columns has slots, so some must share one.
#[test]
fn many_types_and_a_resource_of_each_stay_apart() {
    struct Numbered<const HIGH: u32, const LOW: u32>(u32);

    fn store<const HIGH: u32, const LOW: u32>(world: &mut World, entity: Entity) {
        world.insert_resource(Numbered::<HIGH, LOW>(0));
        assert!(!world.has::<Numbered<HIGH, LOW>>(entity));
        world.insert(entity, (Numbered::<HIGH, LOW>(HIGH * 12 + LOW),)).unwrap();
    }

    fn take<const HIGH: u32, const LOW: u32>(world: &mut World, entity: Entity) {
        assert_eq!(world.get::<Numbered<HIGH, LOW>>(entity).unwrap().0, HIGH * 12 + LOW);
        world.get_mut::<Numbered<HIGH, LOW>>(entity).unwrap().0 += 1;
        assert_eq!(world.remove::<Numbered<HIGH, LOW>>(entity).unwrap().0, HIGH * 12 + LOW + 1);
        assert_eq!(world.resource::<Numbered<HIGH, LOW>>().unwrap().0, 0);
    }

    let mut world = World::new();
    // The first entity has the id that owns every resource's row.
    let entity = world.spawn(());
    macro_rules! for_each_type {
        ($step:ident) => { for_each_type!($step: 0 1 2 3 4 5 6 7 8 9 10) };
        ($step:ident: $($high:literal)+) => { $(for_each_type!($step, $high: 0 1 2 3 4 5 6 7 8 9 10 11);)+ };
        ($step:ident, $high:literal: $($low:literal)+) => { $($step::<$high, $low>(&mut world, entity);)+ };
    }
    for_each_type!(store);
    for_each_type!(take);
    assert_eq!(world.components_of(entity).count(), 0);
}
