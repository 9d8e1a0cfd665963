use mirrorset_ecs::{ChildOf, Entity};
use mirrorset_host_rapier::*;
use mirrorset_reconcile::Lost;
use mirrorset_reconcile::testing::assert_oracle;
use mirrorset_transform::Transform;
use mirrorset_transform::glam::Vec3;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use crate::rig::{Bundle, CUBE, Has, Link, Part, Rig, Spin, Velocity, at};

const BODY_TYPES: [BodyType; 4] =
    [BodyType::Dynamic, BodyType::Fixed, BodyType::Kinematic, BodyType::KinematicVelocity];

fn edit(rig: &mut Rig, (action, first, second): (u8, usize, usize)) {
    let entities: Vec<Entity> = rig.world.entities().collect();
    let bodies: Vec<Entity> = entities.iter().copied().filter(|&entity| rig.world.has::<Transform>(entity)).collect();
    let x = (second % 7) as f32 * 0.4;
    if bodies.len() < 2 {
        rig.cube(x, 0.0, 0.0);
        return;
    }
    let (any, body, other) =
        (entities[first % entities.len()], bodies[first % bodies.len()], bodies[second % bodies.len()]);
    match action {
        0 | 1 => _ = rig.cube(x, 0.5, 0.0),
        2 => _ = rig.world.spawn((Part, Has::<Geometry>(CUBE))),
        3 => _ = rig.world.spawn((Bundle,)),
        4 if body != other => {
            _ = rig.world.spawn((Link(body, other), Has::<Constraint>(JointType::Rope { length: 3.0 })));
        }
        5 => rig.world.despawn(any).unwrap(),
        // A cycle is refused, which is as good an edit as any.
        6 | 7 => _ = rig.world.set_parent::<ChildOf>(any, entities[second % entities.len()]),
        8 => rig.set(body, Motion, BODY_TYPES[second % 4]),
        9 => rig.teleport(body, x, 0.0, 0.0),
        10 => rig.world.insert(body, (Velocity(Vec3::X * x),)).unwrap(),
        11 => rig.set(body, Target, at(x, 0.2, 0.0)),
        12 => rig.set(any, Sensor, second % 2 == 0),
        13 => rig.set(any, Offset, at(0.0, x, 0.0)),
        14 => _ = rig.world.remove::<Has<Geometry>>(any),
        15 => rig.set(any, Geometry, Shape::Ball { radius: 0.3 + x }),
        _ => _ = rig.frame(second as u32 % 4),
    }
}

#[test]
fn any_history_equals_a_fresh_build_and_leaks_nothing() {
    let config = Config { cases: 300, failure_persistence: None, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let histories = prop::collection::vec((0..22_u8, 0..64_usize, 0..64_usize), 0..120);
    let outcome = runner.run(&histories, |history| {
        let mut rig = Rig::over(RapierHost::new().with_bounds(Vec3::splat(-4.0), Vec3::splat(4.0)), Lost::Despawn);
        history.into_iter().for_each(|step| edit(&mut rig, step));
        // A velocity that no component holds is rapier's own, which a fresh build cannot know.
        let bodies: Vec<Entity> = rig.world.query::<Entity>().with::<Transform>().into_iter().collect();
        for body in bodies {
            rig.world.insert(body, (Velocity(Vec3::Z), Spin(Vec3::Z))).unwrap();
        }
        rig.frame(2);
        assert_oracle(&mut rig.view, &mut rig.world);

        rig.world.clear();
        rig.frame(1);
        let physics = rig.view.host().physics();
        prop_assert_eq!([physics.bodies.len(), physics.colliders.len(), physics.impulse_joints.len()], [0; 3]);
        Ok(())
    });
    outcome.unwrap();
}
