use super::{Watch, WatchId};
use crate::sort::sort_distinct;
use crate::stage::Block;

/// The rows of one block that one binding must visit.
pub(crate) struct DueRows {
    pub(crate) watch: WatchId,
    /// Kept until all have been visited, so a panic halfway loses none.
    pub(crate) rows: Vec<u32>,
    /// Rows to visit at the next push, though their inputs may not change.
    pub(crate) again: Vec<u32>,
    /// Whether a row can be made due twice by changes, and so needs weeding out.
    many_sources: bool,
}

impl DueRows {
    pub(crate) fn new(watch: WatchId, many_sources: bool) -> Self {
        Self { watch, rows: Vec::new(), again: Vec::new(), many_sources }
    }

    /// Takes in what the watch has heard, and the block's stale rows. Says whether any row is due.
    #[inline]
    pub(crate) fn gather(&mut self, watch: &mut Watch, block: &Block) -> bool {
        if !watch.links.is_empty() {
            let departed = block.vacated.iter().map(|&row| block.rows[row as usize].entity);
            departed
                .filter(|&entity| block.rows_of(entity).next().is_none())
                .for_each(|entity| watch.links.set(entity, &[]));
        }
        let may_repeat = self.many_sources || !self.rows.is_empty() || !self.again.is_empty();
        let is_fresh = |&row: &u32| !block.rows[row as usize].stale;
        if watch.all_due {
            self.rows.extend(block.mounted_rows().filter(is_fresh));
        } else {
            for &entity in &watch.due {
                block.rows_of(entity).filter(is_fresh).for_each(|row| self.rows.push(row));
            }
        }
        watch.clear();
        self.rows.extend(self.again.drain(..).filter(is_fresh));
        if may_repeat {
            sort_distinct(&mut self.rows);
        }
        self.rows.extend_from_slice(&block.stale);
        !self.rows.is_empty()
    }
}
