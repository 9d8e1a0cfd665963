use std::fmt;

use glam::{Quat, Vec3};

/// A position and an orientation, without scale: what a rigid body has.
#[derive(Clone, Copy, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Pose {
    /// The position.
    pub translation: Vec3,
    /// The orientation, of unit length.
    pub rotation: Quat,
}

impl Pose {
    /// At the origin, unrotated.
    pub const IDENTITY: Self = Self::from_translation(Vec3::ZERO);

    /// At a position, unrotated.
    pub const fn from_translation(translation: Vec3) -> Self {
        Self { translation, rotation: Quat::IDENTITY }
    }
}

/// Leaves out an identity rotation, to keep printed trees short.
impl fmt::Debug for Pose {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "at {:?}", self.translation.to_array())?;
        if self.rotation != Quat::IDENTITY {
            write!(f, " rotated {:?}", self.rotation.to_array())?;
        }
        Ok(())
    }
}
