use mirrorset::prelude::*;
use mirrorset::transform::{Frames, GlobalTransform, Inherit, ReparentError, reparent_in_place};
use mirrorset_tests::seeded;
use proptest::prelude::*;

use crate::support::{any_pose, any_transform, assert_near, spawn_under};

fn place(world: &World, entity: Entity) -> GlobalTransform {
    Transform::resolve::<ChildOf>(world, entity).unwrap()
}

#[test]
fn reparenting_can_keep_the_world_pose() {
    let mut world = World::new();
    let turned = Transform::from_xyz(10.0, 0.0, 0.0).with_rotation(Quat::from_rotation_z(90_f32.to_radians()));
    let even = world.spawn((turned.with_scale(Vec3::splat(2.0)),));
    let uneven = world.spawn((turned.with_scale(Vec3::new(1.0, 3.0, 0.5)),));
    let object = world.spawn((Transform::from_xyz(10.0, 4.0, 0.0).with_rotation(Quat::from_rotation_z(0.5)),));
    let before = place(&world, object);

    reparent_in_place(&mut world, object, Some(even)).unwrap();
    assert_eq!(world.hierarchy::<ChildOf>().parent(object), Some(even));
    assert!(world.get::<Transform>(object).unwrap().translation.abs_diff_eq(Vec3::X * 2.0, 1e-5));
    assert!(place(&world, object).to_affine().abs_diff_eq(before.to_affine(), 1e-5));

    reparent_in_place(&mut world, object, Some(uneven)).unwrap();
    assert_near(place(&world, object).pose(), before.pose());
    assert!(!place(&world, object).to_affine().abs_diff_eq(before.to_affine(), 0.1), "it is sheared");

    reparent_in_place(&mut world, object, None).unwrap();
    assert!(place(&world, object).to_affine().abs_diff_eq(before.to_affine(), 1e-5));
}

#[test]
fn a_refused_reparenting_changes_nothing() {
    let mut world = World::new();
    let flat = world.spawn((Transform::IDENTITY.with_scale(Vec3::new(1.0, 0.0, 1.0)),));
    let object = world.spawn((Transform::from_xyz(1.0, 2.0, 3.0),));
    let below = spawn_under(&mut world, object, (Transform::from_xyz(1.0, 0.0, 0.0),));

    assert_eq!(reparent_in_place(&mut world, object, Some(flat)), Err(ReparentError::FlatParent(flat)));
    let cycle = reparent_in_place(&mut world, object, Some(below));
    assert!(matches!(cycle, Err(ReparentError::World(WorldError::Cycle { .. }))));
    assert_eq!(world.get(object), Some(&Transform::from_xyz(1.0, 2.0, 3.0)));
    assert_eq!(world.hierarchy::<ChildOf>().parent(object), None);
}

#[test]
fn one_flat_axis_keeps_the_orientation() {
    let turned = Transform::IDENTITY.with_rotation(Quat::from_scaled_axis(Vec3::new(0.3, 0.5, 0.7)));
    for flat in Vec3::AXES {
        assert_near(GlobalTransform::from(turned.with_scale(Vec3::ONE - flat)).pose(), turned.pose());
    }
    assert!(GlobalTransform::from(turned.with_scale(Vec3::ZERO)).pose().rotation.is_normalized());
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn reparenting_keeps_any_pose(old in any_transform(), new in any_transform(), own in any_transform()) {
        let mut world = World::new();
        let (old, new) = (world.spawn((old,)), world.spawn((new,)));
        let object = spawn_under(&mut world, old, (own,));
        let before = place(&world, object).to_transform();
        reparent_in_place(&mut world, object, Some(new)).unwrap();
        let after = place(&world, object).to_transform();
        assert_near(after.pose(), before.pose());
        prop_assert!(after.scale.abs_diff_eq(before.scale, 1e-3));
    }

    #[test]
    fn a_world_pose_reads_back(top in any_transform(), parent in any_transform(), own in any_transform(), pose in any_pose()) {
        let frame = parent.inherit(Some(&top.into()));
        let local = Transform::from(frame.local_pose(pose, own.scale).unwrap()).with_scale(own.scale);
        assert_near(local.inherit(Some(&frame)).pose(), pose);
    }

    #[test]
    fn an_edit_in_world_space_reads_back(parent in any_transform(), own in any_transform(), wanted in any_transform()) {
        let mut world = World::new();
        let parent = world.spawn((parent,));
        let pivot = spawn_under(&mut world, parent, ());
        let object = spawn_under(&mut world, pivot, (own,));
        let frame = Frames::new().of(&world, object);
        prop_assert_eq!((frame.depth(), frame.to_world(own)), (2, place(&world, object).to_transform()));
        prop_assert_eq!(frame.edit_in_world(own, |_| {}), Some(own));

        let posed = frame.edit_in_world(own, |place| place.set_pose(wanted.pose())).unwrap();
        assert_near(frame.to_world(posed).pose(), wanted.pose());
        prop_assert_eq!(posed.scale, own.scale);

        let whole = frame.to_world(frame.edit_in_world(own, |place| *place = wanted).unwrap());
        prop_assert!(whole.to_affine().abs_diff_eq(wanted.to_affine(), 1e-3), "{whole:?}");
    }
}
