use mirrorset_reconcile::{Get, Host, Listen, NodeId, Set, properties};
use mirrorset_transform::Pose;
use mirrorset_transform::glam::{BVec3, Vec3};

use super::{BodyType, CollisionEnded, CollisionStarted, Drive, JointType, Object, Shape};

/// Declares each key, and makes it part of a trait for the hosts that have them all.
macro_rules! keys {
    (
        $(#[$trait_docs:meta])* trait $Trait:ident: [$($Base:tt)+];
        $($(#[$docs:meta])* $Access:ident $Key:ident: $Value:ty,)+
    ) => {
        properties! {
            $($(#[$docs])* pub struct $Key: $Value;)+
        }

        $(#[$trait_docs])*
        pub trait $Trait: $($Base)+ $(+ $Access<$Key>)+ {}

        impl<H: $($Base)+ $(+ $Access<$Key>)+> $Trait for H {}
    };
}

keys! {
    /// Any host with this crate's vocabulary, so that one template serves rapier and the mock.
    /// [`FullPhysicsHost`] has four more keys.
    trait PhysicsHost: [Host<Kind = Object> + Listen<CollisionStarted> + Listen<CollisionEnded>];

    /// Where a body is, in world space. A write is a teleport: the body keeps its velocity, and pushes
    /// nothing on the way. Binds both ways.
    Get Placement: Pose,
    /// A body's velocity, in units a second. Binds both ways. By default a step caps it at 400.
    Get LinearVelocity: Vec3,
    /// A body's spin: its axis, times radians a second. Binds both ways. A step caps it at an eighth of a turn.
    Get AngularVelocity: Vec3,
    /// Where a [kinematic](BodyType::Kinematic) body goes. It travels there evenly over the steps of the
    /// next frame that has any, and pushes or carries what it touches. A new body without a
    /// [`Placement`] starts there.
    Set Target: Pose,
    /// What moves a body. By default it is dynamic.
    Set Motion: BodyType,
    /// A steady force on a body's centre of mass, in world space.
    Set Force: Vec3,
    /// A steady torque on a body, in world space.
    Set Torque: Vec3,
    /// How much of gravity a body feels. By default 1.
    Set GravityScale: f32,
    /// How fast a body loses speed. By default 0.
    Set LinearDamping: f32,
    /// How fast a body loses spin. By default 0.
    Set AngularDamping: f32,
    /// The world axes along which a body cannot be pushed.
    Set LockedTranslation: BVec3,
    /// The world axes about which a body cannot be turned.
    Set LockedRotation: BVec3,
    /// Turns on rapier's continuous collision detection for a fast body.
    Set Ccd: bool,

    /// A collider's shape. Without one it is not in the simulation.
    Set Geometry: Shape,
    /// Where a collider is on its body, or in the world if it has no body.
    Set Offset: Pose,
    /// A collider's mass for each unit of volume. By default 1. A sensor has mass too.
    Set Density: f32,
    /// A collider's coefficient of friction. By default 0.5.
    Set Friction: f32,
    /// How much a collider bounces. By default 0.
    Set Restitution: f32,
    /// Whether a collider only detects overlaps. It detects kinematic bodies too.
    Set Sensor: bool,
    /// The layers that a collider is in, a bit for each. By default all.
    Set Layers: u32,
    /// The layers that a collider meets. Two collide if each meets a layer of the other. By default all.
    Set CollidesWith: u32,

    /// One of a joint's bodies. Bind it with [`bind_node`](mirrorset_reconcile::Template::bind_node).
    Set FirstBody: NodeId,
    /// A joint's other body.
    Set SecondBody: NodeId,
    /// Where a joint is on its first body.
    Set FirstAnchor: Pose,
    /// Where a joint is on its second body.
    Set SecondAnchor: Pose,
    /// What a joint allows. By default nothing.
    Set Constraint: JointType,
    /// The least and greatest angle of a hinge, or travel of a slider. Other joints ignore it.
    Set Limits: [f32; 2],
    /// What drives a hinge or a slider. Other joints ignore it.
    Set Motor: Drive,
    /// Whether a joint's two bodies collide with each other. By default they do.
    Set BodiesCollide: bool,
}

keys! {
    /// A [`PhysicsHost`] that also has [`Mass`], [`Asleep`], [`CanSleep`] and [`Enabled`].
    trait FullPhysicsHost: [PhysicsHost];

    /// A collider's mass, in place of what its [`Density`] gives. A body has the sum of its colliders'.
    Set Mass: f32,
    /// Whether a body sleeps. Writing `true` zeroes its velocities, but it wakes again if a body that it
    /// touches or is joined to stays awake. Binds both ways.
    Get Asleep: bool,
    /// Whether a body that is nearly still falls asleep by itself. By default it does.
    Set CanSleep: bool,
    /// Whether a body is simulated, as it is by default. One that is not keeps its node, its place and its
    /// velocities, while its colliders and joints are out of the simulation.
    Set Enabled: bool,
}
