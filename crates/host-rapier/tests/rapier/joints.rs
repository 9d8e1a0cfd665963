use mirrorset_ecs::Entity;
use mirrorset_host_rapier::*;
use mirrorset_transform::Transform;
use mirrorset_transform::glam::Vec3;

use crate::rig::{CUBE, Has, Link, Rig, assert_near, at};

fn joints(rig: &Rig) -> usize {
    rig.view.host().physics().impulse_joints.len()
}

/// A cube three units below a fixed one, with the joint between them.
fn hanging(constraint: JointType) -> (Rig, Entity, Entity) {
    let mut rig = Rig::new();
    let (hook, weight) = (rig.fixed_cube(0.0, 0.0, 0.0), rig.cube(0.0, -3.0, 0.0));
    let joint = rig.world.spawn((Link(hook, weight), Has::<Constraint>(constraint)));
    (rig, weight, joint)
}

#[test]
fn joint_waits_for_both_ends() {
    let mut rig = Rig::new();
    let (weight, hook) = (rig.cube(0.0, -3.0, 0.0), rig.world.spawn((Has::<Geometry>(CUBE),)));
    rig.set(hook, Motion, BodyType::Fixed);
    rig.world.spawn((Link(weight, hook), Has::<FirstAnchor>(at(0.0, 3.0, 0.0))));
    rig.frame(1);
    assert_eq!(joints(&rig), 0);

    for despawns in [false, true] {
        rig.teleport(hook, 0.0, 0.0, 0.0);
        rig.push();
        assert_eq!(joints(&rig), 1);
        rig.run(300);
        assert_near(rig.position(weight).y, -3.0, 0.01);
        assert!(rig.body(weight).is_sleeping());

        if despawns {
            rig.world.despawn(hook).unwrap();
        } else {
            rig.world.remove::<Transform>(hook);
        }
        rig.push();
        assert_eq!(joints(&rig), 0);
        rig.run(15);
        assert!(rig.position(weight).y < -3.2);
    }
}

#[test]
fn joint_follows_its_link_and_goes_with_its_entity() {
    let mut rig = Rig::weightless();
    let [a, b, c] = [0.0, 2.0, 4.0].map(|x| rig.cube(x, 0.0, 0.0));
    let joint = rig.world.spawn((Link(a, b),));
    for (first, second) in [(a, b), (b, a), (b, c)] {
        rig.world.insert(joint, (Link(first, second),)).unwrap();
        rig.frame(1);
        let host = rig.view.host();
        let real = host.joint(rig.view.node_of(joint).unwrap()).unwrap();
        let ends = [real.body1(), real.body2()].map(|body| rig.view.entity_of(host.node_of_body(body)?));
        assert_eq!((ends, joints(&rig)), ([Some(first), Some(second)], 1));
    }
    rig.world.despawn(joint).unwrap();
    rig.push();
    assert_eq!(joints(&rig), 0);
}

#[test]
fn rope_and_spring_hold_their_lengths() {
    let (mut rig, weight, joint) = hanging(JointType::Rope { length: 4.0 });
    rig.run(200);
    assert_near(rig.position(weight).y, -4.0, 0.02);
    rig.set(joint, Constraint, JointType::Spring { rest_length: 2.0, stiffness: 9.81, damping: 4.0 });
    rig.run(400);
    assert_near(rig.position(weight).y, -3.0, 0.05);
}

#[test]
fn slider_stops_at_its_limit_and_its_motor_finds_a_position() {
    let (mut rig, weight, joint) = hanging(JointType::Slider { axis: Vec3::NEG_Y * 2.0 });
    rig.set(joint, Limits, [2.0, 5.0]);
    rig.run(200);
    assert_near(rig.position(weight).y, -5.0, 0.02);
    rig.set(joint, Motor, Drive::Position { position: 2.5, stiffness: 1_000.0, damping: 60.0 });
    rig.run(200);
    assert_near(rig.position(weight).y, -2.5, 0.02);
}

#[test]
fn hinge_motor_keeps_its_speed_within_its_force() {
    let (mut rig, wheel, joint) = hanging(JointType::Hinge { axis: Vec3::Z });
    rig.set(joint, FirstAnchor, at(0.0, -3.0, 0.0));
    rig.set(joint, Motor, Drive::Speed { speed: 2.0, max_force: 1.0 / 6.0 });
    rig.run(60);
    assert_near(rig.body(wheel).angvel().z, 1.0, 0.02);
    rig.run(120);
    assert!(rig.body(wheel).angvel().abs_diff_eq(Vec3::Z * 2.0, 0.01));
}

#[test]
fn joined_bodies_can_pass_through_each_other() {
    let (mut rig, weight, joint) = hanging(JointType::Ball);
    rig.set(joint, BodiesCollide, false);
    rig.run(120);
    assert!(rig.position(weight).length() < 0.01);
    assert_eq!(rig.take_heard(), []);
}

#[test]
fn resting_bodies_pass_through_once_joined() {
    let mut rig = Rig::new();
    let (base, top) = (rig.fixed_cube(0.0, 0.0, 0.0), rig.cube(0.0, 1.0, 0.0));
    rig.run(30);
    let joint = rig.world.spawn((Link(base, top), Has::<Constraint>(JointType::Slider { axis: Vec3::Y })));
    rig.set(joint, BodiesCollide, false);
    rig.run(60);
    assert!(rig.position(top).y < -1.0);
}
