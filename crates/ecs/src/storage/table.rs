use std::any::TypeId;

use super::{Column, Source};
use crate::hash::IdMap;

/// A world's columns, in order of first use. A column keeps its position for good.
#[derive(Default)]
pub(crate) struct Table {
    pub(crate) columns: Vec<Column>,
    positions: IdMap<TypeId, usize>,
}

impl Table {
    #[inline]
    pub(crate) fn position(&self, source: Source) -> Option<usize> {
        self.positions.get(&source.key()).copied()
    }

    #[inline]
    pub(crate) fn get(&self, source: Source) -> Option<&Column> {
        self.columns.get(self.position(source)?)
    }

    #[inline]
    pub(crate) fn position_or_add(&mut self, source: Source) -> usize {
        self.position(source).unwrap_or_else(|| self.add(source))
    }

    #[cold]
    fn add(&mut self, source: Source) -> usize {
        let position = self.columns.len();
        self.columns.push(Column::new(source));
        self.positions.insert(source.key(), position);
        position
    }
}
