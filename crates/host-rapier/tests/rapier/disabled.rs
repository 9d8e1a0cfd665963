use mirrorset_ecs::ChildOf;
use mirrorset_host_rapier::*;
use mirrorset_reconcile::testing::assert_oracle;
use mirrorset_transform::glam::Vec3;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::rig::Heard::{Ended, Started};
use crate::rig::{CUBE, Has, Link, Part, Rig, Velocity, assert_near};

#[test]
fn disabled_body_keeps_its_place_and_its_node() {
    let mut rig = Rig::new();
    let cube = rig.cube(0.0, 5.0, 0.0);
    let is_hit = |rig: &Rig| rig.view.host().cast_ray(Vec3::Y * 9.0, Vec3::NEG_Y, 20.0).is_some();
    rig.set(cube, Enabled, false);
    rig.run(60);
    let node = rig.view.node_of(cube);
    assert_eq!((rig.position(cube).y, is_hit(&rig)), (5.0, false));

    rig.set(cube, Enabled, true);
    rig.run(60);
    assert_near(rig.position(cube).y, 0.1, 0.1);
    assert_eq!((rig.view.node_of(cube), is_hit(&rig)), (node, true));
}

#[test]
fn disabled_body_goes_on_at_its_old_velocity() {
    let mut rig = Rig::weightless();
    let cube = rig.cube(0.0, 0.0, 0.0);
    rig.world.insert(cube, (Velocity(Vec3::X),)).unwrap();
    for is_enabled in [true, false, true] {
        rig.set(cube, Enabled, is_enabled);
        rig.run(60);
    }
    assert_near(rig.position(cube).x, 2.0, 1e-3);
}

#[test]
fn disabled_body_holds_nothing_up() {
    let mut rig = Rig::new();
    let (floor, resting, hanging) = (rig.floor(), rig.cube(0.0, 0.5, 0.0), rig.cube(0.0, -4.0, 0.0));
    rig.world.spawn((Link(floor, hanging), Has::<Constraint>(JointType::Rope { length: 3.0 })));
    rig.run(120);
    assert!(rig.take_heard().contains(&Started(floor, resting)));

    rig.set(floor, Enabled, false);
    rig.frame(0);
    assert_eq!(rig.take_heard(), [Ended(floor, resting), Ended(resting, floor)]);
    let late = rig.world.spawn((Part, Has::<Geometry>(CUBE)));
    rig.world.set_parent::<ChildOf>(late, floor).unwrap();
    rig.run(60);
    assert!(rig.position(resting).y < -4.0 && rig.position(hanging).y < -8.0);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_switching_leaves_rapier_with_what_is_enabled(
        changes in prop::collection::vec((0..3_usize, 0..5, any::<bool>(), 0..3_u32), 1..30),
    ) {
        let mut rig = Rig::new();
        rig.floor();
        let cubes = [0.5, 1.5, 2.5].map(|y| rig.cube(0.0, y, 0.0));
        let joint = rig.world.spawn((Link(cubes[0], cubes[1]), Has::<Constraint>(JointType::Rope { length: 3.0 })));
        for (cube, change, is_on, steps) in changes {
            match change {
                0 => rig.set(cubes[cube], Enabled, is_on),
                1 => rig.set(cubes[cube], Asleep, is_on),
                2 => rig.set(cubes[cube], CanSleep, is_on),
                3 => rig.set(cubes[cube], Motion, if is_on { BodyType::Dynamic } else { BodyType::Fixed }),
                _ => _ = rig.world.insert(joint, (Link(cubes[cube], cubes[(cube + 1) % 3]),)),
            }
            rig.frame(steps);
            let is_enabled = |&cube: &_| rig.world.get::<Has<Enabled>>(cube).is_none_or(|enabled| enabled.0);
            let (physics, Link(first, second)) = (rig.view.host().physics(), rig.world.get(joint).unwrap());
            prop_assert_eq!(physics.colliders.len(), 1 + cubes.iter().filter(|&cube| is_enabled(cube)).count());
            prop_assert_eq!(physics.impulse_joints.len(), usize::from(is_enabled(first) && is_enabled(second)));
        }
        cubes.into_iter().for_each(|cube| _ = rig.world.remove::<Has<Asleep>>(cube));
        assert_oracle(&mut rig.view, &mut rig.world);
    }
}
