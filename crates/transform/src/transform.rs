use std::fmt;

use glam::{Affine3A, Quat, Vec3};

use crate::Pose;

/// An entity's place relative to its parent: scaled, then rotated, then translated.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Transform {
    /// The position.
    pub translation: Vec3,
    /// The orientation, of unit length.
    pub rotation: Quat,
    /// The size along each axis.
    pub scale: Vec3,
}

impl Transform {
    /// At the origin, unrotated, at full size.
    pub const IDENTITY: Self = Self::from_translation(Vec3::ZERO);

    /// At a position, unrotated, at full size.
    pub const fn from_translation(translation: Vec3) -> Self {
        Self { translation, rotation: Quat::IDENTITY, scale: Vec3::ONE }
    }

    /// As [`Transform::from_translation`].
    pub const fn from_xyz(x: f32, y: f32, z: f32) -> Self {
        Self::from_translation(Vec3::new(x, y, z))
    }

    /// The same with another rotation.
    #[must_use]
    pub const fn with_rotation(self, rotation: Quat) -> Self {
        Self { rotation, ..self }
    }

    /// The same with another scale.
    #[must_use]
    pub const fn with_scale(self, scale: Vec3) -> Self {
        Self { scale, ..self }
    }

    /// The position and orientation.
    #[inline]
    pub const fn pose(&self) -> Pose {
        Pose { translation: self.translation, rotation: self.rotation }
    }

    /// Sets the position and orientation, and keeps the scale.
    #[inline]
    pub const fn set_pose(&mut self, pose: Pose) {
        self.translation = pose.translation;
        self.rotation = pose.rotation;
    }

    /// The same mapping as a matrix.
    #[inline]
    pub fn to_affine(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl From<Pose> for Transform {
    fn from(Pose { translation, rotation }: Pose) -> Self {
        Self { translation, rotation, scale: Vec3::ONE }
    }
}

/// Leaves out an identity rotation and scale, to keep printed trees short.
impl fmt::Debug for Transform {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.pose().fmt(f)?;
        if self.scale != Vec3::ONE {
            write!(f, " scaled {:?}", self.scale.to_array())?;
        }
        Ok(())
    }
}
