use std::fmt;

use glam::DVec3;
use mirrorset_ecs::Entity;

use super::tree::{CellKey, Tree};

/// A look at one cell of an [`Octree`](crate::Octree), to draw it or to search by a rule of your own.
#[derive(Clone, Copy)]
pub struct Cell<'t> {
    pub(super) tree: &'t Tree,
    pub(super) key: CellKey,
}

impl<'t> Cell<'t> {
    /// The lowest corner.
    pub fn min(self) -> DVec3 {
        self.tree.cells[self.key].bounds.min
    }

    /// The highest corner.
    pub fn max(self) -> DVec3 {
        self.tree.cells[self.key].bounds.max
    }

    /// Its own items, brightest first. Nothing in the cells below is brighter than the last.
    pub fn items(self) -> impl ExactSizeIterator<Item = Entity> + use<'t> {
        self.tree.cells[self.key].items.iter().map(|item| item.entity)
    }

    /// The cells just below it: up to eight, none of them empty.
    pub fn children(self) -> impl Iterator<Item = Self> + use<'t> {
        self.tree.cells[self.key].children().map(move |key| Self { key, ..self })
    }
}

impl fmt::Debug for Cell<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cell").field("min", &self.min()).field("max", &self.max()).finish_non_exhaustive()
    }
}
