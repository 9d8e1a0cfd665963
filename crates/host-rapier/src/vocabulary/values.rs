use std::sync::Arc;

use mirrorset_transform::glam::Vec3;

/// The kinds of node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Object {
    /// Holds other nodes, and is nothing to rapier.
    Group,
    /// A rigid body. Its pose is in world space, wherever it is in the tree.
    Body,
    /// A solid or a sensor, which belongs to the nearest body above it, or else stands still. It is in
    /// the simulation while it has a [`Geometry`](crate::Geometry).
    Collider,
    /// A joint, which is in the simulation while both of its bodies are.
    Joint,
}

/// What moves a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BodyType {
    /// Gravity, forces, contacts and joints.
    #[default]
    Dynamic,
    /// Nothing.
    Fixed,
    /// Its [`Target`](crate::Target). It pushes dynamic bodies, and nothing pushes it.
    Kinematic,
    /// Its velocities. It pushes dynamic bodies, and nothing pushes it.
    KinematicVelocity,
}

/// The form of a collider. Lengths must be above zero and at most 1e18, and a transform's scale does not apply.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// A sphere.
    Ball {
        /// Its radius.
        radius: f32,
    },
    /// A box.
    Cuboid {
        /// The distance from its centre to its faces.
        half_extents: Vec3,
    },
    /// A cylinder along Y with a half sphere at each end.
    Capsule {
        /// Half the distance between the centres of its ends.
        half_height: f32,
        /// Its radius.
        radius: f32,
    },
    /// A cylinder along Y.
    Cylinder {
        /// Half its height.
        half_height: f32,
        /// Its radius.
        radius: f32,
    },
    /// A cone that points up Y.
    Cone {
        /// Half its height.
        half_height: f32,
        /// The radius of its base.
        radius: f32,
    },
    /// The smallest convex solid that holds some points.
    ConvexHull {
        /// At least four.
        points: Arc<[Vec3]>,
    },
    /// A surface of triangles, for scenery. Both sides are solid. Things slide smoothly from one triangle
    /// to the next if the two share their corners and are wound the same way.
    Mesh {
        /// The corners.
        vertices: Arc<[Vec3]>,
        /// At least one, as positions in `vertices`.
        triangles: Arc<[[u32; 3]]>,
    },
}

/// How a joint ties its two anchors together. Axes are in the space of each anchor.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum JointType {
    /// They neither part nor turn.
    #[default]
    Fixed,
    /// They stay together, and turn freely.
    Ball,
    /// They stay together, and turn about one axis.
    Hinge {
        /// That axis.
        axis: Vec3,
    },
    /// They slide along one axis, and do not turn.
    Slider {
        /// That axis.
        axis: Vec3,
    },
    /// They stay within a distance.
    Rope {
        /// That distance.
        length: f32,
    },
    /// They are pulled towards a distance.
    Spring {
        /// That distance.
        rest_length: f32,
        /// The force for each unit of stretch.
        stiffness: f32,
        /// The force for each unit of speed.
        damping: f32,
    },
}

/// What a [`Motor`](crate::Motor) does.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Drive {
    /// Keeps up a speed.
    Speed {
        /// In radians or units a second.
        speed: f32,
        /// The most force or torque that it may use.
        max_force: f32,
    },
    /// Pulls towards an angle or a distance, as a spring does.
    Position {
        /// In radians or units.
        position: f32,
        /// The acceleration for each unit of error.
        stiffness: f32,
        /// The deceleration for each unit of speed.
        damping: f32,
    },
}
