//! Uses every public item as a user would, so that a break fails to compile.

use std::time::Duration;

use mirrorset_ecs::{Entity, With, World};
use mirrorset_host_rapier::rapier3d::prelude::{IntegrationParameters, ShapeType};
use mirrorset_host_rapier::*;
use mirrorset_reconcile::mock::MockHost;
use mirrorset_reconcile::{Host, HostResult, NodeId, NodeRef, Rule, Set, Template, View};
use mirrorset_transform::Pose;
use mirrorset_transform::glam::{BVec3, Vec3};

const BALL: Shape = Shape::Ball { radius: 1.0 };

/// A world and a view, in which each template is mounted for an entity of its own.
struct Scene<H: Host> {
    world: World,
    view: View<H>,
}

impl<H: PhysicsHost> Scene<H> {
    fn new(host: H) -> Self {
        let mut world = World::new();
        let view = View::new(&mut world, host);
        Self { world, view }
    }

    /// `ID` tells the templates of one scene apart.
    fn mount<const ID: usize>(&mut self, template: Template<H>) -> (Entity, NodeId) {
        let entity = self.world.spawn(([(); ID],));
        self.view.add(&mut self.world, Rule::new::<With<[(); ID]>>(template)).unwrap();
        self.view.push(&self.world).unwrap();
        (entity, self.view.node_of(entity).unwrap())
    }
}

fn collider<H: PhysicsHost>(shape: Shape) -> Template<H> {
    Template::new(Object::Collider).set(Geometry, shape)
}

#[test]
fn the_host_has_settings_and_a_clock() {
    let parameters = IntegrationParameters { num_solver_iterations: 2, ..Default::default() };
    let mut host = RapierHost::new().with_step_rate(100).with_max_steps(3).with_parameters(parameters);
    assert_eq!(host.timestep(), Duration::from_millis(10));
    assert_eq!((host.advance(Duration::from_millis(55)), host.overstep()), (3, 0.5));
    assert_eq!(host.physics().integration_parameters.num_solver_iterations, 2);

    let mut host = RapierHost::default().with_bounds(Vec3::NEG_ONE, Vec3::ONE).with_gravity(Vec3::X);
    assert_eq!(host.physics().gravity, Vec3::X);
    host.set_gravity(Vec3::Z);
    assert_eq!(host.physics().gravity, Vec3::Z);
}

#[test]
fn bodies_take_their_keys() {
    let pose = Pose::from_translation(Vec3::Y);
    let body = Template::new(Object::Body)
        .set(Motion, BodyType::Dynamic)
        .set(Placement, pose)
        .set(Target, pose)
        .set(LinearVelocity, Vec3::X)
        .set(AngularVelocity, Vec3::Y)
        .set(Force, Vec3::Z)
        .set(Torque, Vec3::ONE)
        .set(GravityScale, 2.0)
        .set(LinearDamping, 3.0)
        .set(AngularDamping, 4.0)
        .set(LockedTranslation, BVec3::TRUE)
        .set(LockedRotation, BVec3::TRUE)
        .set(Ccd, true);
    let mut scene = Scene::new(RapierHost::new());
    let (_, node) = scene.mount::<0>(body);
    let host = scene.view.host_mut();
    let real = host.body(node).unwrap();
    assert_eq!((real.translation(), real.linvel(), real.angvel()), (Vec3::Y, Vec3::X, Vec3::Y));
    assert_eq!((real.user_force(), real.user_torque()), (Vec3::Z, Vec3::ONE));
    assert_eq!((real.gravity_scale(), real.linear_damping(), real.angular_damping()), (2.0, 3.0, 4.0));
    assert!(real.is_dynamic() && real.locked_axes().is_all() && real.is_ccd_enabled());
    assert_eq!(host.node_of_body(host.physics().bodies.iter().next().unwrap().0), Some(node));

    for motion in [BodyType::Fixed, BodyType::Kinematic, BodyType::KinematicVelocity] {
        host.set(node, &Motion, &motion).unwrap();
        assert_eq!(host.body_mut(node).unwrap().is_kinematic(), motion != BodyType::Fixed);
    }
}

#[test]
fn colliders_take_their_keys_and_meet_rays() {
    let ball = collider(BALL)
        .set(Offset, Pose::from_translation(Vec3::X * 5.0))
        .set(Density, 2.0)
        .set(Friction, 3.0)
        .set(Restitution, 0.5)
        .set(Sensor, false)
        .set(Layers, 0b01_u32)
        .set(CollidesWith, 0b10_u32);
    let mut scene = Scene::new(RapierHost::new());
    let (_, node) = scene.mount::<0>(ball);
    let host = scene.view.host_mut();
    host.step();
    let real = host.collider(node).unwrap();
    assert_eq!((real.density(), real.friction(), real.restitution(), real.is_sensor()), (2.0, 3.0, 0.5, false));
    assert_eq!((real.collision_groups().memberships.bits(), real.collision_groups().filter.bits()), (0b01, 0b10));
    assert_eq!(host.node_of_collider(host.physics().colliders.iter().next().unwrap().0), Some(node));

    let RayHit { collider, distance, normal, .. } = host.cast_ray(Vec3::ZERO, Vec3::X, 10.0).unwrap();
    assert_eq!((collider, distance, normal), (node, 4.0, Vec3::NEG_X));
}

