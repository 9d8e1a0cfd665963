use mirrorset::ecs::{ChildOf, World, WorldError};
use mirrorset::transform::glam::{Affine3A, Quat, Vec3};
use mirrorset::transform::*;

type Outcome = Result<(), Box<dyn std::error::Error>>;

#[test]
fn poses_and_transforms() -> Outcome {
    let turn = Quat::from_xyzw(0.0, 0.0, 1.0, 0.0);
    let mut transform = Transform::from_xyz(1.0, 0.0, 0.0).with_rotation(turn).with_scale(Vec3::splat(2.0));
    assert_eq!(transform, Transform { translation: Vec3::X, rotation: turn, scale: Vec3::splat(2.0) });
    assert_eq!(transform.pose(), Pose { translation: Vec3::X, rotation: turn });
    transform.set_pose(Pose::IDENTITY);
    assert_eq!(transform.to_affine(), Affine3A::from_scale(Vec3::splat(2.0)));
    assert_eq!(Transform::from(Pose::from_translation(Vec3::Y)), Transform::from_translation(Vec3::Y));
    assert_eq!((Transform::default(), Pose::default()), (Transform::IDENTITY, Pose::IDENTITY));
    assert_eq!(serde_json::from_value::<Transform>(serde_json::to_value(transform)?)?, transform);
    Ok(())
}

#[test]
fn global_transforms() {
    let local = Transform::from_translation(Vec3::X);
    let global = GlobalTransform::from(local);
    assert_eq!((global.to_transform(), global.pose(), global.to_affine()), (local, local.pose(), local.to_affine()));
    assert_eq!((global.translation(), global.transform_point(Vec3::Y)), (Vec3::X, Vec3::X + Vec3::Y));
    assert_eq!(global.relative_to(&GlobalTransform::IDENTITY), Some(local));
    assert_eq!(global.local_pose(local.pose(), Vec3::ONE), Some(Pose::IDENTITY));
}

#[test]
fn inherited_values() -> Outcome {
    struct Layer(u32);
    #[derive(Clone, Debug, PartialEq)]
    struct NetLayer(u32);

    impl Inherit for Layer {
        type Global = NetLayer;

        fn inherit(&self, above: Option<&NetLayer>) -> NetLayer {
            NetLayer(self.0 + above.map_or(0, |above| above.0))
        }
    }

    let mut world = World::new();
    let (panel, label) = (world.spawn((Layer(1),)), world.spawn((Layer(2),)));
    world.set_parent::<ChildOf>(label, panel)?;
    assert_eq!(Layer::resolve::<ChildOf>(&world, label), Some(NetLayer(3)));
    assert_eq!(Propagator::<Layer, ChildOf>::new(&mut world).run(&mut world)?, 2);
    assert_eq!(world.get(label), Some(&NetLayer(3)));
    Ok(())
}

#[test]
fn frames_and_reparenting() -> Outcome {
    let mut world = World::new();
    let (ship, turret) = (world.spawn((Transform::from_translation(Vec3::X),)), world.spawn(()));
    reparent_in_place(&mut world, turret, Some(ship))?;
    let local = *world.get::<Transform>(turret).unwrap();

    let frame: Frame = Frames::new().of(&world, turret);
    assert_eq!((frame.depth(), frame.to_world(local)), (1, Transform::IDENTITY));
    assert_eq!(frame.edit_in_world(local, |place| place.translation = Vec3::X), Some(Transform::IDENTITY));
    assert_eq!(Frames::new().of_with(&world, turret, |_| None).to_world(local), local);

    let flat = world.spawn((Transform::IDENTITY.with_scale(Vec3::ZERO),));
    assert_eq!(reparent_in_place(&mut world, turret, Some(flat)), Err(ReparentError::FlatParent(flat)));
    let cycle = reparent_in_place(&mut world, ship, Some(turret));
    assert!(matches!(cycle, Err(ReparentError::World(WorldError::Cycle { .. }))));
    Ok(())
}
