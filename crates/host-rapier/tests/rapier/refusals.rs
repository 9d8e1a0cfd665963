use mirrorset_ecs::{Entity, World};
use mirrorset_host_rapier::*;
use mirrorset_reconcile::{Rule, Template, View};
use mirrorset_transform::Transform;
use mirrorset_transform::glam::{Quat, Vec3};

use crate::rig::{Has, Link, Part, Rig, Spin, Velocity, at};

fn refusal(template: Template<RapierHost>) -> String {
    let mut world = World::new();
    let mut view = View::new(&mut world, RapierHost::new());
    view.add(&mut world, Rule::new::<Entity>(template).named("test")).unwrap();
    world.spawn(());
    let error = view.push(&world).unwrap_err();
    view.host_mut().step();
    error.to_string()
}

#[test]
fn refusals_name_their_cause() {
    let [body, collider, joint] =
        [Object::Body, Object::Collider, Object::Joint].map(|kind| move || Template::new(kind));
    let shaped = |shape: Shape| collider().set(Geometry, shape);
    let refusals = [
        body().set(Friction, 1.0),
        collider().sync_transform(Placement).set(Ccd, true),
        joint().on(CollisionStarted, |_, _| {}),
        body().set(LinearVelocity, Vec3::NAN),
        body().set(Placement, Transform::IDENTITY.with_rotation(Quat::from_array([0.0; 4])).pose()),
        collider().set(Density, -1.0),
        collider().set(Mass, f32::NAN),
        body().set(Mass, 1.0),
        collider().set(Enabled, false),
        shaped(Shape::Ball { radius: 0.0 }),
        shaped(Shape::ConvexHull { points: [].into() }),
        shaped(Shape::ConvexHull { points: [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::X + Vec3::Y].into() }),
        shaped(Shape::Mesh { vertices: [Vec3::ZERO].into(), triangles: [].into() }),
        shaped(Shape::Mesh { vertices: [Vec3::ZERO].into(), triangles: [[0, 1, 2]].into() }),
        joint().set(Constraint, JointType::Hinge { axis: Vec3::ZERO }),
        joint().set(Limits, [1.0, -1.0]),
    ];
    insta::assert_snapshot!(refusals.map(refusal).join("\n"));
}

#[test]
fn refused_pose_spares_the_others_and_mends() {
    let mut rig = Rig::new();
    let (broken, sound) = (rig.cube(0.0, 0.0, 0.0), rig.cube(5.0, 0.0, 0.0));
    rig.run(1);
    rig.teleport(broken, f32::NAN, 0.0, 0.0);
    rig.teleport(sound, 9.0, 0.0, 0.0);
    assert!(rig.view.push(&rig.world).unwrap_err().to_string().contains("must be finite"));
    assert!(rig.body(broken).translation().is_finite());
    assert_eq!(rig.body(sound).translation().x, 9.0);

    rig.teleport(broken, 2.0, 0.0, 0.0);
    rig.push();
    assert_eq!(rig.body(broken).translation().x, 2.0);
}

#[test]
fn drifted_rotation_is_normalised_without_a_write_back() {
    let mut rig = Rig::new();
    let cube = rig.fixed_cube(0.0, 0.0, 0.0);
    rig.world.get_mut::<Transform>(cube).unwrap().rotation = Quat::from_rotation_x(1.0) * 1.1;
    assert!(rig.frame(1).is_quiet());
    assert!(rig.body(cube).rotation().abs_diff_eq(Quat::from_rotation_x(1.0), 1e-6));
}

#[test]
fn joint_needs_two_different_bodies() {
    let failure = |second: fn(&mut Rig, Entity) -> Entity| {
        let mut rig = Rig::new();
        let first = rig.cube(0.0, 0.0, 0.0);
        let second = second(&mut rig, first);
        rig.world.spawn((Link(first, second),));
        let error = rig.view.settle(&mut rig.world).unwrap_err().to_string();
        assert_eq!(rig.view.host().physics().impulse_joints.len(), 0);
        error
    };
    assert!(failure(|_, first| first).contains("both ends of the joint are the same body; bind one to another"));
    assert!(failure(|rig, _| rig.world.spawn((Part,))).contains("this needs a Body, but the node is a Collider"));
}

