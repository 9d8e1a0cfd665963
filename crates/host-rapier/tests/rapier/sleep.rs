use mirrorset_ecs::Entity;
use mirrorset_host_rapier::*;
use mirrorset_reconcile::testing::assert_oracle;
use mirrorset_transform::glam::Vec3;

use crate::rig::{Has, Link, Rig, Spin, Velocity, assert_near};

fn is_asleep(rig: &Rig, entity: Entity) -> bool {
    rig.world.get::<Has<Asleep>>(entity).unwrap().0
}

#[test]
fn weak_steady_force_keeps_a_body_moving() {
    let mut rig = Rig::weightless();
    let [pushed, turned] = [0.0, 5.0].map(|z| rig.cube(0.0, 0.0, z));
    rig.set(pushed, Force, Vec3::X * 0.02);
    rig.set(turned, Torque, Vec3::Y * 0.02 / 6.0);
    rig.run(300);
    assert_near(rig.body(pushed).linvel().x, 0.1, 0.002);
    assert_near(rig.position(pushed).x, 0.25, 0.005);
    assert_near(rig.body(turned).angvel().y, 0.1, 0.002);

    rig.world.remove::<Has<Force>>(pushed);
    rig.world.insert(pushed, (Velocity(Vec3::X * 0.01),)).unwrap();
    rig.run(60);
    assert!(rig.body(pushed).is_sleeping());
}

#[test]
fn weak_gravity_keeps_a_body_falling() {
    for acceleration in [0.02, 0.2, 0.26] {
        let (mut scaled, mut changed) = (Rig::new(), Rig::new());
        let cubes = [scaled.cube(0.0, 0.0, 0.0), changed.cube(0.0, 0.0, 0.0)];
        scaled.set(cubes[0], GravityScale, acceleration / 9.81);
        changed.push();
        changed.view.host_mut().set_gravity(Vec3::NEG_Y * acceleration);
        for (mut rig, cube) in [scaled, changed].into_iter().zip(cubes) {
            rig.run(120);
            assert_near(rig.body(cube).linvel().y, -2.0 * acceleration, 1e-3);
        }
    }
}

#[test]
fn slow_motor_keeps_turning() {
    let mut rig = Rig::weightless();
    let (base, ball) = (rig.fixed_cube(0.0, 0.0, 0.0), rig.cube(0.0, 0.0, 0.0));
    rig.world.remove::<Has<Geometry>>(base);
    rig.set(ball, Geometry, Shape::Ball { radius: 0.5 });
    let joint = rig.world.spawn((Link(base, ball), Has::<Constraint>(JointType::Hinge { axis: Vec3::Y })));
    rig.set(joint, Motor, Drive::Speed { speed: 0.05, max_force: 50.0 });
    rig.run(600);
    assert_near(rig.body(ball).rotation().to_scaled_axis().y, 0.5, 0.01);

    rig.world.despawn(joint).unwrap();
    rig.run(60);
    assert!(rig.body(ball).is_sleeping());
}

#[test]
fn slow_motor_lets_its_body_sleep_at_a_limit_and_not_before() {
    for constraint in [JointType::Hinge { axis: Vec3::X }, JointType::Slider { axis: Vec3::X }] {
        let mut rig = Rig::new();
        let (base, door) = (rig.fixed_cube(0.0, 0.0, 0.0), rig.cube(0.0, 0.0, 0.0));
        let joint = rig.world.spawn((Link(base, door), Has::<Constraint>(constraint), Has::<Limits>([-0.1, 0.1])));
        rig.set(joint, BodiesCollide, false);
        for speed in [0.04, -0.04, 1.0] {
            rig.set(joint, Motor, Drive::Speed { speed, max_force: 5.0 });
            rig.run(420);
            let door = rig.body(door);
            assert_near(door.rotation().to_scaled_axis().x + door.translation().x, 0.1 * speed.signum(), 0.005);
            assert!(door.is_sleeping(), "{constraint:?} at {speed}");
        }
    }
}

#[test]
fn body_that_may_not_sleep_keeps_a_slow_velocity() {
    let mut rig = Rig::weightless();
    let [wakeful, plain] = [0.0, 5.0].map(|z| rig.cube(0.0, 0.0, z));
    rig.world.insert(wakeful, (Velocity(Vec3::X * 0.03), Has::<CanSleep>(false))).unwrap();
    rig.world.insert(plain, (Velocity(Vec3::X * 0.03),)).unwrap();
    rig.run(600);
    assert_near(rig.position(wakeful).x, 0.3, 1e-3);
    assert_near(rig.position(plain).x, 0.015, 0.002);
    assert_eq!(rig.world.get::<Velocity>(plain).unwrap().0, Vec3::ZERO);

    rig.world.remove::<Has<CanSleep>>(wakeful);
    rig.run(60);
    assert!(rig.body(wakeful).is_sleeping());
}

#[test]
fn sleep_is_reported_and_can_be_written() {
    let mut rig = Rig::new();
    let (_, cube) = (rig.floor(), rig.cube(0.0, 0.5, 0.0));
    rig.set(cube, Asleep, false);
    rig.run(120);
    assert!(is_asleep(&rig, cube));
    rig.set(cube, Asleep, false);
    rig.run(1);
    assert!(!rig.body(cube).is_sleeping() && !is_asleep(&rig, cube));

    rig.world.insert(cube, (Velocity(Vec3::Y * 9.0), Spin(Vec3::X))).unwrap();
    rig.run(20);
    let place = rig.position(cube);
    rig.set(cube, Asleep, true);
    rig.frame(0);
    assert_eq!([rig.world.get::<Velocity>(cube).unwrap().0, rig.world.get::<Spin>(cube).unwrap().0], [Vec3::ZERO; 2]);
    rig.run(20);
    assert_eq!((rig.position(cube), is_asleep(&rig, cube)), (place, true));

    rig.teleport(cube, 0.0, 9.0, 0.0);
    rig.frame(0);
    assert!(!is_asleep(&rig, cube));
    assert_oracle(&mut rig.view, &mut rig.world);
}

#[test]
fn body_can_start_asleep_until_it_is_hit() {
    let mut rig = Rig::new();
    let (sleeper, _) = (rig.cube(0.0, 0.0, 0.0), rig.cube(0.0, 3.0, 0.0));
    rig.set(sleeper, Asleep, true);
    rig.run(20);
    assert_eq!((rig.position(sleeper), is_asleep(&rig, sleeper)), (Vec3::ZERO, true));
    assert_oracle(&mut rig.view, &mut rig.world);
    rig.run(40);
    assert!(rig.position(sleeper).y < -0.5 && !is_asleep(&rig, sleeper));
}

#[test]
fn body_sent_to_sleep_under_a_wakeful_one_wakes_and_does_not_sink() {
    let mut rig = Rig::new();
    let (_, lower, upper) = (rig.floor(), rig.cube(0.0, 0.5, 0.0), rig.cube(0.0, 1.5, 0.0));
    rig.set(upper, CanSleep, false);
    rig.run(10);
    rig.set(lower, Asleep, true);
    rig.run(60);
    assert_near(rig.position(lower).y, 0.5, 0.02);
    assert_near(rig.position(upper).y, 1.5, 0.02);
    assert!(!is_asleep(&rig, lower));
}
