//! Checks values, and turns them into rapier's, which would panic or spread NaN on a bad one.

use std::fmt::Debug;

use mirrorset_transform::Pose;
use mirrorset_transform::glam::{Quat, Vec3, Vec4};
use rapier3d::prelude as rapier;
use rapier3d::prelude::{RigidBodyType, SharedShape, TriMeshFlags};

use crate::error::{PhysicsError, Result};
use crate::vocabulary::{BodyType, Drive, JointType, Shape};

/// Past this, the square of a shape's size overflows, and a contact with it can panic.
const MAX_EXTENT: f32 = 1e18;

fn bad_value(value: &dyn Debug, requirement: &'static str) -> PhysicsError {
    PhysicsError::BadValue { value: format!("{value:?}"), requirement }
}

fn require<T: Debug>(value: T, holds: bool, requirement: &'static str) -> Result<T> {
    if holds { Ok(value) } else { Err(bad_value(&value, requirement)) }
}

pub(crate) fn finite(value: f32) -> Result<f32> {
    require(value, value.is_finite(), "finite")
}

pub(crate) fn not_negative(value: f32) -> Result<f32> {
    require(value, value.is_finite() && value >= 0.0, "finite, and zero or more")
}

fn length(value: f32) -> Result<f32> {
    require(value, value.is_finite() && value > 0.0, "a finite length above zero")
}

pub(crate) fn vector(value: Vec3) -> Result<Vec3> {
    require(value, value.is_finite(), "finite")
}

pub(crate) fn limits(value: [f32; 2]) -> Result<[f32; 2]> {
    require(value, value[0] <= value[1], "two numbers, the lesser first")
}

/// A rotation that has drifted from unit length is normalised. Any other passes bit for bit.
pub(crate) fn pose(Pose { translation, rotation }: Pose) -> Result<rapier::Pose> {
    let unit = if rotation.is_normalized() { Some(rotation) } else { normalized(rotation) };
    let rotation = unit.ok_or_else(|| bad_value(&rotation, "a rotation: finite, and not zero"))?;
    Ok(rapier::Pose::from_parts(vector(translation)?, rotation))
}

fn normalized(rotation: Quat) -> Option<Quat> {
    Vec4::from(rotation).try_normalize().map(Quat::from_vec4)
}

pub(crate) fn pose_from(pose: &rapier::Pose) -> Pose {
    Pose { translation: pose.translation, rotation: pose.rotation }
}

pub(crate) fn body_type(value: BodyType) -> RigidBodyType {
    match value {
        BodyType::Dynamic => RigidBodyType::Dynamic,
        BodyType::Fixed => RigidBodyType::Fixed,
        BodyType::Kinematic => RigidBodyType::KinematicPositionBased,
        BodyType::KinematicVelocity => RigidBodyType::KinematicVelocityBased,
    }
}

pub(crate) fn shape(value: &Shape) -> Result<SharedShape> {
    let within_reach = |extent: f32| require(extent, extent <= MAX_EXTENT, "at most 1e18, as any extent of a shape");
    let length = |value| length(value).and_then(within_reach);
    let not_negative = |value| not_negative(value).and_then(within_reach);
    let check_points = |points: &[Vec3]| {
        points.iter().try_for_each(|&point| within_reach(vector(point)?.abs().max_element()).map(drop))
    };
    Ok(match *value {
        Shape::Ball { radius } => SharedShape::ball(length(radius)?),
        Shape::Cuboid { half_extents: half } => SharedShape::cuboid(length(half.x)?, length(half.y)?, length(half.z)?),
        Shape::Capsule { half_height, radius } => SharedShape::capsule_y(not_negative(half_height)?, length(radius)?),
        Shape::Cylinder { half_height, radius } => SharedShape::cylinder(length(half_height)?, length(radius)?),
        Shape::Cone { half_height, radius } => SharedShape::cone(length(half_height)?, length(radius)?),
        Shape::ConvexHull { ref points } => {
            check_points(points)?;
            let hull = spans_a_volume(points).then(|| SharedShape::convex_hull(points)).flatten();
            hull.ok_or_else(|| {
                bad_value(&format_args!("a hull's {} points", points.len()), "spread over three dimensions")
            })?
        }
        Shape::Mesh { ref vertices, ref triangles } => {
            check_points(vertices)?;
            for triangle in triangles.iter() {
                let inside = triangle.iter().all(|&corner| (corner as usize) < vertices.len());
                require(triangle, inside, "positions in the mesh's vertices")?;
            }
            // Or a sliding body would catch on the edges between triangles. The one-sided flag would let it
            // fall through their backs.
            SharedShape::trimesh_with_flags(
                vertices.to_vec(),
                triangles.to_vec(),
                TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED,
            )
            .map_err(|_| bad_value(&format_args!("a mesh"), "made of at least one triangle"))?
        }
    })
}

/// Whether the points are not all in one plane.
fn spans_a_volume(points: &[Vec3]) -> bool {
    let mut offsets = points.iter().map(|&point| point - points[0]);
    let Some(edge) = offsets.find_map(Vec3::try_normalize) else { return false };
    let Some(normal) = offsets.find_map(|offset| edge.cross(offset).try_normalize()) else { return false };
    offsets.any(|offset| normal.dot(offset) != 0.0)
}

/// Axes come back with unit length.
pub(crate) fn joint_type(value: JointType) -> Result<JointType> {
    let unit = |axis: Vec3| axis.try_normalize().ok_or_else(|| bad_value(&axis, "an axis: finite, and not zero"));
    Ok(match value {
        JointType::Fixed | JointType::Ball => value,
        JointType::Hinge { axis } => JointType::Hinge { axis: unit(axis)? },
        JointType::Slider { axis } => JointType::Slider { axis: unit(axis)? },
        JointType::Rope { length: most } => JointType::Rope { length: length(most)? },
        JointType::Spring { rest_length, stiffness, damping } => JointType::Spring {
            rest_length: not_negative(rest_length)?,
            stiffness: not_negative(stiffness)?,
            damping: not_negative(damping)?,
        },
    })
}

pub(crate) fn drive(value: Drive) -> Result<Drive> {
    Ok(match value {
        Drive::Speed { speed, max_force } => {
            Drive::Speed { speed: finite(speed)?, max_force: not_negative(max_force)? }
        }
        Drive::Position { position, stiffness, damping } => Drive::Position {
            position: finite(position)?,
            stiffness: not_negative(stiffness)?,
            damping: not_negative(damping)?,
        },
    })
}
