//! The `physics` example's own scene and views.

use mirrorset_ecs::World;
use mirrorset_host_rapier::rapier3d::prelude::{
    ColliderBuilder, PhysicsWorld, Pose, RigidBodyBuilder, RigidBodyHandle,
};
use mirrorset_host_rapier::{Collision, CollisionStarted, Object, Placement};
use mirrorset_reconcile::ChildOrder;
use mirrorset_reconcile::mock::MockHost;
use mirrorset_reconcile::testing::{By, assert_oracle};
use mirrorset_transform::Transform;
use mirrorset_transform::glam::Vec3;

use crate::rig::at;
use crate::scene::*;
use crate::views;

#[test]
fn view_definition_runs_against_the_mock() {
    let mut world = World::new();
    let scene = Scene::spawn(&mut world, 3);
    let mut view = views::physics(&mut world, MockHost::<Object>::with_order(ChildOrder::Unordered)).unwrap();
    scene.play(&mut world, KICK_FRAME).unwrap();
    view.push(&world).unwrap();
    insta::assert_snapshot!("mounted", view.host().tree());

    let [floor, landed] =
        [scene.floor, scene.boxes[1]].map(|entity| By::entity(entity).then(By::kind(Object::Collider)));
    let [floor, landed] = [floor, landed].map(|collider| view.find(collider));
    let [own, other] = [floor, landed].map(|collider| view.tree().node(collider).unwrap());
    assert!(view.tree_mut().fire(floor, CollisionStarted, Collision::new(own, other)));
    view.edit(By::entity(scene.boxes[1]), Placement, at(1.0, 0.5, 2.0));
    let kicked = view.find(By::entity(scene.kicked()));
    view.tree_mut().destroy(kicked);
    scene.play(&mut world, TELEPORT_FRAME).unwrap();
    view.settle(&mut world).unwrap();

    insta::assert_snapshot!("played", view.host().tree());
    assert_eq!(world.get::<Floor>(scene.floor).unwrap().hits, 1);
    assert_eq!(world.get::<Transform>(scene.boxes[1]).unwrap().translation, Vec3::new(1.0, 0.5, 2.0));
    assert!(!world.contains(scene.kicked()));
}

/// The scene and its script, on rapier alone.
fn run_directly(steps: usize) -> (PhysicsWorld, Vec<RigidBodyHandle>) {
    let cuboid = |half: Vec3| ColliderBuilder::cuboid(half.x, half.y, half.z);
    let mut physics = PhysicsWorld::new();
    physics.insert(RigidBodyBuilder::fixed().translation(FLOOR_AT), cuboid(FLOOR_HALF_EXTENTS));
    let poses = (0..BOXES).map(start_of).map(|start| Pose::from_parts(start.translation, start.rotation));
    let boxes: Vec<_> =
        poses.map(|pose| physics.insert(RigidBodyBuilder::dynamic().pose(pose), cuboid(BOX_HALF_EXTENTS)).0).collect();
    for frame in 0..steps {
        match frame {
            KICK_FRAME => physics.bodies[boxes[0]].set_linvel(KICK, true),
            TELEPORT_FRAME => physics.bodies[boxes[BOXES - 1]].set_position(Pose::from_translation(TELEPORT_TO), true),
            _ => {}
        }
        physics.step();
        if physics.bodies.get(boxes[0]).is_some_and(|kicked| kicked.translation().y < KILL_HEIGHT) {
            physics.remove_body(boxes[0]);
        }
    }
    (physics, boxes)
}

#[test]
fn poses_after_600_steps_equal_those_of_rapier_used_directly() {
    let mut world = World::new();
    let scene = Scene::spawn(&mut world, BOXES);
    let mut physics = views::physics(&mut world, views::rapier()).unwrap();
    let mut minimap = views::minimap(&mut world).unwrap();
    for frame in 0..600 {
        scene.play(&mut world, frame).unwrap();
        physics.push(&world).unwrap();
        physics.host_mut().step();
        physics.pull(&mut world).unwrap();
        minimap.push(&world).unwrap();
    }

    let (direct, handles) = run_directly(600);
    for (number, (&entity, &handle)) in scene.boxes.iter().zip(&handles).enumerate() {
        let ours = world.get::<Transform>(entity).map(|transform| (transform.translation, transform.rotation));
        let theirs = direct.bodies.get(handle).map(|body| (body.translation(), *body.rotation()));
        assert_eq!(ours, theirs, "box {number}");
    }
    assert!(!world.contains(scene.kicked()));
    assert_eq!(minimap.node_count(), BOXES - 1);
    assert_eq!(minimap.property(By::entity(scene.teleported()), views::CELL).unwrap().to_array(), [45, 45]);
    assert_oracle(&mut minimap, &mut world);
    assert_oracle(&mut physics, &mut world);
}