#[test]
fn shapes_become_those_of_rapier() {
    let (half_height, radius, corners) = (1.0, 1.0, [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z]);
    for (shape, expected) in [
        (BALL, ShapeType::Ball),
        (Shape::Cuboid { half_extents: Vec3::ONE }, ShapeType::Cuboid),
        (Shape::Capsule { half_height, radius }, ShapeType::Capsule),
        (Shape::Cylinder { half_height, radius }, ShapeType::Cylinder),
        (Shape::Cone { half_height, radius }, ShapeType::Cone),
        (Shape::ConvexHull { points: corners.into() }, ShapeType::ConvexPolyhedron),
        (Shape::Mesh { vertices: corners.into(), triangles: [[0, 1, 2]].into() }, ShapeType::TriMesh),
    ] {
        let mut scene = Scene::new(RapierHost::new());
        let (_, node) = scene.mount::<0>(collider(shape));
        assert_eq!(scene.view.host().collider(node).unwrap().shape().shape_type(), expected);
    }
}

#[test]
fn joints_take_their_keys() {
    let speed = Drive::Speed { speed: 1.0, max_force: 2.0 };
    let position = Drive::Position { position: 0.5, stiffness: 1.0, damping: 1.0 };
    for (constraint, drive, locked_axes) in [
        (JointType::Fixed, speed, 6),
        (JointType::Ball, speed, 3),
        (JointType::Hinge { axis: Vec3::X }, speed, 5),
        (JointType::Slider { axis: Vec3::X }, position, 5),
        (JointType::Rope { length: 1.0 }, speed, 0),
        (JointType::Spring { rest_length: 1.0, stiffness: 1.0, damping: 1.0 }, speed, 0),
    ] {
        let mut scene = Scene::new(RapierHost::new());
        let (first, _) = scene.mount::<0>(Template::new(Object::Body));
        let (second, _) = scene.mount::<1>(Template::new(Object::Body));
        let joint = Template::new(Object::Joint)
            .bind_node::<Entity, _>(FirstBody, move |_| Some(NodeRef::root(first)))
            .bind_node::<Entity, _>(SecondBody, move |_| Some(NodeRef::root(second)))
            .set(FirstAnchor, Pose::from_translation(Vec3::X))
            .set(SecondAnchor, Pose::from_translation(Vec3::Y))
            .set(Constraint, constraint)
            .set(Limits, [0.0, 1.0])
            .set(Motor, drive)
            .set(BodiesCollide, false);
        let (_, node) = scene.mount::<2>(joint);
        let real = scene.view.host().joint(node).unwrap().data;
        assert_eq!((real.local_anchor1(), real.local_anchor2(), real.contacts_enabled()), (Vec3::X, Vec3::Y, false));
        assert_eq!(real.locked_axes.bits().count_ones(), locked_axes, "{constraint:?}");
    }
}

#[test]
fn collisions_are_fired_at_a_mock() {
    struct Touching(NodeId, NodeId);
    let mut scene = Scene::new(MockHost::new());
    let listener = collider(BALL)
        .on(CollisionStarted, |cx, &Collision { collider, other, .. }| cx.insert((Touching(collider, other),)))
        .on(CollisionEnded, |cx, _| cx.remove::<Touching>());
    let ((entity, node), (_, other)) = (scene.mount::<0>(listener), scene.mount::<1>(Template::new(Object::Group)));

    scene.view.fire("Collider", CollisionStarted, Collision::new(node, other));
    scene.view.pull(&mut scene.world).unwrap();
    assert_eq!(scene.world.get(entity).map(|&Touching(own, other)| (own, other)), Some((node, other)));
    scene.view.fire("Collider", CollisionEnded, Collision::new(node, other));
    scene.view.pull(&mut scene.world).unwrap();
    assert!(scene.world.get::<Touching>(entity).is_none());
}

#[test]
fn refusals_are_typed() {
    let cause = |result: HostResult| result.unwrap_err().downcast_ref::<PhysicsError>().unwrap().clone();
    let mut scene = Scene::new(RapierHost::new());
    let (_, body) = scene.mount::<0>(Template::new(Object::Body));
    let host = scene.view.host_mut();

    assert_eq!(cause(RapierHost::new().destroy(body)), PhysicsError::UnknownNode(body));
    assert_eq!(cause(host.create(body, &Object::Body, None)), PhysicsError::DuplicateNode(body));
    assert_eq!(cause(host.place(body, Some(body), None)), PhysicsError::Cycle);
    let wrong_kind = cause(host.set(body, &Friction, &1.0));
    assert!(matches!(wrong_kind, PhysicsError::WrongKind { expected: Object::Collider, found: Object::Body, .. }));
    let bad_value = cause(host.set(body, &GravityScale, &f32::NAN));
    assert!(matches!(bad_value, PhysicsError::BadValue { value, requirement: "finite", .. } if value == "NaN"));
    assert!(PhysicsError::JoinedToItself.to_string().contains("same body"));
    assert!(PhysicsError::Diverged.to_string().contains("not finite"));
}

#[path = "surface/full.rs"]
mod full;
