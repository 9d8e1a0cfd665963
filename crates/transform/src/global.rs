use std::fmt;

use glam::{Affine3A, DAffine3, DMat3, Vec3};

use crate::{Inherit, Pose, Transform, axes};

/// An entity's place in the world: its [`Transform`] and those of all its ancestors, combined.
///
/// A [`Propagator`](crate::Propagator) writes it. To move an entity, write its `Transform`.
#[derive(Clone, Copy, Default, PartialEq)]
// It fills one cache line, and would otherwise straddle two.
#[repr(align(64))]
pub struct GlobalTransform(Affine3A);

impl GlobalTransform {
    /// The world's own frame.
    pub const IDENTITY: Self = Self(Affine3A::IDENTITY);

    /// The mapping from the entity's frame to the world's, shear included.
    #[inline]
    pub const fn to_affine(&self) -> Affine3A {
        self.0
    }

    /// The position.
    #[inline]
    pub fn translation(&self) -> Vec3 {
        self.0.translation.into()
    }

    /// Where a point of the entity's frame is in the world.
    #[inline]
    pub fn transform_point(&self, point: Vec3) -> Vec3 {
        self.0.transform_point3(point)
    }

    /// The position and orientation, as [`GlobalTransform::to_transform`] finds them.
    pub fn pose(&self) -> Pose {
        self.to_transform().pose()
    }

    /// The position, orientation and scale.
    ///
    /// A rotation under an uneven scale makes a shear, which a `Transform` cannot hold. The result
    /// then keeps the position, the x axis, the plane of x and y, and the volume. A mirroring
    /// becomes a negative scale on x.
    pub fn to_transform(&self) -> Transform {
        without_shear(self.0.as_daffine3())
    }

    /// The transform that puts a child of `parent` here, but for any shear. `None` if `parent` is
    /// scaled to nothing on some axis.
    pub fn relative_to(&self, parent: &Self) -> Option<Transform> {
        Some(without_shear(parent.inverse()? * self.0.as_daffine3()))
    }

    /// The local pose at which a child of this frame, scaled by `scale`, has the world pose `pose`.
    /// `None` if this frame is scaled to nothing on some axis.
    pub fn local_pose(&self, pose: Pose, scale: Vec3) -> Option<Pose> {
        let inverse = self.inverse()?;
        let signs = scale.signum().as_dvec3();
        let mirror = axes::mirror_of(inverse.matrix3 * DMat3::from_diagonal(signs));
        let turned = inverse.matrix3 * DMat3::from_quat(pose.rotation.as_dquat());
        Some(Pose {
            translation: inverse.transform_point3(pose.translation.as_dvec3()).as_vec3(),
            rotation: axes::rotation_of(turned, mirror * signs).as_quat(),
        })
    }

    /// In `f64`, since the determinant of a small scale underflows an `f32`.
    fn inverse(&self) -> Option<DAffine3> {
        let affine = self.0.as_daffine3();
        affine.matrix3.determinant().is_normal().then(|| affine.inverse())
    }
}

fn without_shear(affine: DAffine3) -> Transform {
    let (rotation, scale) = axes::split(affine.matrix3);
    Transform { translation: affine.translation.as_vec3(), rotation, scale: scale.as_vec3() }
}

impl From<Transform> for GlobalTransform {
    #[inline]
    fn from(transform: Transform) -> Self {
        Self(transform.to_affine())
    }
}

impl Inherit for Transform {
    type Global = GlobalTransform;

    #[inline]
    fn inherit(&self, above: Option<&GlobalTransform>) -> GlobalTransform {
        let local = self.to_affine();
        GlobalTransform(above.map_or(local, |above| above.0 * local))
    }
}

/// Prints as [`GlobalTransform::to_transform`] does.
impl fmt::Debug for GlobalTransform {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_transform().fmt(f)
    }
}
