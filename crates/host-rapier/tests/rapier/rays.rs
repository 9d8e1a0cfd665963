use mirrorset_ecs::Entity;
use mirrorset_host_rapier::*;
use mirrorset_transform::glam::Vec3;

use crate::rig::{Rig, assert_near};

fn fixed_ball(rig: &mut Rig, x: f32, y: f32, radius: f32) -> Entity {
    let ball = rig.fixed_cube(x, y, 0.0);
    rig.set(ball, Geometry, Shape::Ball { radius });
    ball
}

#[test]
fn ray_names_the_first_solid_entity() {
    let mut rig = Rig::new();
    let (floor, zone) = (rig.floor(), rig.fixed_cube(0.0, 2.0, 0.0));
    rig.set(zone, Sensor, true);
    rig.run(1);
    let host = rig.view.host();
    let hit = host.cast_ray(Vec3::Y * 5.0, Vec3::NEG_Y * 3.0, 10.0).unwrap();
    assert_eq!((rig.view.entity_of(hit.collider), hit.distance, hit.normal), (Some(floor), 5.0, Vec3::Y));
    assert_eq!(host.cast_ray(Vec3::Y * 5.0, Vec3::NEG_Y, 4.0), None);
    assert_eq!(host.cast_ray(Vec3::Y * 5.0, Vec3::ZERO, 10.0), None);
}

#[test]
fn ray_that_is_not_a_number_meets_nothing() {
    let mut rig = Rig::new();
    fixed_ball(&mut rig, 0.0, 0.0, 1.0);
    rig.run(1);
    let down =
        |x, length| rig.view.host().cast_ray(Vec3::new(x, 5.0, 0.0), Vec3::NEG_Y, length).map(|hit| hit.distance);
    assert_eq!([down(f32::NAN, 10.0), down(f32::INFINITY, 10.0), down(0.0, f32::NAN), down(0.0, -10.0)], [None; 4]);
    assert_eq!([down(0.0, 10.0), down(0.0, f32::INFINITY)], [Some(4.0); 2]);
}

#[test]
fn ray_can_skip_its_own_body() {
    let mut rig = Rig::new();
    let (floor, ball) = (rig.floor(), fixed_ball(&mut rig, 0.0, 2.0, 0.5));
    rig.run(1);
    let down = |filter: &RayFilter| rig.view.host().cast_ray_with(Vec3::Y * 2.0, Vec3::NEG_Y, 10.0, filter);
    let own = down(&RayFilter::new()).unwrap();
    assert_eq!((rig.view.entity_of(own.collider), own.distance), (Some(ball), 0.0));
    for node in [rig.view.node_of(ball).unwrap(), own.collider] {
        let filter = RayFilter::new().excluding(node);
        let hit = down(&filter).unwrap();
        assert_eq!((rig.view.entity_of(hit.collider), hit.distance), (Some(floor), 2.0));
        assert_eq!(down(&filter.excluding(hit.collider)), None);
    }
}

#[test]
fn ray_can_choose_layers_and_sensors() {
    let mut rig = Rig::new();
    for (x, layers) in [(2.0, 0b01), (4.0, 0b01), (6.0, 0b10)] {
        let ball = fixed_ball(&mut rig, x, 0.0, 0.5);
        rig.set(ball, Layers, layers);
        rig.set(ball, CollidesWith, 0);
        rig.set(ball, Sensor, x == 2.0);
    }
    rig.run(1);
    let all = RayFilter::new;
    for (filter, distance) in [(all(), 3.5), (all().in_layers(0b10), 5.5), (all().with_sensors(), 1.5)] {
        assert_near(
            rig.view.host().cast_ray_with(Vec3::ZERO, Vec3::X, 10.0, &filter).unwrap().distance,
            distance,
            1e-5,
        );
    }
}
