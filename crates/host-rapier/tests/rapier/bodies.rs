use mirrorset_ecs::{Entity, With, World};
use mirrorset_host_rapier::rapier3d::prelude::IntegrationParameters;
use mirrorset_host_rapier::*;
use mirrorset_reconcile::{Lost, Rule, Template, View};
use mirrorset_transform::Transform;
use mirrorset_transform::glam::{BVec3, Vec3};

use crate::rig::{Has, Rig, Spin, Velocity, assert_near, at};

#[test]
fn sleeping_bodies_cost_nothing() {
    let mut rig = Rig::new();
    rig.floor();
    let cubes: Vec<_> = (0..5_010).map(|n| rig.cube((n % 71) as f32 * 2.0, 0.5, (n / 71) as f32 * 2.0)).collect();
    (0..15).for_each(|_| _ = rig.frame(8));
    assert!(cubes.iter().all(|&cube| rig.body(cube).is_sleeping()));
    assert!(rig.frame(1).is_quiet());

    let movers = &cubes[..10];
    for &mover in movers {
        rig.world.get_mut::<Transform>(mover).unwrap().translation.y = 3.0;
    }
    for steps in [1, 3] {
        let pulled = rig.frame(steps);
        assert_eq!(pulled.write_backs, 10);
        assert_eq!(rig.push().operations, 0);
    }

    // With several steps to a frame they move, and fall asleep, between two pulls.
    let before = rig.position(movers[0]);
    (0..240).for_each(|_| rig.view.host_mut().step());
    assert!(movers.iter().all(|&mover| rig.body(mover).is_sleeping()));
    assert_eq!(rig.pull().write_backs, 10);
    assert_ne!(rig.position(movers[0]), before);
    for &mover in movers {
        assert_eq!(rig.position(mover), rig.body(mover).translation());
    }
    assert!(rig.frame(1).is_quiet());
}

#[test]
fn velocity_is_zero_in_the_frame_that_a_body_falls_asleep() {
    let mut rig = Rig::weightless();
    let cube = rig.cube(0.0, 0.0, 0.0);
    rig.world.insert(cube, (Velocity(Vec3::X * 0.001),)).unwrap();
    let slept = (0..600).any(|_| {
        rig.frame(1);
        rig.body(cube).is_sleeping()
    });
    assert!(slept);
    assert_eq!(rig.world.get::<Velocity>(cube).unwrap().0, Vec3::ZERO);
}

#[test]
fn velocities_bind_both_ways() {
    let mut rig = Rig::new();
    let cube = rig.cube(0.0, 0.0, 0.0);
    rig.world.insert(cube, (Velocity(Vec3::X * 2.0), Spin(Vec3::Y))).unwrap();
    rig.set(cube, AngularDamping, 1.0);
    rig.run(60);
    assert_near(rig.position(cube).x, 2.0, 1e-3);
    assert_near(rig.world.get::<Velocity>(cube).unwrap().0.y, -9.81, 1e-3);
    assert_near(rig.world.get::<Spin>(cube).unwrap().0.y, (-1.0_f32).exp(), 0.01);
    assert_eq!(rig.push().operations, 0);

    rig.world.get_mut::<Velocity>(cube).unwrap().0 = Vec3::Z;
    assert_eq!(rig.push().operations, 1);
    assert_eq!(rig.body(cube).linvel(), Vec3::Z);
}

#[test]
fn teleport_survives_in_every_order_of_step_push_and_pull() {
    for pushes_first in [false, true] {
        let mut rig = Rig::new();
        let cube = rig.cube(0.0, 0.0, 0.0);
        rig.run(10);
        rig.view.host_mut().step();
        let falling = rig.body(cube).linvel();
        rig.teleport(cube, 7.0, 7.0, 7.0);
        if pushes_first {
            rig.push();
        }
        rig.pull();
        rig.push();
        assert_eq!([rig.position(cube), rig.body(cube).translation()], [Vec3::splat(7.0); 2]);
        assert_eq!(rig.body(cube).linvel(), falling);
    }
}

