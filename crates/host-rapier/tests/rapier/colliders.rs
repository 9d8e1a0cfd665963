use mirrorset_ecs::ChildOf;
use mirrorset_host_rapier::*;
use mirrorset_transform::glam::{Quat, Vec3};

use crate::rig::Heard::Ended;
use crate::rig::{Bundle, CUBE, Has, Part, Rig, Velocity, assert_near, at};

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

/// A level floor without friction, of 20 by 20 squares that are two triangles each.
fn mesh_floor(rig: &mut Rig, is_reversed: bool) {
    let vertices = (0..21 * 21).map(|n| Vec3::new((n % 21 - 10) as f32, 0.0, (n / 21 - 10) as f32)).collect();
    let corners = (0..20 * 20).map(|square| square / 20 * 21 + square % 20);
    let triangles = corners.flat_map(|n| [[n, n + 21, n + 1], [n + 1, n + 21, n + 22]]);
    let triangles = triangles.map(|[a, b, c]| if is_reversed { [c, b, a] } else { [a, b, c] }).collect();
    rig.world.spawn((Part, Has::<Geometry>(Shape::Mesh { vertices, triangles }), Has::<Friction>(0.0)));
}

#[test]
fn box_slides_over_a_mesh_floor_without_snagging() {
    for is_reversed in [false, true] {
        let mut rig = Rig::new();
        mesh_floor(&mut rig, is_reversed);
        let cube = rig.cube(-8.0, 0.5, 0.3);
        rig.world.insert(cube, (Velocity(Vec3::X * 5.0), Has::<Friction>(0.0))).unwrap();
        rig.run(120);
        assert_near(rig.position(cube).x, 2.0, 0.05);
        assert_near(rig.position(cube).y, 0.5, 0.05);
        assert_near(rig.body(cube).linvel().length(), 5.0, 0.05);
        assert_near(rig.body(cube).rotation().angle_between(Quat::IDENTITY), 0.0, 0.05);
    }
}

#[test]
fn mesh_floor_holds_whichever_way_it_is_wound() {
    for is_reversed in [false, true] {
        let mut rig = Rig::new();
        mesh_floor(&mut rig, is_reversed);
        let cube = rig.cube(0.0, 2.0, 0.0);
        rig.run(120);
        assert_near(rig.position(cube).y, 0.5, 0.05);
    }
}

#[test]
fn sensor_counts_towards_mass_unless_its_density_is_zero() {
    let mut rig = Rig::new();
    let cube = rig.cube(0.0, 0.0, 0.0);
    let sensor = rig.world.spawn((Part, Has::<Geometry>(Shape::Ball { radius: 2.0 }), Has::<Sensor>(true)));
    rig.world.set_parent::<ChildOf>(sensor, cube).unwrap();
    rig.run(1);
    assert_near(rig.body(cube).mass(), 34.51, 0.01);
    rig.set(sensor, Density, 0.0);
    rig.run(1);
    assert_near(rig.body(cube).mass(), 1.0, 1e-5);
}

#[test]
fn mass_key_overrides_density() {
    let mut rig = Rig::weightless();
    let cube = rig.cube(0.0, 0.0, 0.0);
    rig.world.insert(cube, (Has::<Mass>(10.0), Has::<Force>(Vec3::X * 10.0))).unwrap();
    rig.run(60);
    assert_near(rig.body(cube).mass(), 10.0, 1e-4);
    assert_near(rig.body(cube).linvel().x, 1.0, 1e-3);
    rig.set(cube, Density, 3.0);
    rig.run(1);
    assert_near(rig.body(cube).mass(), 10.0, 1e-4);
    rig.world.remove::<Has<Mass>>(cube);
    rig.run(1);
    assert_near(rig.body(cube).mass(), 3.0, 1e-5);
    rig.world.remove::<Has<Density>>(cube);
    rig.run(1);
    assert_near(rig.body(cube).mass(), 1.0, 1e-5);
}
