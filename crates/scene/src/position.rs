//! Positions for scenes too large for `f32`.

use std::collections::HashMap;
use std::iter::once;

use glam::{DVec3, Vec3};
use mirrorset_ecs::{ChildOf, Entity, Parent, With, World, WorldError};
use mirrorset_transform::Inherit;
use serde::{Deserialize, Serialize};

/// An entity's offset from its parent, along the world's axes. No rotation or scale applies to it.
///
/// Scene files give it in kilometres; nothing else here assumes a unit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Position(pub DVec3);

/// The sum of the [`Position`]s from the root down, which a `Propagator<Position>` keeps.
///
/// It resolves about 16 digits: kilometres, a kiloparsec out. Draw from a [`Viewpoint`] instead.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GlobalPosition(pub DVec3);

impl Inherit for Position {
    type Global = GlobalPosition;

    #[inline]
    fn inherit(&self, above: Option<&GlobalPosition>) -> GlobalPosition {
        GlobalPosition(above.map_or(self.0, |above| above.0 + self.0))
    }
}

/// Measures [`Position`]s from a camera, through the nearest ancestor that it shares with each
/// entity. The large offsets above that ancestor never enter the sum, so they cost no precision.
///
/// An entity without a `Position` is where its parent is, and all roots share one origin.
///
/// ```
/// use mirrorset_ecs::{ChildOf, World};
/// use mirrorset_scene::{Position, Viewpoint};
/// use mirrorset_transform::glam::DVec3;
///
/// let mut world = World::new();
/// let [planet, camera] = [3e19, 1.0].map(|x| world.spawn((Position(DVec3::X * x),)));
/// world.set_parent::<ChildOf>(camera, planet)?;
/// assert_eq!(Viewpoint::new(&world, camera)?.offset(planet), Some(-DVec3::X));
/// # Ok::<(), mirrorset_ecs::WorldError>(())
/// ```
#[derive(Debug)]
pub struct Viewpoint<'w> {
    world: &'w World,
    /// Where the camera and each of its ancestors are, seen from the camera.
    path: HashMap<Entity, DVec3>,
    /// Where the origin is, seen from the camera.
    origin: DVec3,
}

impl<'w> Viewpoint<'w> {
    /// The view from an entity. Costs its depth.
    ///
    /// # Errors
    ///
    /// [`WorldError::NoSuchEntity`] if it is not alive.
    pub fn new(world: &'w World, camera: Entity) -> Result<Self, WorldError> {
        if !world.contains(camera) {
            return Err(WorldError::NoSuchEntity(camera));
        }
        let mut viewpoint = Self { world, path: HashMap::new(), origin: DVec3::ZERO };
        for entity in viewpoint.upwards(camera) {
            viewpoint.path.insert(entity, viewpoint.origin);
            viewpoint.origin -= viewpoint.local(entity);
        }
        Ok(viewpoint)
    }

    /// Where a living entity is, seen from the camera. Costs its depth below the shared ancestor.
    pub fn offset(&self, entity: Entity) -> Option<DVec3> {
        if !self.world.contains(entity) {
            return None;
        }
        let mut below = Vec::new();
        let shared = self.upwards(entity).find_map(|step| {
            self.path.get(&step).copied().or_else(|| {
                below.push(step);
                None
            })
        });
        // Downwards, so that the two large offsets cancel before the small ones are added.
        Some(below.into_iter().rfold(shared.unwrap_or(self.origin), |sum, step| sum + self.local(step)))
    }

    /// [`Viewpoint::offset`], narrowed for a renderer.
    pub fn offset_f32(&self, entity: Entity) -> Option<Vec3> {
        self.offset(entity).map(|offset| offset.as_vec3())
    }

    /// The narrowed offset of every entity that has a [`Position`], parents first. Costs the number
    /// of entities, however deep they lie.
    pub fn offsets_f32(&self) -> impl Iterator<Item = (Entity, Vec3)> {
        let (parents, placed) = (self.world.query::<Parent<ChildOf>>(), self.world.query::<With<Position>>());
        let roots = self.world.entities().filter(|&entity| parents.get(entity).is_none());
        let mut pending: Vec<_> = roots.map(|root| (root, self.origin)).collect();
        pending.reverse();
        let every_entity = std::iter::from_fn(move || {
            let (entity, parent) = pending.pop()?;
            let offset = self.path.get(&entity).copied().unwrap_or_else(|| parent + self.local(entity));
            pending.extend(self.world.hierarchy::<ChildOf>().children(entity).rev().map(|child| (child, offset)));
            Some((entity, offset.as_vec3()))
        });
        every_entity.filter(move |&(entity, _)| placed.get(entity).is_some())
    }

    fn upwards(&self, entity: Entity) -> impl Iterator<Item = Entity> + use<'w> {
        once(entity).chain(self.world.hierarchy::<ChildOf>().ancestors(entity))
    }

    fn local(&self, entity: Entity) -> DVec3 {
        self.world.get::<Position>(entity).map_or(DVec3::ZERO, |position| position.0)
    }
}