/// How far a platform takes its rider when it moves two units.
fn ride(mut move_to: impl FnMut(&mut Rig, Entity, f32)) -> f32 {
    let mut rig = Rig::new();
    let (platform, rider) = (rig.floor(), rig.cube(0.0, 0.5, 0.0));
    rig.set(platform, Motion, BodyType::Kinematic);
    rig.run(200);
    for frame in 1..=120 {
        move_to(&mut rig, platform, frame as f32 / 60.0);
        rig.frame(1);
    }
    assert_eq!(rig.position(platform).x, 2.0);
    rig.position(rider).x
}

#[test]
fn kinematic_movement_carries_a_rider_and_a_teleport_does_not() {
    assert_near(ride(|rig, platform, x| rig.set(platform, Target, at(x, -1.0, 0.0))), 1.9, 0.1);
    assert_near(ride(|rig, platform, x| rig.teleport(platform, x, -1.0, 0.0)), 0.0, 0.05);
}

#[test]
fn target_is_reached_evenly_over_the_steps_of_a_frame() {
    let mut rig = Rig::new();
    let cube = rig.cube(0.0, 0.0, 0.0);
    rig.set(cube, Motion, BodyType::Kinematic);
    rig.set(cube, Target, at(1.0, 0.0, 0.0));
    rig.frame(0);
    assert_eq!(rig.body(cube).translation(), Vec3::ZERO);
    rig.frame(4);
    assert_eq!(rig.position(cube), Vec3::X);
    assert_near(rig.body(cube).linvel().x, 15.0, 1e-3);
    rig.frame(1);
    assert_eq!([rig.position(cube), rig.body(cube).linvel()], [Vec3::X, Vec3::ZERO]);
}

#[test]
fn fixed_body_keeps_its_velocity_and_force_for_when_it_is_freed() {
    let mut rig = Rig::weightless();
    let cube = rig.fixed_cube(0.0, 0.0, 0.0);
    rig.run(1);
    rig.world.insert(cube, (Velocity(Vec3::X), Has::<Force>(Vec3::Z * 2.0))).unwrap();
    rig.run(10);
    assert_eq!(rig.position(cube), Vec3::ZERO);

    rig.world.remove::<Has<Motion>>(cube);
    rig.run(60);
    assert_near(rig.position(cube).x, 1.0, 1e-3);
    assert_near(rig.body(cube).linvel().z, 2.0, 1e-3);

    rig.set(cube, Motion, BodyType::Fixed);
    rig.run(1);
    assert!(rig.frame(1).is_quiet());
    assert_near(rig.world.get::<Velocity>(cube).unwrap().0.z, 2.0, 1e-3);
}

#[test]
fn body_properties_reach_the_simulation() {
    let mut rig = Rig::new();
    let [floating, locked, damped, turned, driven] = [0.0, 5.0, 10.0, 15.0, 20.0].map(|x| rig.cube(x, 0.0, 0.0));
    rig.set(floating, GravityScale, 0.0);
    rig.set(locked, LockedTranslation, BVec3::new(false, true, false));
    rig.set(damped, LinearDamping, 10.0);
    rig.set(turned, Torque, Vec3::ONE);
    rig.set(turned, LockedRotation, BVec3::new(true, false, true));
    rig.world.insert(driven, (Velocity(Vec3::Y), Has::<Motion>(BodyType::KinematicVelocity))).unwrap();
    rig.run(60);
    assert_eq!([rig.position(floating).y, rig.position(locked).y], [0.0; 2]);
    assert_near(rig.body(damped).linvel().y, -0.981, 0.01);
    assert!(rig.body(turned).angvel().abs_diff_eq(Vec3::Y * 6.0, 0.01));
    assert_near(rig.position(driven).y, 1.0, 1e-3);

    rig.run(200);
    assert!(rig.body(floating).is_sleeping());
    rig.world.remove::<Has<GravityScale>>(floating);
    rig.run(1);
    assert!(rig.position(floating).y < 0.0);
}

#[test]
fn impulse_is_reported_without_a_step() {
    let mut rig = Rig::weightless();
    let cube = rig.cube(0.0, 0.0, 0.0);
    rig.world.insert(cube, (Velocity(Vec3::ZERO), Has::<Density>(4.0))).unwrap();
    rig.push();
    let node = rig.view.node_of(cube).unwrap();
    rig.view.host_mut().body_mut(node).unwrap().apply_impulse(Vec3::X * 2.0, true);
    rig.pull();
    assert_eq!(rig.world.get::<Velocity>(cube).unwrap().0, Vec3::X * 0.5);
}

