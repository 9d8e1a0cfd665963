use glam::{BVec3, DVec3};

/// A closed box. Children share their parent's corners and centre exactly, so whatever rounding
/// does to their shapes, a point never lies outside the cells that hold it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds {
    pub(super) min: DVec3,
    pub(super) max: DVec3,
}

impl Bounds {
    /// A cube around the points, of which there is at least one.
    pub(super) fn cube_around(points: impl Iterator<Item = DVec3>) -> Self {
        let (min, max) = points.fold((DVec3::MAX, DVec3::MIN), |(min, max), point| (min.min(point), max.max(point)));
        let extent = (max - min).max_element();
        // Wide enough to have a width on every axis, however far out it lies.
        let side = (if extent > 0.0 { extent } else { 1.0 }).max(min.abs().max_element() * 1e-9);
        let center = min.midpoint(max);
        Self { min: min.min(center - side / 2.0), max: max.max(center + side / 2.0) }
    }

    #[inline]
    pub(super) fn center(&self) -> DVec3 {
        self.min.midpoint(self.max)
    }

    #[inline]
    pub(super) fn contains(&self, point: DVec3) -> bool {
        (point.cmpge(self.min) & point.cmple(self.max)).all()
    }

    /// Whether an `f64` has the digits to split it on every axis.
    pub(super) fn can_halve(&self) -> bool {
        (self.center().cmpgt(self.min) & self.center().cmplt(self.max)).all()
    }

    /// Never more than the squared distance to any point inside, rounding included.
    #[inline]
    pub(super) fn distance_squared(&self, point: DVec3) -> f64 {
        point.max(self.min).min(self.max).distance_squared(point)
    }

    /// The part on the given sides of `split`.
    pub(super) fn octant(&self, split: DVec3, upper: BVec3) -> Self {
        Self { min: DVec3::select(upper, split, self.min), max: DVec3::select(upper, self.max, split) }
    }

    /// Twice the size, grown towards `point`; the corner at which it splits; and the sides of that
    /// corner on which these bounds lie.
    pub(super) fn doubled_towards(&self, point: DVec3) -> (Self, DVec3, BVec3) {
        let (upper, size) = (point.cmplt(self.min), self.max - self.min);
        let min = DVec3::select(upper, self.min - size, self.min);
        let max = DVec3::select(upper, self.max, self.max + size);
        (Self { min, max }, DVec3::select(upper, self.min, self.max), upper)
    }
}
