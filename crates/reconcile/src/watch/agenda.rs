use mirrorset_ecs::Entity;

use super::{DueRows, Watch};
use crate::ahead::{Batch, batches};
use crate::host::NodeId;
use crate::row_set::RowSet;
use crate::stage::{Block, Presence, Steady};

/// One row that is due, with all that it takes to read its input and write its node.
#[derive(Clone, Copy)]
pub(crate) struct Visit {
    /// Dangling once the entity is despawned, since its id may then be a stranger's.
    pub(crate) entity: Entity,
    pub(crate) row: u32,
    pub(crate) node: Option<NodeId>,
    pub(crate) is_live: bool,
}

impl Visit {
    #[inline]
    fn to(row: u32, block: &Block, part: u32) -> Self {
        let state = &block.rows[row as usize];
        let entity = if state.orphaned { Entity::DANGLING } else { state.entity };
        Self { entity, row, node: block.parts[part as usize].node(row), is_live: state.presence == Presence::Live }
    }
}

/// The visits that one binding or shaper must make. A view has one, which they take in turn.
#[derive(Default)]
pub(crate) struct Agenda {
    visits: Vec<Visit>,
    /// Empty between calls.
    listed: RowSet,
}

impl Agenda {
    /// Lists the due rows: those that the watch has heard of, then the block's stale rows. Each comes
    /// once, except after a restore or a panic, when a second visit finds nothing to send.
    pub(crate) fn gather(&mut self, due: &mut DueRows, watch: &Watch, block: &Block, part: u32) -> &mut [Visit] {
        self.visits.clear();
        due.taken = due.again.len();
        if block.stale.len() < block.rows.len() {
            if watch.all_due {
                self.add_unless_stale(block.mounted_rows(), block, part);
            } else {
                self.add_entities(&watch.due, block, part);
            }
            if due.taken > 0 {
                self.add_unless_stale(due.again.iter().copied(), block, part);
            }
            if self.visits.len() > 1 && (due.many_sources || due.taken > 0) {
                self.drop_repeats();
            }
        }
        self.visits.extend(block.stale.iter().map(|&row| Visit::to(row, block, part)));
        &mut self.visits
    }

    fn add_entities(&mut self, entities: &[Entity], block: &Block, part: u32) {
        for Batch { coming, current } in batches(entities.len()) {
            entities[coming].iter().for_each(|&entity| block.prefetch_head(entity));
            for &entity in &entities[current] {
                match block.steady(entity) {
                    Some(Steady { row, root }) => self.visits.push(Visit { entity, row, node: root, is_live: true }),
                    None => self.add_unless_stale(block.rows_of(entity), block, part),
                }
            }
        }
        if part != 0 {
            let part = &block.parts[part as usize];
            self.visits.iter_mut().for_each(|visit| visit.node = part.node(visit.row));
        }
    }

    #[inline]
    fn add_unless_stale(&mut self, rows: impl Iterator<Item = u32>, block: &Block, part: u32) {
        for row in rows.filter(|&row| !block.rows[row as usize].stale) {
            self.visits.push(Visit::to(row, block, part));
        }
    }

    fn drop_repeats(&mut self) {
        self.visits.retain(|visit| self.listed.insert(visit.row));
        self.visits.iter().for_each(|visit| self.listed.remove(visit.row));
    }
}
