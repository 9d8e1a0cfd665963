use super::span::{Span, word_masks};
use crate::entity::{Entity, Records};
use crate::rows::Rows;

/// Whose rows a journal's marks stand for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Owners<'a> {
    Column(&'a Rows),
    /// Every living entity, with its slot for a row.
    World(&'a Records),
}

impl Owners<'_> {
    #[inline]
    pub(super) fn find(self, entity: Entity) -> Option<usize> {
        match self {
            Self::Column(rows) => rows.find(entity),
            Self::World(records) => records.contains(entity).then_some(entity.index() as usize),
        }
    }

    #[inline]
    pub(super) fn at(self, row: usize) -> Entity {
        match self {
            Self::Column(rows) => rows.owners()[row],
            Self::World(records) => records.owner(row as u32).expect("a despawn clears its slot's marks"),
        }
    }

    /// Appends every row, as an addition.
    pub(super) fn list_all(self, spans: &mut Vec<Span>) {
        match self {
            Self::Column(rows) => spans.extend(word_masks(0..rows.owners().len()).map(Span::all_added)),
            Self::World(records) => spans.extend(records.occupancy().enumerate().map(Span::all_added)),
        }
    }
}
