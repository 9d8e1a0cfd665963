//! Splits a matrix into perpendicular axes and their lengths, dropping any shear.
//!
//! This is Gram-Schmidt. Unlike the polar decomposition it can be undone through a parent's matrix
//! in one step, so a pose that is set under an unevenly scaled parent reads back the same.

use glam::{DMat3, DQuat, DVec3, Quat};

/// `-1` on x for a matrix that mirrors, which a rotation cannot do.
pub(crate) fn mirror_of(matrix: DMat3) -> DVec3 {
    DVec3::new(if matrix.determinant() < 0.0 { -1.0 } else { 1.0 }, 1.0, 1.0)
}

/// The rotation that keeps the direction of x, and the plane of x and y, once the axes are flipped
/// by `signs`. An axis of no length is made up from the others.
pub(crate) fn rotation_of(matrix: DMat3, signs: DVec3) -> DQuat {
    let DMat3 { x_axis, y_axis, z_axis } = matrix * DMat3::from_diagonal(signs);
    let x = x_axis.try_normalize().or_else(|| y_axis.cross(z_axis).try_normalize()).unwrap_or(DVec3::X);
    let across = |axis: DVec3| x.cross(axis).try_normalize();
    let z = across(y_axis).or_else(|| across(z_axis.cross(x))).unwrap_or_else(|| x.any_orthonormal_vector());
    DQuat::from_mat3(&DMat3::from_cols(x, z.cross(x), z))
}

/// The rotation and the scale of a matrix.
pub(crate) fn split(matrix: DMat3) -> (Quat, DVec3) {
    let rotation = rotation_of(matrix, mirror_of(matrix));
    let upright = DMat3::from_quat(rotation).transpose() * matrix;
    (rotation.as_quat(), DVec3::new(upright.x_axis.x, upright.y_axis.y, upright.z_axis.z))
}
