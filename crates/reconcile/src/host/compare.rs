//! Whether a value has changed, where NaN must not look like a change.

use std::any::{Any, TypeId};

#[cfg(feature = "transform")]
use mirrorset_transform::glam::{
    Affine2, Affine3A, DAffine2, DAffine3, DMat2, DMat3, DMat4, DQuat, DVec2, DVec3, DVec4, Mat2, Mat3, Mat3A, Mat4,
    Quat, Vec2, Vec3, Vec3A, Vec4,
};
#[cfg(feature = "transform")]
use mirrorset_transform::{Pose, Transform};

/// A type whose floats we can see.
trait Lanes {
    fn same_lanes(&self, other: &Self) -> bool;
}

impl<T: Lanes> Lanes for [T] {
    #[inline]
    fn same_lanes(&self, other: &Self) -> bool {
        self.len() == other.len() && self.iter().zip(other).all(|(a, b)| a.same_lanes(b))
    }
}

macro_rules! impl_lanes {
    ($($($Type:ty),+ => |$a:ident, $b:ident| $same:expr;)+) => {$($(
        impl Lanes for $Type {
            #[inline]
            fn same_lanes(&self, other: &Self) -> bool {
                let ($a, $b) = (self, other);
                $same
            }
        }
    )+)+};
}

impl_lanes! {
    f32, f64 => |a, b| a == b || a.is_nan() && b.is_nan();
    Option<f32>, Option<f64> => |a, b| a.as_slice().same_lanes(b.as_slice());
}

#[cfg(feature = "transform")]
impl_lanes! {
    Vec2, Vec3, Vec3A, Vec4, Quat, DVec2, DVec3, DVec4, DQuat => |a, b| a.to_array().same_lanes(&b.to_array());
    Mat2, Mat3, Mat3A, Mat4, Affine2, Affine3A, DMat2, DMat3, DMat4, DAffine2, DAffine3
        => |a, b| a.to_cols_array().same_lanes(&b.to_cols_array());
    Pose => |a, b| a.translation.same_lanes(&b.translation) && a.rotation.same_lanes(&b.rotation);
    Transform => |a, b| a.pose().same_lanes(&b.pose()) && a.scale.same_lanes(&b.scale);
}

/// Compares lane by lane if we can see into the type. For any other it is `==`, since a needless write beats a lost one.
///
/// The optimiser keeps only the comparison for `T`.
#[inline]
pub(crate) fn is_unchanged<T: PartialEq + Any>(a: &T, b: &T) -> bool {
    macro_rules! compare_as {
        ($($Type:ty),+) => {$(
            if TypeId::of::<T>() == TypeId::of::<$Type>() {
                return cast::<$Type>(a).same_lanes(cast::<$Type>(b));
            }
        )+};
    }
    compare_as!(f32, Option<f32>, Vec<f32>, [f32; 2], [f32; 3], [f32; 4]);
    compare_as!(f64, Option<f64>, Vec<f64>, [f64; 2], [f64; 3], [f64; 4]);
    #[cfg(feature = "transform")]
    compare_as!(Vec2, Vec3, Vec3A, Vec4, Quat, DVec2, DVec3, DVec4, DQuat, Pose, Transform);
    #[cfg(feature = "transform")]
    compare_as!(Mat2, Mat3, Mat3A, Mat4, Affine2, Affine3A, DMat2, DMat3, DMat4, DAffine2, DAffine3);
    a == b
}

#[inline(always)]
fn cast<T: Any>(value: &dyn Any) -> &T {
    value.downcast_ref().expect("its type has been checked")
}
