//! The parts of a `Transform` that a host's property can hold.

use mirrorset_transform::glam::{Quat, Vec3};
use mirrorset_transform::{Pose, Transform};

use super::Conflict;

/// A value that stands for all or part of a [`Transform`], for
/// [`Template::sync_transform`](crate::Template::sync_transform). A `Vec3` is the translation.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not part of a `Transform`",
    note = "use a key that holds a `Transform`, `Pose`, `Vec3` or `Quat`, or convert the value with `sync`"
)]
pub trait TransformPart: Sized {
    /// This part of a transform.
    fn read(transform: &Transform) -> Self;

    /// Overwrites this part, and leaves the rest.
    fn write(self, transform: &mut Transform);
}

impl TransformPart for Transform {
    fn read(transform: &Transform) -> Self {
        *transform
    }

    fn write(self, transform: &mut Transform) {
        *transform = self;
    }
}

impl TransformPart for Pose {
    fn read(transform: &Transform) -> Self {
        transform.pose()
    }

    fn write(self, transform: &mut Transform) {
        transform.set_pose(self);
    }
}

impl TransformPart for Vec3 {
    fn read(transform: &Transform) -> Self {
        transform.translation
    }

    fn write(self, transform: &mut Transform) {
        transform.translation = self;
    }
}

impl TransformPart for Quat {
    fn read(transform: &Transform) -> Self {
        transform.rotation
    }

    fn write(self, transform: &mut Transform) {
        transform.rotation = self;
    }
}

impl<V: TransformPart + Copy> Conflict<V> {
    /// Merges transforms: each axis of translation and scale, and the rotation, is the world's if
    /// the world changed it, and otherwise the host's.
    pub const BY_AXIS: Self = Self::Merge(|&agreed, &world, &host| {
        let [agreed, world, host] = [agreed, world, host].map(|part| {
            let mut whole = Transform::IDENTITY;
            part.write(&mut whole);
            whole
        });
        V::read(&Transform {
            translation: Vec3::select(world.translation.cmpeq(agreed.translation), host.translation, world.translation),
            rotation: if world.rotation == agreed.rotation { host.rotation } else { world.rotation },
            scale: Vec3::select(world.scale.cmpeq(agreed.scale), host.scale, world.scale),
        })
    });
}