#[test]
fn new_gravity_wakes_sleepers() {
    let mut rig = Rig::weightless();
    let cube = rig.cube(0.0, 0.0, 0.0);
    rig.run(200);
    assert!(rig.body(cube).is_sleeping());
    rig.view.host_mut().set_gravity(Vec3::X);
    rig.run(1);
    assert!(rig.position(cube).x > 0.0);
}

fn bounded() -> RapierHost {
    RapierHost::new().with_bounds(Vec3::splat(-1.0), Vec3::splat(10.0))
}

#[test]
fn body_that_leaves_the_bounds_follows_its_policy() {
    let mut rig = Rig::over(bounded(), Lost::Despawn);
    let cube = rig.cube(0.0, 0.0, 0.0);
    rig.run(60);
    assert!(!rig.world.contains(cube));
    assert_eq!(rig.view.host().physics().bodies.len() + rig.view.host().physics().colliders.len(), 0);

    let mut rig = Rig::over(bounded(), Lost::run(|cx| cx.insert((Transform::from_xyz(5.0, 9.0, 0.0),))));
    let cube = rig.cube(0.0, 0.0, 0.0);
    rig.run(40);
    assert_eq!(rig.body(cube).translation().x, 5.0);
    assert_eq!(rig.view.host().physics().bodies.len(), 1);
}

#[test]
fn teleport_before_the_pull_saves_a_body_from_loss() {
    let mut rig = Rig::over(bounded(), Lost::Despawn);
    let cube = rig.cube(0.0, 0.0, 0.0);
    rig.push();
    (0..60).for_each(|_| rig.view.host_mut().step());
    rig.teleport(cube, 0.0, 5.0, 0.0);
    rig.frame(0);
    assert_eq!(rig.position(cube).y, 5.0);
}

#[test]
fn new_body_without_a_placement_starts_at_its_target() {
    let mut world = World::new();
    let mut view = View::new(&mut world, RapierHost::new());
    let door = Template::new(Object::Body).set(Motion, BodyType::Kinematic).bind(Target, Transform::pose);
    view.add(&mut world, Rule::new::<With<Transform>>(door)).unwrap();
    let door = world.spawn((Transform::from_xyz(9.0, 0.0, 0.0),));
    view.push(&world).unwrap();
    view.host_mut().step();
    let body = view.host().body(view.node_of(door).unwrap()).unwrap();
    assert_eq!([body.translation(), body.linvel()], [Vec3::X * 9.0, Vec3::ZERO]);
}

#[test]
fn speed_is_capped_at_400() {
    let raised = IntegrationParameters { normalized_max_linear_velocity: 2000.0, ..Default::default() };
    for (host, speed) in [(RapierHost::new(), 400.0), (RapierHost::new().with_parameters(raised), 1000.0)] {
        let mut rig = Rig::over(host.with_gravity(Vec3::ZERO), Lost::Despawn);
        let cube = rig.cube(0.0, 0.0, 0.0);
        rig.world.insert(cube, (Velocity(Vec3::X * 1000.0),)).unwrap();
        rig.run(1);
        assert_near(rig.world.get::<Velocity>(cube).unwrap().0.x, speed, 0.01);
        assert_near(rig.position(cube).x, speed / 60.0, 0.01);
    }
}

#[test]
fn spin_is_capped_at_an_eighth_of_a_turn_a_step() {
    for (rate, is_allowed, spin) in [(60, false, 47.12), (120, false, 94.25), (60, true, 100.0)] {
        let mut rig = Rig::over(RapierHost::new().with_gravity(Vec3::ZERO).with_step_rate(rate), Lost::Despawn);
        let ball = rig.cube(0.0, 0.0, 0.0);
        rig.world.insert(ball, (Spin(Vec3::Y * 100.0), Has::<Geometry>(Shape::Ball { radius: 0.5 }))).unwrap();
        rig.push();
        let node = rig.view.node_of(ball).unwrap();
        rig.view.host_mut().body_mut(node).unwrap().set_allow_fast_rotation(is_allowed);
        rig.run(1);
        assert_near(rig.world.get::<Spin>(ball).unwrap().0.y, spin, 0.01);
    }
}
