//! The two rules that decide what a camera sees.

use std::collections::VecDeque;

use glam::DVec3;
use mirrorset_ecs::{Entity, prefetch};

use super::bounds::Bounds;
use super::frustum::Frustum;
use super::item::{Item, luminosity};
use super::tree::{Node, Tree};
use crate::magnitude::AbsoluteMagnitude;

/// How many cells before its turn a cell's items are asked for.
const LOOKAHEAD: usize = 4;

/// A camera, and the rule for what it sees of an [`Octree`](crate::Octree).
#[derive(Clone, Debug, PartialEq)]
pub struct Sight {
    camera: DVec3,
    rule: Rule,
    frustum: Option<Frustum>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Rule {
    Magnitude { limit: f64 },
    ViewAngle { lower: f64, upper: f64 },
}

/// One item that a [`Sight`] takes in.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Seen {
    /// The item.
    pub entity: Entity,
    /// From 0 to 1. It is below 1 only while a cell fades in under [`Sight::by_view_angle`].
    pub opacity: f32,
}

impl Sight {
    /// Exactly the items whose [apparent magnitude](AbsoluteMagnitude::seen_from) is at most `limit`.
    ///
    /// That is `absolute + 5 log10(distance / 10) <= limit`. A subtree is skipped if its brightest item would fail even
    /// at the cell's nearest point.
    pub fn brighter_than(camera: DVec3, limit: f64) -> Self {
        Self { camera, rule: Rule::Magnitude { limit }, frustum: None }
    }

    /// Whole cells, by the angle that each fills: `2 atan(half diagonal / distance to its centre)`.
    ///
    /// Below `lower` radians a cell and its subtree are skipped. From there to `upper` they fade in,
    /// linearly: an item's opacity is the product of the fades of its cell and all above it.
    pub fn by_view_angle(camera: DVec3, lower: f64, upper: f64) -> Self {
        Self { camera, rule: Rule::ViewAngle { lower, upper }, frustum: None }
    }

    /// The same, for only the items inside a frustum.
    #[must_use]
    pub fn within(self, frustum: Frustum) -> Self {
        Self { frustum: Some(frustum), ..self }
    }

    pub(super) fn search(&self, tree: &Tree) -> Vec<Seen> {
        let mut seen = Vec::new();
        match self.rule {
            Rule::Magnitude { limit } => {
                let limit = Limit::new(limit);
                self.descend(tree, |cell, _| self.take_bright(cell, &limit, &mut seen).then_some(1.0));
            }
            Rule::ViewAngle { lower, upper } => self.descend(tree, |cell, above| {
                let opacity = above * fade(self.view_angle(&cell.bounds), lower, upper)?;
                let items = cell.items.iter().filter(|item| self.faces(item));
                seen.extend(items.map(|item| Seen { entity: item.entity, opacity: opacity as f32 }));
                Some(opacity)
            }),
        }
        seen
    }

    /// Visits the cells that the frustum may touch. `visit` gets the opacity of the cell's parent,
    /// and returns the cell's own, or `None` to skip its children.
    ///
    /// It goes breadth first, so that it knows the coming cells while there is time to fetch them.
    fn descend(&self, tree: &Tree, mut visit: impl FnMut(&Node, f64) -> Option<f64>) {
        let mut pending = VecDeque::from_iter(tree.root.map(|root| (&tree.cells[root], 1.0)));
        while let Some((cell, above)) = pending.pop_front() {
            if let Some((coming, _)) = pending.get(LOOKAHEAD) {
                coming.items.iter().take(8).for_each(prefetch);
            }
            if self.frustum.as_ref().is_none_or(|frustum| frustum.may_touch(&cell.bounds, self.camera))
                && let Some(opacity) = visit(cell, above)
            {
                pending.extend(cell.children().map(|child| (&tree.cells[child], opacity)));
            }
        }
    }

    /// Takes the cell's visible items, and returns whether any below it could be visible.
    fn take_bright(&self, cell: &Node, limit: &Limit, seen: &mut Vec<Seen>) -> bool {
        let nearest = cell.bounds.distance_squared(self.camera);
        for item in &cell.items {
            // All that follow, here and below, are fainter and no nearer than the cell's edge.
            if !limit.admits(item, nearest) {
                return false;
            }
            if limit.admits(item, item.position.distance_squared(self.camera)) && self.faces(item) {
                seen.push(Seen { entity: item.entity, opacity: 1.0 });
            }
        }
        true
    }

    #[inline]
    fn faces(&self, item: &Item) -> bool {
        self.frustum.as_ref().is_none_or(|frustum| frustum.contains(item.position - self.camera))
    }

    fn view_angle(&self, bounds: &Bounds) -> f64 {
        2.0 * (bounds.min.distance(bounds.max) / 2.0).atan2(bounds.center().distance(self.camera))
    }
}

fn fade(angle: f64, lower: f64, upper: f64) -> Option<f64> {
    (angle >= lower).then(|| if angle < upper { (angle - lower) / (upper - lower) } else { 1.0 })
}

/// A limit on apparent magnitude, tested without a logarithm wherever rounding cannot matter.
struct Limit {
    magnitude: f64,
    /// Per unit of luminosity, the squared distances within which an item is surely seen, and
    /// beyond which it surely is not.
    inner: f64,
    outer: f64,
}

impl Limit {
    fn new(magnitude: f64) -> Self {
        const MARGIN: f64 = 1e-9;
        let reach = 100.0 / luminosity(magnitude);
        Self { magnitude, inner: reach * (1.0 - MARGIN), outer: reach * (1.0 + MARGIN) }
    }

    /// A NaN luminosity fails both quick tests, and so gets the full one.
    #[inline]
    fn admits(&self, item: &Item, distance_squared: f64) -> bool {
        if distance_squared > item.luminosity * self.outer {
            return false;
        }
        distance_squared < item.luminosity * self.inner
            || AbsoluteMagnitude(item.magnitude).seen_from(distance_squared.sqrt()) <= self.magnitude
    }
}
