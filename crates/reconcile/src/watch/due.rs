use mirrorset_ecs::Entity;

use super::{Watch, WatchId};
use crate::ahead::{Batch, batches};
use crate::host::NodeId;
use crate::row_set::RowSet;
use crate::stage::{Block, Part, Presence};

/// One row that is due, with all that it takes to read its input and write its node.
#[derive(Clone, Copy)]
pub(crate) struct Visit {
    /// Dangling once the entity is despawned, since its id may then be a stranger's.
    pub(crate) entity: Entity,
    pub(crate) row: u32,
    pub(crate) node: Option<NodeId>,
    pub(crate) is_live: bool,
}

/// What makes the rows of one block due for one binding or shaper. Nothing is cleared until
/// [`DueRows::finish`], so a panic halfway loses no row.
pub(crate) struct DueRows {
    pub(crate) watch: WatchId,
    /// Rows to visit at the next push, though their inputs may not change.
    pub(crate) again: Vec<u32>,
    /// How many of those are on the agenda.
    taken: usize,
    /// Whether changes can make a row due twice.
    many_sources: bool,
}

impl DueRows {
    pub(crate) fn new(watch: WatchId, many_sources: bool) -> Self {
        Self { watch, again: Vec::new(), taken: 0, many_sources }
    }

    /// Whether there may be a row to visit.
    #[inline]
    pub(crate) fn is_pending(&self, watch: &mut Watch, block: &Block) -> bool {
        if !watch.links.is_empty() {
            forget_departed(watch, block);
        }
        watch.all_due || !(watch.due.is_empty() && self.again.is_empty() && block.stale.is_empty())
    }

    /// Comes when the whole agenda has been visited.
    #[inline]
    pub(crate) fn finish(&mut self, watch: &mut Watch) {
        watch.clear();
        self.again.drain(..std::mem::take(&mut self.taken));
    }
}

fn forget_departed(watch: &mut Watch, block: &Block) {
    let departed = block.vacated.iter().map(|&row| block.rows[row as usize].entity);
    departed.filter(|&entity| block.rows_of(entity).next().is_none()).for_each(|entity| watch.links.set(entity, &[]));
}

/// The visits that one binding or shaper must make. A view has one, which they take in turn.
///
/// Finding all the nodes first, in a loop that does little else, lets their cache misses overlap.
#[derive(Default)]
pub(crate) struct Agenda {
    visits: Vec<Visit>,
    /// Empty between calls.
    listed: RowSet,
}

impl Agenda {
    /// Lists each due row once: those that the watch has heard of, then the block's stale rows.
    pub(crate) fn gather(&mut self, due: &mut DueRows, watch: &Watch, block: &Block, part: u32) -> &mut [Visit] {
        let part = &block.parts[part as usize];
        self.visits.clear();
        due.taken = due.again.len();
        if block.stale.len() < block.rows.len() {
            if watch.all_due {
                self.add_unless_stale(block.mounted_rows(), block, part);
            } else {
                self.add_entities(&watch.due, block, part);
            }
            self.add_unless_stale(due.again.iter().copied(), block, part);
            if self.visits.len() > 1 && (due.many_sources || due.taken > 0) {
                self.drop_repeats();
            }
        }
        self.visits.extend(block.stale.iter().map(|&row| visit_to(row, block, part)));
        &mut self.visits
    }

    fn add_entities(&mut self, entities: &[Entity], block: &Block, part: &Part) {
        self.visits.reserve(entities.len());
        for Batch { coming, current } in batches(entities.len()) {
            entities[coming].iter().for_each(|&entity| block.prefetch_head(entity));
            for &entity in &entities[current] {
                match block.steady_row(entity) {
                    Some(row) => self.visits.push(Visit { entity, row, node: None, is_live: true }),
                    None => self.add_unless_stale(block.rows_of(entity), block, part),
                }
            }
        }
        self.visits.iter_mut().for_each(|visit| visit.node = part.node(visit.row));
    }

    #[inline]
    fn add_unless_stale(&mut self, rows: impl Iterator<Item = u32>, block: &Block, part: &Part) {
        for row in rows.filter(|&row| !block.rows[row as usize].stale) {
            self.visits.push(visit_to(row, block, part));
        }
    }

    fn drop_repeats(&mut self) {
        self.visits.retain(|visit| self.listed.insert(visit.row));
        self.visits.iter().for_each(|visit| self.listed.remove(visit.row));
    }
}

#[inline]
fn visit_to(row: u32, block: &Block, part: &Part) -> Visit {
    let state = &block.rows[row as usize];
    let entity = if state.orphaned { Entity::DANGLING } else { state.entity };
    Visit { entity, row, node: part.node(row), is_live: state.presence == Presence::Live }
}
