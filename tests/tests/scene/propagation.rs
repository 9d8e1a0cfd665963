use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};

use mirrorset::prelude::*;
use mirrorset::transform::{GlobalTransform, Inherit, Propagator};
use mirrorset_tests::{measure_allocations, seeded};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::support::spawn_under;

/// Inherits as the list of values from the root down, so that any wrong order or parent shows.
struct Mark(u8);

#[derive(Clone, Debug, PartialEq)]
struct Trail(Vec<u8>);

impl Inherit for Mark {
    type Global = Trail;

    fn inherit(&self, above: Option<&Trail>) -> Trail {
        assert!(self.0 != u8::MAX, "a poisoned mark");
        Trail(above.into_iter().flat_map(|trail| &trail.0).chain([&self.0]).copied().collect())
    }
}

struct Follows;

impl Relation for Follows {
    const ON_DESPAWN: OnDespawn = OnDespawn::Orphan;
}

fn step(x: f32) -> (Transform,) {
    (Transform::from_xyz(x, 0.0, 0.0),)
}

fn world_x(world: &World, entity: Entity) -> f32 {
    world.get::<GlobalTransform>(entity).unwrap().translation().x
}

#[test]
fn idle_subtrees_are_not_visited() {
    let mut world = World::new();
    let mut transforms = Propagator::<Transform>::new(&mut world);
    let mut rig = || {
        let mut bones = vec![world.spawn(step(0.0))];
        (1..68).for_each(|bone| bones.push(spawn_under(&mut world, bones[(bone - 1) / 3], step(1.0))));
        bones
    };
    let rigs: Vec<_> = (0..4000).map(|_| rig()).collect();
    assert_eq!(transforms.run(&mut world), Ok(4000 * 68));
    let mut written = world.change_reader::<GlobalTransform>();
    written.read(&world).count();

    for rig in rigs.iter().step_by(400) {
        world.insert(rig[0], step(100.0)).unwrap();
        world.insert(rig[5], step(1.0)).unwrap();
    }
    assert_eq!(transforms.run(&mut world), Ok(680));
    assert_eq!(written.read(&world).count(), 680);
    assert_eq!((world_x(&world, rigs[400][67]), world_x(&world, rigs[401][67])), (104.0, 4.0));
    assert_eq!(measure_allocations(|| assert_eq!(transforms.run(&mut world), Ok(0))).count_total, 0);
}

#[test]
fn an_equal_result_is_not_written() {
    let mut world = World::new();
    let mut transforms = Propagator::<Transform>::new(&mut world);
    let entity = world.spawn(step(1.0));
    transforms.run(&mut world).unwrap();
    let mut written = world.change_reader::<GlobalTransform>();
    written.read(&world).count();
    world.insert(entity, step(1.0)).unwrap();
    assert_eq!(transforms.run(&mut world), Ok(1));
    assert_eq!(written.read(&world).count(), 0);
}

#[test]
fn a_chain_of_100_000_propagates() {
    let mut world = World::new();
    let mut transforms = Propagator::<Transform>::new(&mut world);
    let root = world.spawn(step(1.0));
    let leaf = (1..100_000).fold(root, |above, _| spawn_under(&mut world, above, step(1.0)));
    assert_eq!(transforms.run(&mut world), Ok(100_000));
    assert_eq!(world_x(&world, leaf), 100_000.0);
}

#[test]
fn a_panic_in_inherit_loses_no_work() {
    let mut world = World::new();
    let mut trails = Propagator::<Mark>::new(&mut world);
    let (poisoned, sound) = (world.spawn((Mark(u8::MAX),)), world.spawn((Mark(1),)));
    assert!(catch_unwind(AssertUnwindSafe(|| trails.run(&mut world))).is_err());

    world.despawn(poisoned).unwrap();
    let heir = world.spawn(());
    world.set_parent::<ChildOf>(sound, heir).unwrap();
    trails.run(&mut world).unwrap();
    assert_eq!(world.get(sound), Some(&Trail(vec![1])));
}

#[test]
fn a_missing_result_does_not_mislead_the_children() {
    let mut world = World::new();
    let mut trails = Propagator::<Mark>::new(&mut world);
    let parent = world.spawn((Mark(1),));
    let child = spawn_under(&mut world, parent, (Mark(2),));
    trails.run(&mut world).unwrap();
    world.remove::<Trail>(parent);
    world.insert(child, (Mark(3),)).unwrap();
    trails.run(&mut world).unwrap();
    assert_eq!(world.get(child), Some(&Trail(vec![1, 3])));
}

#[test]
fn another_world_is_refused() {
    let mut transforms = Propagator::<Transform>::new(&mut World::new());
    assert_eq!(transforms.run(&mut World::new()), Err(WorldError::WrongWorld));
}