#[test]
fn body_that_diverges_is_reported_and_made_anew() {
    let mut rig = Rig::new();
    let cube = rig.cube(0.0, 0.0, 0.0);
    rig.world.insert(cube, (Velocity(Vec3::ZERO),)).unwrap();
    rig.run(1);
    let node = rig.view.node_of(cube).unwrap();
    rig.view.host_mut().body_mut(node).unwrap().set_linvel(Vec3::NAN, true);
    rig.view.host_mut().step();
    assert!(rig.view.pull(&mut rig.world).unwrap_err().to_string().contains("not finite"));

    let before = rig.position(cube);
    rig.run(1);
    assert!(rig.position(cube).y < before.y);
    assert_eq!(rig.view.host().physics().bodies.len(), 1);
}

#[test]
fn no_extreme_value_panics_or_reaches_the_world() {
    type Write = fn(&mut Rig, Entity, Entity, f32);
    fn corners(size: f32) -> [Vec3; 4] {
        [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z].map(|corner| corner * size)
    }
    let writes: [Write; _] = [
        |rig, cube, _, x| rig.teleport(cube, x, x, 0.0),
        |rig, cube, _, x| _ = rig.world.insert(cube, (Velocity(Vec3::splat(x)), Spin(Vec3::splat(x)))),
        |rig, cube, _, x| rig.set(cube, Force, Vec3::splat(x)),
        |rig, cube, _, x| rig.set(cube, Torque, Vec3::splat(x)),
        |rig, cube, _, x| rig.set(cube, GravityScale, x),
        |rig, cube, _, x| rig.set(cube, LinearDamping, x),
        |rig, cube, _, x| rig.set(cube, Density, x),
        |rig, cube, _, x| rig.set(cube, Mass, x),
        |rig, cube, _, x| rig.set(cube, Friction, x),
        |rig, cube, _, x| rig.set(cube, Restitution, x),
        |rig, cube, _, x| rig.set(cube, Offset, at(x, 0.0, 0.0)),
        |rig, cube, _, radius| rig.set(cube, Geometry, Shape::Ball { radius }),
        |rig, cube, _, x| rig.set(cube, Geometry, Shape::Cuboid { half_extents: Vec3::splat(x) }),
        |rig, cube, _, x| rig.set(cube, Geometry, Shape::Cylinder { half_height: x, radius: x }),
        |rig, cube, _, x| rig.set(cube, Geometry, Shape::ConvexHull { points: corners(x).into() }),
        |rig, cube, _, x| {
            let triangles = [[0, 1, 2], [0, 2, 3], [1, 1, 1]].into();
            rig.set(cube, Geometry, Shape::Mesh { vertices: corners(x).into(), triangles });
            rig.set(cube, Mass, 1.0);
        },
        |rig, cube, _, x| {
            rig.set(cube, Motion, BodyType::Kinematic);
            rig.set(cube, Target, at(x, 0.0, 0.0));
        },
        |rig, _, joint, x| rig.set(joint, FirstAnchor, at(x, 0.0, 0.0)),
        |rig, _, joint, x| rig.set(joint, Limits, [x, x]),
        |rig, _, joint, x| rig.set(joint, Motor, Drive::Speed { speed: x, max_force: x }),
        |rig, _, joint, x| rig.set(joint, Motor, Drive::Position { position: x, stiffness: x, damping: x }),
    ];
    let mut failures = Vec::new();
    for (number, write) in writes.into_iter().enumerate() {
        for value in [0.0, 1e-40, 1e-20, 1e9, 1e18, 1e20, f32::MAX, f32::MIN, f32::INFINITY] {
            let outcome = std::panic::catch_unwind(|| {
                let mut rig = Rig::new();
                let (_, cube, other) = (rig.floor(), rig.cube(0.0, 0.5, 0.0), rig.cube(0.0, 1.5, 0.0));
                let joint =
                    rig.world.spawn((Link(cube, other), Has::<Constraint>(JointType::Slider { axis: Vec3::Y })));
                rig.run(1);
                write(&mut rig, cube, joint, value);
                for _ in 0..4 {
                    let _refused = rig.view.push(&rig.world);
                    rig.view.host_mut().step();
                    let _diverged = rig.view.pull(&mut rig.world);
                }
                assert!(rig.world.get::<Transform>(other).is_none_or(|other| other.translation.is_finite()));
            });
            failures.extend(outcome.is_err().then_some((number, value)));
        }
    }
    assert_eq!(failures, []);
}
