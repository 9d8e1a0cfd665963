use mirrorset_host_rapier::*;
use mirrorset_reconcile::NodeId;
use mirrorset_reconcile::testing::Conformance;
use mirrorset_transform::glam::Vec3;

use crate::rig::{CUBE, at};

fn host() -> RapierHost {
    RapierHost::new().with_gravity(Vec3::ZERO).with_bounds(Vec3::splat(-100.0), Vec3::splat(100.0))
}

/// Puts one collider's body this far above the other's, and takes a step.
fn separate(host: &mut RapierHost, upper: NodeId, lower: NodeId, height: f32) {
    for (collider, height) in [(upper, height), (lower, 0.0)] {
        let body = host.node_of_body(host.collider(collider).unwrap().parent().unwrap()).unwrap();
        host.body_mut(body).unwrap().set_translation(Vec3::Y * height, true);
    }
    host.step();
}

#[test]
fn colliders_in_bodies_conform() {
    Conformance::new(host, Object::Body, Object::Collider, Geometry, [CUBE, Shape::Ball { radius: 1.0 }])
        .step(RapierHost::step)
        .event_between(CollisionStarted, |host, a, b| {
            separate(host, a, b, 10.0);
            separate(host, a, b, 0.9);
        })
        .event_between(CollisionEnded, |host, a, b| separate(host, a, b, 10.0))
        .loss(|host, body| host.body_mut(body).unwrap().set_translation(Vec3::NEG_Y * 200.0, true))
        .run();
}

#[test]
fn bodies_in_groups_conform() {
    Conformance::new(host, Object::Group, Object::Body, GravityScale, [0.5, 2.0])
        .step(RapierHost::step)
        .edit(Placement, [at(1.0, 0.0, 0.0), at(0.0, 2.0, 0.0)], |host, body, pose| {
            host.body_mut(body).unwrap().set_translation(pose.translation, true);
        })
        .edit(LinearVelocity, [Vec3::X, Vec3::Y], |host, body, &velocity| {
            host.body_mut(body).unwrap().set_linvel(velocity, true);
        })
        .run();
}

#[test]
fn joints_in_bodies_conform() {
    Conformance::new(host, Object::Body, Object::Joint, Constraint, [JointType::Ball, JointType::Rope { length: 1.0 }])
        .step(RapierHost::step)
        .run();
}