#[derive(Clone, Debug)]
enum Edit {
    Spawn(Option<u8>),
    Set(Index, u8),
    Strip(Index),
    Link(Index, Index),
    Unlink(Index),
    Despawn(Index),
    /// Writes the same entities whenever it comes, so that a run can repeat the one before.
    Touch,
}

fn any_frames() -> impl Strategy<Value = Vec<Vec<Edit>>> {
    let (index, mark) = (any::<Index>, || 0..u8::MAX);
    let edit = prop_oneof![
        4 => prop::option::of(mark()).prop_map(Edit::Spawn),
        3 => (index(), mark()).prop_map(|(at, mark)| Edit::Set(at, mark)),
        1 => index().prop_map(Edit::Strip),
        6 => (index(), index()).prop_map(|(child, parent)| Edit::Link(child, parent)),
        1 => index().prop_map(Edit::Unlink),
        1 => index().prop_map(Edit::Despawn),
    ];
    let frame = prop_oneof![
        prop::collection::vec(edit.clone(), 0..8),
        prop::option::of(edit).prop_map(|edit| [Edit::Touch].into_iter().chain(edit).collect()),
    ];
    prop::collection::vec(frame, 1..50)
}

fn apply<R: Relation>(world: &mut World, edit: Edit) {
    let living: Vec<_> = world.entities().collect();
    let pick = |index: Index| *index.get(&living);
    match edit {
        Edit::Spawn(Some(mark)) => _ = world.spawn((Mark(mark),)),
        Edit::Spawn(None) => _ = world.spawn(()),
        Edit::Touch => world.query_mut::<&mut Mark>().into_iter().take(2).for_each(|mut mark| mark.0 /= 2),
        _ if living.is_empty() => {}
        Edit::Set(at, mark) => world.insert(pick(at), (Mark(mark),)).unwrap(),
        Edit::Strip(at) => _ = world.remove::<Mark>(pick(at)),
        Edit::Link(child, parent) => _ = world.set_parent::<R>(pick(child), pick(parent)),
        Edit::Unlink(at) => _ = world.remove_parent::<R>(pick(at)),
        Edit::Despawn(at) => world.despawn(pick(at)).unwrap(),
    }
}

fn check_against_a_climb<R: Relation>(frames: Vec<Vec<Edit>>) {
    let mut world = World::new();
    let mut trails = Propagator::<Mark, R>::new(&mut world);
    let (mut marks, mut links) = (world.change_reader::<Mark>(), world.relation_reader::<R>());
    for frame in frames {
        frame.into_iter().for_each(|edit| apply::<R>(&mut world, edit));
        let mut changed: BTreeSet<_> = marks.read(&world).map(|change| change.entity).collect();
        changed.extend(links.read(&world).map(|change| change.entity));
        let recomputed = trails.run(&mut world).unwrap();

        let mut under_a_change = 0;
        for entity in world.entities() {
            let path: Vec<_> = [entity].into_iter().chain(world.hierarchy::<R>().ancestors(entity)).collect();
            let trail = Trail(path.iter().rev().filter_map(|&step| Some(world.get::<Mark>(step)?.0)).collect());
            let has_mark = world.has::<Mark>(entity);
            assert_eq!(world.get::<Trail>(entity), has_mark.then_some(&trail));
            assert_eq!(Mark::resolve::<R>(&world, entity).unwrap_or(Trail(Vec::new())), trail);
            under_a_change += usize::from(has_mark && path.iter().any(|step| changed.contains(step)));
        }
        assert_eq!(recomputed, under_a_change);
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn propagation_equals_a_climb_from_each_entity(frames in any_frames()) {
        check_against_a_climb::<ChildOf>(frames.clone());
        check_against_a_climb::<Follows>(frames);
    }
}

/// A join of the two columns then needs no lookups.
#[test]
fn results_are_stored_in_the_order_of_their_transforms() {
    let mut world = World::new();
    let mut transforms = Propagator::<Transform>::new(&mut world);
    for count in [10, 1000] {
        world.spawn_batch((0..count).map(|_| step(1.0)));
        transforms.run(&mut world).unwrap();
    }
    let (locals, globals) = (world.query::<(Entity, &Transform)>(), world.query::<(Entity, &GlobalTransform)>());
    assert!(locals.iter().map(|(entity, _)| entity).eq(globals.iter().map(|(entity, _)| entity)));
}

#[test]
fn steady_movement_allocates_nothing_even_behind_another_reader() {
    let mut world = World::new();
    let (mut transforms, mut other) = (Propagator::<Transform>::new(&mut world), world.change_reader::<Transform>());
    world.spawn_batch((0..5000).map(|_| step(1.0)));
    let mut frame = || {
        world.query_mut::<&mut Transform>().for_each(|mut transform| transform.translation.x += 1.0);
        assert_eq!((other.read(&world).count(), transforms.run(&mut world)), (5000, Ok(5000)));
    };
    (0..4).for_each(|_| frame());
    assert_eq!(measure_allocations(frame).count_total, 0);
}
