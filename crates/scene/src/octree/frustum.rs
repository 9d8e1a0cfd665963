use glam::{DQuat, DVec3};

use super::bounds::Bounds;

/// The part of space that a camera faces. It is relative to the camera, so it is exact anywhere.
#[derive(Clone, Debug, PartialEq)]
pub struct Frustum {
    /// An offset `p` from the camera is inside if `normal.dot(p) >= least` for each.
    planes: [(DVec3, f64); 6],
}

impl Frustum {
    /// The view of a camera that, before `rotation`, looks along -z with +y up. `vertical_fov` is in
    /// radians, below π, and `aspect` is width over height. It reaches from the camera to infinity.
    pub fn perspective(rotation: DQuat, vertical_fov: f64, aspect: f64) -> Self {
        let half_height = (vertical_fov / 2.0).tan();
        let half_width = half_height * aspect;
        let planes = [
            (DVec3::NEG_Z, 0.0),
            (DVec3::Z, f64::NEG_INFINITY),
            (DVec3::new(1.0, 0.0, -half_width), 0.0),
            (DVec3::new(-1.0, 0.0, -half_width), 0.0),
            (DVec3::new(0.0, 1.0, -half_height), 0.0),
            (DVec3::new(0.0, -1.0, -half_height), 0.0),
        ];
        Self { planes: planes.map(|(normal, least)| (rotation * normal, least)) }
    }

    /// The same, from `near` to `far` along the line of sight.
    #[must_use]
    pub fn clipped(mut self, near: f64, far: f64) -> Self {
        (self.planes[0].1, self.planes[1].1) = (near, -far);
        self
    }

    /// Whether it holds the point at this offset from the camera.
    #[inline]
    pub fn contains(&self, offset: DVec3) -> bool {
        self.planes.iter().all(|&(normal, least)| normal.dot(offset) >= least)
    }

    /// False only if it holds no point of the box.
    pub(super) fn may_touch(&self, bounds: &Bounds, camera: DVec3) -> bool {
        self.planes.iter().all(|&(normal, least)| {
            let innermost = DVec3::select(normal.cmpge(DVec3::ZERO), bounds.max, bounds.min);
            normal.dot(innermost - camera) >= least
        })
    }
}
