use std::cmp::Ordering;

use glam::DVec3;
use mirrorset_ecs::Entity;
use mirrorset_transform::{GlobalTransform, Transform};

use crate::magnitude::AbsoluteMagnitude;
use crate::position::{GlobalPosition, Position};

/// Squared distances between coordinates up to this size do not overflow.
const MAX_COORDINATE: f64 = 1e150;

/// A component that tells an [`Octree`](crate::Octree) where its entity is.
#[diagnostic::on_unimplemented(
    message = "an octree cannot tell a position from `{Self}`",
    note = "use `GlobalPosition` or `GlobalTransform`, or implement `Located`"
)]
pub trait Located {
    /// The position, in the space that all of the octree's items share.
    fn position(&self) -> DVec3;
}

/// A component that tells an [`Octree`](crate::Octree) how much its entity matters.
#[diagnostic::on_unimplemented(
    message = "an octree cannot tell a brightness from `{Self}`",
    note = "use `AbsoluteMagnitude`, or implement `Luminous`"
)]
pub trait Luminous {
    /// Lower is brighter, and so nearer the root. For things that do not shine, `-5 log10(radius)`
    /// makes a limit on magnitude a limit on apparent size.
    fn absolute_magnitude(&self) -> f64;
}

impl Located for GlobalPosition {
    fn position(&self) -> DVec3 {
        self.0
    }
}

/// For items that share one parent, or have none.
impl Located for Position {
    fn position(&self) -> DVec3 {
        self.0
    }
}

impl Located for GlobalTransform {
    fn position(&self) -> DVec3 {
        self.translation().as_dvec3()
    }
}

/// For items that share one parent, or have none.
impl Located for Transform {
    fn position(&self) -> DVec3 {
        self.translation.as_dvec3()
    }
}

impl Luminous for AbsoluteMagnitude {
    fn absolute_magnitude(&self) -> f64 {
        self.0
    }
}

/// What a cell keeps of an entity, so that a search never touches the world.
#[derive(Clone, Copy, Debug)]
pub(super) struct Item {
    pub(super) position: DVec3,
    pub(super) magnitude: f64,
    pub(super) luminosity: f64,
    pub(super) entity: Entity,
}

impl Item {
    /// `None` for numbers that cannot be ordered or measured.
    pub(super) fn new(entity: Entity, position: DVec3, magnitude: f64) -> Option<Self> {
        let is_usable = position.abs().cmple(DVec3::splat(MAX_COORDINATE)).all() && !magnitude.is_nan();
        is_usable.then(|| Self { position, magnitude, luminosity: luminosity(magnitude), entity })
    }

    /// Brightest first, and ties by id.
    #[inline]
    pub(super) fn rank(&self, other: &Self) -> Ordering {
        self.magnitude.total_cmp(&other.magnitude).then(self.entity.cmp(&other.entity))
    }
}

/// A magnitude on a linear scale, or NaN where a product of two might overflow.
pub(super) fn luminosity(magnitude: f64) -> f64 {
    if magnitude.abs() <= 300.0 { 10_f64.powf(-0.4 * magnitude) } else { f64::NAN }
}
