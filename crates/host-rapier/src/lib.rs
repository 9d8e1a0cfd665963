//! A host that keeps a [rapier](rapier3d) physics world in step with entities.
//!
//! Bodies, colliders and joints are nodes of a view over a [`RapierHost`]. A template that is generic
//! over [`PhysicsHost`] also runs against the mock.
//!
//! ```
//! use mirrorset_ecs::{With, World};
//! use mirrorset_host_rapier::{Geometry, Object, Placement, RapierHost, Shape};
//! use mirrorset_reconcile::{Rule, Template, View};
//! use mirrorset_transform::Transform;
//!
//! let ball = Template::new(Object::Body)
//!     .sync_transform(Placement)
//!     .child(Template::new(Object::Collider).set(Geometry, Shape::Ball { radius: 0.5 }));
//!
//! let mut world = World::new();
//! let mut physics = View::new(&mut world, RapierHost::new());
//! physics.add(&mut world, Rule::new::<With<Transform>>(ball))?;
//! let entity = world.spawn((Transform::IDENTITY,));
//!
//! physics.push(&world)?;
//! physics.host_mut().step();
//! physics.pull(&mut world)?;
//! assert!(world.get::<Transform>(entity).unwrap().translation.y < 0.0);
//! # Ok::<(), mirrorset_reconcile::ViewError>(())
//! ```

#![forbid(unsafe_code)]

// In layers: a module imports only from those above it.
mod vocabulary;

mod clock;
mod error;

mod convert;

mod objects;

mod host;

pub use error::PhysicsError;
pub use host::{RapierHost, RayFilter, RayHit};
pub use rapier3d;
pub use vocabulary::{
    AngularDamping, AngularVelocity, Asleep, BodiesCollide, BodyType, CanSleep, Ccd, CollidesWith, Collision,
    CollisionEnded, CollisionStarted, Constraint, Density, Drive, Enabled, FirstAnchor, FirstBody, Force, Friction,
    FullPhysicsHost, Geometry, GravityScale, JointType, Layers, Limits, LinearDamping, LinearVelocity, LockedRotation,
    LockedTranslation, Mass, Motion, Motor, Object, Offset, PhysicsHost, Placement, Restitution, SecondAnchor,
    SecondBody, Sensor, Shape, Target, Torque,
};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/rapier.md")]
mod manual {}
