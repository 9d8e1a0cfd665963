use std::error::Error;
use std::fmt;

use mirrorset_ecs::{ChildOf, Entity, World, WorldError};

use crate::{Inherit, Transform};

/// Moves `child` under `parent` in [`ChildOf`], or makes it a root, and rewrites its [`Transform`]
/// so that it stays where it is in the world. A child that has no `Transform` is given one.
///
/// The world position and orientation are kept. Under an uneven scale the shape may not be, since a
/// `Transform` holds no shear: see [`GlobalTransform::to_transform`](crate::GlobalTransform::to_transform).
///
/// It reads no `GlobalTransform`, so it is right between propagations too. Costs the depth of both.
///
/// # Errors
///
/// A [`ReparentError`], with the world unchanged.
pub fn reparent_in_place(world: &mut World, child: Entity, parent: Option<Entity>) -> Result<(), ReparentError> {
    let place_of = |entity| Transform::resolve::<ChildOf>(world, entity).unwrap_or_default();
    let place = place_of(child);
    let local = match parent {
        Some(parent) => {
            let local = place.relative_to(&place_of(parent)).ok_or(ReparentError::FlatParent(parent))?;
            world.set_parent::<ChildOf>(child, parent)?;
            local
        }
        None => {
            world.remove_parent::<ChildOf>(child);
            place.to_transform()
        }
    };
    Ok(world.insert(child, (local,))?)
}

/// Why [`reparent_in_place`] refused.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ReparentError {
    /// An entity is dead, or the link would make a cycle.
    World(WorldError),
    /// The parent is scaled to nothing on some axis, so no local transform gives the child's place.
    FlatParent(Entity),
}

impl From<WorldError> for ReparentError {
    fn from(error: WorldError) -> Self {
        Self::World(error)
    }
}

impl fmt::Display for ReparentError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::World(error) => error.fmt(f),
            Self::FlatParent(parent) => {
                write!(f, "nothing can keep its place under entity {parent}: its world scale is zero on an axis")
            }
        }
    }
}

impl Error for ReparentError {}
