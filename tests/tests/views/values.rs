//! Which values a host is sent, and which it is spared.

use std::fmt;

use mirrorset::prelude::*;
use mirrorset::reconcile::Data;
use mirrorset::reconcile::testing::{Faulty, assert_oracle};
use mirrorset::transform::glam::{DQuat, DVec2, DVec3, Mat4, Vec4};

use crate::units::*;

/// How many writes it takes to go from one value to the other.
fn writes<T: Data + Sync>(from: T, to: T) -> usize {
    let mut world = World::new();
    let mut view = view_of(&mut world, [Rule::new::<With<T>>(Template::new("node").bind(Prop::new("it"), T::clone))]);
    let entity = world.spawn((from,));
    view.push(&world).unwrap();
    world.insert(entity, (to,)).unwrap();
    view.push(&world).unwrap().operations
}

#[test]
fn change_beside_a_nan_is_sent() {
    #[derive(Clone, PartialEq)]
    struct Reading(f32, u32);

    impl fmt::Debug for Reading {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            self.0.fmt(f)
        }
    }

    assert_eq!(writes(Reading(f32::NAN, 1), Reading(f32::NAN, 2)), 1);
    assert_eq!(writes(Reading(0.5, 1), Reading(0.5, 1)), 0);
}

#[test]
fn floats_and_their_vectors_compare_lane_by_lane() {
    /// Takes a value with a NaN in one lane, and its argument in another.
    #[track_caller]
    fn check<T: Data + Sync>(beside_a_nan: impl Fn(f32) -> T) {
        let [one, two] = [1.0, 2.0].map(beside_a_nan);
        assert_eq!([writes(one.clone(), one.clone()), writes(one, two)], [0, 1]);
    }

    assert_eq!([writes(f32::NAN, -f32::NAN), writes(f32::NAN, 0.0), writes(0.0, f32::NAN)], [0, 1, 1]);
    assert_eq!([writes(f64::NAN, f64::NAN), writes(f64::NAN, 0.0)], [0, 1]);
    check(|lane| Vec2::new(f32::NAN, lane));
    check(|lane| Vec3::new(f32::NAN, 0.0, lane));
    check(|lane| Vec4::new(lane, 0.0, 0.0, f32::NAN));
    check(|lane| Quat::from_xyzw(f32::NAN, 0.0, 0.0, lane));
    check(|lane| Mat4::from_translation(Vec3::new(f32::NAN, 0.0, lane)));
    check(|lane| DVec2::new(f64::NAN, lane.into()));
    check(|lane| DVec3::new(f64::NAN, 0.0, lane.into()));
    check(|lane| DQuat::from_xyzw(f64::NAN, 0.0, 0.0, lane.into()));
    check(|lane| Pose { translation: Vec3::NAN, rotation: Quat::from_rotation_y(lane) });
    check(|lane| Transform { translation: Vec3::NAN, scale: Vec3::splat(lane), ..Transform::IDENTITY });
}

#[test]
fn edit_during_a_refused_watch_does_not_linger() {
    let mut world = World::new();
    let mut view = View::new(&mut world, Faulty::new(MockHost::new()));
    let field = Template::new("field").sync(VALUE, |unit: &Unit| unit.0, |unit, value| unit.0 = value);
    view.add(&mut world, Rule::new::<With<Open>>(field)).unwrap();
    let entity = world.spawn((Open,));
    view.host_mut().fail_call(1);
    assert!(view.push(&world).unwrap_err().to_string().contains("watch value failed"));
    view.edit(entity, VALUE, 5_u32);
    view.settle(&mut world).unwrap();
    assert_eq!(view.property(entity, VALUE).is_some(), view.drafts().count() == 1);
    assert_oracle(&mut view, &mut world);
}

#[test]
fn edit_of_a_component_that_came_and_went_is_cleared() {
    for conflict in [Conflict::HostWins, Conflict::WorldWins, Conflict::Merge(|_, _, &host| host)] {
        for edit in [1_u32, 5] {
            let mut world = World::new();
            let mut view = view_of(&mut world, [Rule::new::<With<Open>>(field(conflict))]);
            let entity = world.spawn((Open,));
            view.push(&world).unwrap();
            world.insert(entity, (Unit(1),)).unwrap();
            view.edit(entity, VALUE, edit);
            view.pull(&mut world).unwrap();
            world.remove::<Unit>(entity);
            assert_eq!(view.push(&world).unwrap().operations, 1, "{conflict:?}, {edit}");
            assert_eq!(view.tree().to_string(), "field\n");
        }
    }
}

#[test]
fn write_back_that_the_world_takes_back_is_sent() {
    let mut world = World::new();
    let mut view = view_of(&mut world, [units(field(Conflict::HostWins))]);
    let entity = world.spawn((Unit(1),));
    view.push(&world).unwrap();
    view.edit(entity, VALUE, 5_u32);
    view.pull(&mut world).unwrap();
    world.insert(entity, (Unit(1),)).unwrap();
    assert_eq!((view.push(&world).unwrap().operations, view.property(entity, VALUE)), (1, Some(&1)));
}

#[test]
fn value_that_the_host_holds_is_not_sent() {
    let mut world = World::new();
    let mut view = view_of(&mut world, [units(field(Conflict::WorldWins))]);
    let entity = world.spawn((Unit(1),));
    view.push(&world).unwrap();
    view.edit(entity, VALUE, 5_u32);
    world.insert(entity, (Unit(2),)).unwrap();
    view.pull(&mut world).unwrap();
    world.insert(entity, (Unit(5),)).unwrap();
    assert_eq!((view.push(&world).unwrap().operations, view.drafts().count()), (0, 0));

    // The two sides now agree, so the next edit is no conflict.
    view.edit(entity, VALUE, 6_u32);
    assert_eq!(view.settle(&mut world).unwrap().operations, 0);
    assert_eq!(world.get(entity), Some(&Unit(6)));
}

#[test]
fn draft_that_the_world_catches_up_with_is_not_sent() {
    let mut world = World::new();
    let mut view =
        view_of(&mut world, [units(Template::new("field").sync(VALUE, |unit: &Unit| unit.0, |_, _| Verdict::Draft))]);
    let entity = world.spawn((Unit(1),));
    view.push(&world).unwrap();
    view.edit(entity, VALUE, 5_u32);
    view.settle(&mut world).unwrap();
    world.insert(entity, (Unit(5),)).unwrap();
    assert_eq!((view.push(&world).unwrap().operations, view.drafts().count()), (0, 0));
}
