use mirrorset_ecs::{ChildOf, Entity};
use mirrorset_host_rapier::*;
use mirrorset_transform::glam::Vec3;

use crate::rig::Heard::{Ended, Started};
use crate::rig::{CUBE, Has, Heard, Part, Rig, Velocity, at};

/// What one entity has heard since the last call.
fn heard_by(rig: &mut Rig, listener: Entity) -> Vec<Heard> {
    rig.take_heard().into_iter().filter(|(Started(who, _) | Ended(who, _))| *who == listener).collect()
}

#[test]
fn contact_ends_when_a_body_despawns() {
    for steps_after in [0, 1] {
        let mut rig = Rig::new();
        let (a, b) = (rig.cube(0.0, 0.6, 0.0), rig.floor());
        rig.run(200);
        assert_eq!(heard_by(&mut rig, b), [Started(b, a)]);

        rig.world.despawn(a).unwrap();
        // The newcomer takes the slots that the despawned body had.
        rig.cube(0.0, 50.0, 0.0);
        rig.frame(steps_after);
        assert_eq!(rig.take_heard(), [Ended(b, a)]);
        rig.run(5);
        assert_eq!(rig.take_heard(), []);
    }
}

#[test]
fn both_sides_hear_the_start_and_the_end() {
    let mut rig = Rig::new();
    let (floor, cube) = (rig.floor(), rig.cube(0.0, 0.6, 0.0));
    rig.run(30);
    let heard = rig.take_heard();
    assert!(heard.len() == 2 && heard.contains(&Started(floor, cube)) && heard.contains(&Started(cube, floor)));
    rig.teleport(cube, 0.0, 9.0, 0.0);
    rig.run(1);
    let heard = rig.take_heard();
    assert!(heard.len() == 2 && heard.contains(&Ended(floor, cube)) && heard.contains(&Ended(cube, floor)));
}

#[test]
fn collision_within_one_frame_is_heard_in_order() {
    let mut rig = Rig::weightless();
    let (gate, cube) = (rig.fixed_cube(0.0, 0.0, 0.0), rig.cube(-1.5, 0.0, 0.0));
    rig.set(gate, Sensor, true);
    rig.world.insert(cube, (Velocity(Vec3::X * 30.0),)).unwrap();
    rig.frame(8);
    assert_eq!(heard_by(&mut rig, gate), [Started(gate, cube), Ended(gate, cube)]);
}

#[test]
fn start_that_is_still_queued_names_a_despawned_body() {
    let mut rig = Rig::new();
    let (floor, cube) = (rig.floor(), rig.cube(0.0, 0.49, 0.0));
    rig.push();
    rig.view.host_mut().step();
    rig.world.despawn(cube).unwrap();
    rig.frame(0);
    assert_eq!(rig.take_heard(), [Started(floor, cube), Ended(floor, cube)]);
}

#[test]
fn sensor_detects_a_kinematic_body() {
    let mut rig = Rig::new();
    let (zone, player) = (rig.fixed_cube(0.0, 0.0, 0.0), rig.cube(5.0, 0.0, 0.0));
    rig.set(zone, Sensor, true);
    rig.set(player, Motion, BodyType::Kinematic);
    rig.set(player, Target, at(0.0, 0.0, 0.0));
    rig.run(2);
    assert_eq!(heard_by(&mut rig, zone), [Started(zone, player)]);
}

#[test]
fn body_hears_the_end_when_its_own_collider_goes() {
    let mut rig = Rig::new();
    let (floor, cube) = (rig.floor(), rig.cube(0.0, 0.5, 0.0));
    rig.run(5);
    rig.take_heard();
    rig.world.remove::<Has<Geometry>>(cube);
    rig.frame(0);
    assert_eq!(rig.take_heard(), [Ended(cube, floor), Ended(floor, cube)]);
}

#[test]
fn collision_ends_for_the_old_body_and_starts_for_the_new_when_a_collider_moves() {
    let mut rig = Rig::weightless();
    let (zone, old, new) = (rig.fixed_cube(0.0, 0.0, 0.0), rig.cube(0.0, 5.0, 0.0), rig.cube(0.0, 5.0, 0.0));
    rig.set(zone, Sensor, true);
    for body in [old, new] {
        rig.world.remove::<Has<Geometry>>(body);
    }
    let part = rig.world.spawn((Part, Has::<Geometry>(CUBE), Has::<Offset>(at(0.0, -5.0, 0.0))));
    rig.world.set_parent::<ChildOf>(part, old).unwrap();
    rig.run(2);
    assert_eq!(heard_by(&mut rig, zone), [Started(zone, part)]);
    rig.world.set_parent::<ChildOf>(part, new).unwrap();
    rig.run(2);
    let bodies_heard: Vec<_> =
        rig.take_heard().into_iter().filter(|(Started(_, other) | Ended(_, other))| *other == zone).collect();
    assert_eq!(bodies_heard, [Ended(old, zone), Started(new, zone)]);
}

#[test]
fn kinematic_body_hears_a_fixed_wall() {
    for motion in [BodyType::Fixed, BodyType::Kinematic] {
        let mut rig = Rig::new();
        let (player, wall) = (rig.cube(0.0, 0.0, 0.0), rig.cube(3.5, 0.0, 0.0));
        rig.set(player, Motion, BodyType::Kinematic);
        rig.set(wall, Motion, motion);
        for x in [0.0, 3.0, 0.0, 0.0] {
            rig.set(player, Target, at(x, 0.0, 0.0));
            rig.run(1);
            assert_eq!([rig.position(player), rig.position(wall)], [Vec3::X * x, Vec3::X * 3.5]);
        }
        assert_eq!(heard_by(&mut rig, player), [Started(player, wall), Ended(player, wall)], "{motion:?}");
    }
}
