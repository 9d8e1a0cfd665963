//! Two views of the scene: its physics, and a minimap.

use mirrorset_ecs::{With, World};
use mirrorset_host_rapier::{
    BodyType, CollisionStarted, Geometry, LinearVelocity, Motion, Object, PhysicsHost, Placement, RapierHost, Shape,
};
use mirrorset_reconcile::mock::MockHost;
use mirrorset_reconcile::{Lost, Prop, Rule, Template, View, ViewError};
use mirrorset_transform::Transform;
use mirrorset_transform::glam::{IVec2, Vec3, Vec3Swizzles};

use super::scene::{BOX_HALF_EXTENTS, Crate, FLOOR_HALF_EXTENTS, Floor, KILL_HEIGHT, Kick};

/// The square of the minimap that a blip is in.
pub const CELL: Prop<IVec2> = Prop::new("cell");

pub fn rapier() -> RapierHost {
    RapierHost::new().with_bounds(Vec3::NEG_INFINITY.with_y(KILL_HEIGHT), Vec3::INFINITY)
}

fn block<H: PhysicsHost>(half_extents: Vec3) -> Template<H> {
    Template::new(Object::Body)
        .sync_transform(Placement)
        .child(Template::new(Object::Collider).set(Geometry, Shape::Cuboid { half_extents }))
}

pub fn physics<H: PhysicsHost>(world: &mut World, host: H) -> Result<View<H>, ViewError> {
    let floor = block(FLOOR_HALF_EXTENTS)
        .set(Motion, BodyType::Fixed)
        .on(CollisionStarted, |cx, _| cx.update(|floor: &mut Floor| floor.hits += 1));
    let falling_box = block(BOX_HALF_EXTENTS).bind(LinearVelocity, |kick: &Kick| kick.0);

    let mut view = View::new(world, host);
    view.add(world, Rule::new::<With<Floor>>(floor))?;
    view.add(world, Rule::new::<With<Crate>>(falling_box).on_lost(Lost::Despawn))?;
    Ok(view)
}

pub fn cell_of(transform: &Transform) -> IVec2 {
    transform.translation.xz().round().as_ivec2()
}

pub fn minimap(world: &mut World) -> Result<View<MockHost>, ViewError> {
    let mut view = View::new(world, MockHost::new());
    view.add(world, Rule::new::<With<Crate>>(Template::new("blip").bind(CELL, cell_of)))?;
    Ok(view)
}
