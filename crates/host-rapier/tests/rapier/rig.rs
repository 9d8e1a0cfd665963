//! A world with one physics view, whose rules take every property from a component.

use std::cell::RefCell;
use std::rc::Rc;

use mirrorset_ecs::{ChildOf, Entity, With, World};
use mirrorset_host_rapier::rapier3d::prelude::RigidBody;
use mirrorset_host_rapier::*;
use mirrorset_reconcile::{Activity, Context, Lost, NodeRef, Property, Rule, Set, Template, View};
use mirrorset_transform::glam::Vec3;
use mirrorset_transform::{Pose, Transform};

pub const CUBE: Shape = Shape::Cuboid { half_extents: Vec3::splat(0.5) };

/// Gives an entity's node the property `P`.
pub struct Has<P: Property>(pub P::Value);

pub struct Velocity(pub Vec3);
pub struct Spin(pub Vec3);
/// A collider that is an entity of its own, on its parent's body.
pub struct Part;
/// A group that holds its children's nodes.
pub struct Bundle;
pub struct Link(pub Entity, pub Entity);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Heard {
    Started(Entity, Entity),
    Ended(Entity, Entity),
}

pub struct Rig {
    pub world: World,
    pub view: View<RapierHost>,
    heard: Rc<RefCell<Vec<Heard>>>,
}

fn with<P: Property<Value: Sync>>(template: Template<RapierHost>, key: P) -> Template<RapierHost>
where
    RapierHost: Set<P>,
{
    template.bind(key, |has: &Has<P>| has.0.clone())
}

macro_rules! template {
    ($kind:ident: $($key:ident),+) => {{
        let template = Template::new(Object::$kind);
        $(let template = with(template, $key);)+
        template
    }};
}

impl Rig {
    pub fn new() -> Self {
        Self::over(RapierHost::new(), Lost::Despawn)
    }

    pub fn weightless() -> Self {
        Self::over(RapierHost::new().with_gravity(Vec3::ZERO), Lost::Despawn)
    }

    pub fn over(host: RapierHost, on_lost: Lost) -> Self {
        let heard = Rc::new(RefCell::new(Vec::new()));
        let hear = |what: fn(Entity, Entity) -> Heard| {
            let heard = heard.clone();
            move |cx: &mut Context<'_>, collision: &Collision| {
                heard
                    .borrow_mut()
                    .push(what(cx.entity(), cx.entity_of(collision.other).expect("the other has a name")));
            }
        };
        let collider =
            template!(Collider: Geometry, Offset, Density, Mass, Friction, Restitution, Sensor, Layers, CollidesWith);
        let body = template!(Body: Target, Force, Torque, GravityScale, LinearDamping, AngularDamping,
            LockedTranslation, LockedRotation, Ccd, CanSleep, Enabled)
        .sync_transform(Placement)
        .sync(LinearVelocity, |velocity: &Velocity| velocity.0, |velocity, new| velocity.0 = new)
        .sync(AngularVelocity, |spin: &Spin| spin.0, |spin, new| spin.0 = new)
        .sync(Asleep, |asleep: &Has<Asleep>| asleep.0, |asleep, new| asleep.0 = new)
        .on(CollisionStarted, hear(Heard::Started))
        .on(CollisionEnded, hear(Heard::Ended))
        .child(collider.clone())
        .slot::<ChildOf>();
        let joint = template!(Joint: FirstAnchor, SecondAnchor, Constraint, Limits, Motor, BodiesCollide)
            .bind_node::<&Link, _>(FirstBody, |link| Some(NodeRef::root(link.0)))
            .bind_node::<&Link, _>(SecondBody, |link| Some(NodeRef::root(link.1)));

        let mut world = World::new();
        let mut view = View::new(&mut world, host);
        for rule in [
            Rule::new::<With<Transform>>(with(body, Motion)).on_lost(on_lost),
            Rule::new::<With<Part>>(collider).nested::<ChildOf>(),
            Rule::new::<With<Bundle>>(Template::new(Object::Group).slot::<ChildOf>()).nested::<ChildOf>(),
            Rule::new::<With<Link>>(joint),
        ] {
            view.add(&mut world, rule).unwrap();
        }
        Self { world, view, heard }
    }

    pub fn cube(&mut self, x: f32, y: f32, z: f32) -> Entity {
        self.world.spawn((Transform::from_xyz(x, y, z), Has::<Geometry>(CUBE)))
    }

    pub fn fixed_cube(&mut self, x: f32, y: f32, z: f32) -> Entity {
        let cube = self.cube(x, y, z);
        self.set(cube, Motion, BodyType::Fixed);
        cube
    }

    /// Its top is at a height of zero.
    pub fn floor(&mut self) -> Entity {
        let floor = self.fixed_cube(0.0, -1.0, 0.0);
        self.set(floor, Geometry, Shape::Cuboid { half_extents: Vec3::new(200.0, 1.0, 200.0) });
        floor
    }

    pub fn set<P: Property<Value: Sync>>(&mut self, entity: Entity, _: P, value: P::Value) {
        self.world.insert(entity, (Has::<P>(value),)).unwrap();
    }

    pub fn teleport(&mut self, entity: Entity, x: f32, y: f32, z: f32) {
        self.world.insert(entity, (Transform::from_xyz(x, y, z),)).unwrap();
    }

    pub fn push(&mut self) -> Activity {
        self.view.push(&self.world).unwrap()
    }

    pub fn pull(&mut self) -> Activity {
        self.view.pull(&mut self.world).unwrap()
    }

    /// A push, this many steps, and a pull, whose activity it returns.
    pub fn frame(&mut self, steps: u32) -> Activity {
        self.push();
        let elapsed = self.view.host().timestep() * steps;
        assert_eq!(self.view.host_mut().advance(elapsed), steps);
        self.pull()
    }

    /// Frames of one step each.
    pub fn run(&mut self, frames: usize) {
        (0..frames).for_each(|_| _ = self.frame(1));
    }

    pub fn position(&self, entity: Entity) -> Vec3 {
        self.world.get::<Transform>(entity).unwrap().translation
    }

    pub fn body(&self, entity: Entity) -> &RigidBody {
        self.view.host().body(self.view.node_of(entity).unwrap()).unwrap()
    }

    pub fn take_heard(&mut self) -> Vec<Heard> {
        self.heard.take()
    }
}

pub fn at(x: f32, y: f32, z: f32) -> Pose {
    Pose::from_translation(Vec3::new(x, y, z))
}

#[track_caller]
pub fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!((found - expected).abs() <= tolerance, "{found} is not within {tolerance} of {expected}");
}
