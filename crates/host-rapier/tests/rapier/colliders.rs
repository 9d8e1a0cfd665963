use mirrorset_ecs::ChildOf;
use mirrorset_host_rapier::*;
use mirrorset_transform::glam::Vec3;

use crate::rig::Heard::Ended;
use crate::rig::{Bundle, CUBE, Has, Part, Rig, assert_near, at};

#[test]
fn every_shape_rests_at_its_own_height() {
    let corners = (0..8).map(|n| Vec3::new((n & 1) as f32 - 0.5, (n >> 1 & 1) as f32 - 0.9, (n >> 2) as f32 - 0.5));
    let shapes = [
        (Shape::Ball { radius: 0.3 }, 0.3),
        (Shape::Cuboid { half_extents: Vec3::new(1.0, 0.2, 1.0) }, 0.2),
        (Shape::Capsule { half_height: 0.2, radius: 0.5 }, 0.7),
        (Shape::Cylinder { half_height: 0.4, radius: 1.0 }, 0.4),
        (Shape::Cone { half_height: 0.6, radius: 1.0 }, 0.6),
        (Shape::ConvexHull { points: corners.collect() }, 0.9),
    ];
    for (shape, height) in shapes {
        let mut rig = Rig::new();
        let vertices = [Vec3::new(-9.0, 0.0, -9.0), Vec3::new(0.0, 0.0, 9.0), Vec3::new(9.0, 0.0, -9.0)].into();
        rig.world.spawn((Part, Has::<Geometry>(Shape::Mesh { vertices, triangles: [[0, 1, 2]].into() })));
        let body = rig.cube(0.0, 1.0, 0.0);
        rig.set(body, Geometry, shape);
        rig.run(45);
        assert_near(rig.position(body).y, height, 0.02);
    }
}

#[test]
fn collider_belongs_to_the_nearest_body_above_it() {
    let mut rig = Rig::weightless();
    let (old, new) = (rig.cube(0.0, 0.0, 0.0), rig.cube(10.0, 0.0, 0.0));
    let group = rig.world.spawn((Bundle,));
    let part = rig.world.spawn((Part, Has::<Geometry>(CUBE), Has::<Offset>(at(0.0, 3.0, 0.0)), Has::<Density>(2.0)));
    rig.world.set_parent::<ChildOf>(part, group).unwrap();
    let position = |rig: &Rig| rig.view.host().collider(rig.view.node_of(part).unwrap()).unwrap().translation();

    rig.world.set_parent::<ChildOf>(group, old).unwrap();
    rig.run(1);
    assert_near(rig.body(old).mass(), 3.0, 1e-5);

    rig.world.set_parent::<ChildOf>(group, new).unwrap();
    rig.world.despawn(old).unwrap();
    rig.run(1);
    assert_near(rig.body(new).mass(), 3.0, 1e-5);
    assert_eq!(position(&rig), Vec3::new(10.0, 3.0, 0.0));

    rig.world.remove_parent::<ChildOf>(group);
    rig.run(1);
    assert_near(rig.body(new).mass(), 1.0, 1e-5);
    assert_eq!(position(&rig), Vec3::Y * 3.0);
    assert_eq!(rig.view.host().physics().colliders.len(), 2);
}

#[test]
fn edits_reach_sleeping_bodies() {
    let mut rig = Rig::new();
    let floor = rig.floor();
    let [grown, ghost, sliding] = [0.0, 5.0, 10.0].map(|x| rig.cube(x, 0.5, 0.0));
    rig.set(floor, Layers, 0b01);
    rig.set(sliding, Force, Vec3::X);
    rig.run(200);
    assert!([grown, ghost, sliding].iter().all(|&cube| rig.body(cube).is_sleeping()));

    rig.take_heard();
    rig.set(grown, Geometry, Shape::Ball { radius: 0.8 });
    rig.set(ghost, CollidesWith, 0b10);
    rig.set(sliding, Friction, 0.0);
    rig.set(floor, Friction, 0.0);
    rig.run(120);
    assert_near(rig.position(grown).y, 0.8, 0.02);
    assert!(rig.position(ghost).y < -5.0);
    assert_near(rig.position(sliding).x, 12.0, 0.1);
    let heard = rig.take_heard();
    assert!(heard.len() == 2 && heard.contains(&Ended(floor, ghost)), "{heard:?}");
}

#[test]
fn sleeper_falls_when_its_support_goes() {
    let mut rig = Rig::new();
    let (floor, cube) = (rig.floor(), rig.cube(0.0, 0.5, 0.0));
    rig.run(200);
    rig.world.despawn(floor).unwrap();
    rig.run(30);
    assert!(rig.position(cube).y < 0.0);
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
