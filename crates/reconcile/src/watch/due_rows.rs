use super::{Watch, WatchId};
use crate::stage::Block;

/// What makes the rows of one block due for one binding or shaper. Nothing is cleared until
/// [`DueRows::finish`], so a panic halfway loses no row.
pub(crate) struct DueRows {
    pub(crate) watch: WatchId,
    /// Rows to visit at the next push, though their inputs may not change.
    pub(crate) again: Vec<u32>,
    /// How many of those are on the agenda.
    pub(super) taken: usize,
    /// Whether changes can make a row due twice.
    pub(super) many_sources: bool,
}

impl DueRows {
    pub(crate) fn new(watch: WatchId, many_sources: bool) -> Self {
        Self { watch, again: Vec::new(), taken: 0, many_sources }
    }

    /// Forgets the links of unmounted rows, and says whether there may be a row to visit.
    #[inline]
    pub(crate) fn is_pending(&self, watch: &mut Watch, block: &Block) -> bool {
        if !watch.links.is_empty() {
            block.vacated.iter().for_each(|&row| watch.links.note_read(block, row, &[]));
        }
        watch.is_due() || !(self.again.is_empty() && block.stale.is_empty())
    }

    /// Comes when the whole agenda has been visited.
    #[inline]
    pub(crate) fn finish(&mut self, watch: &mut Watch) {
        watch.clear();
        if self.taken > 0 {
            self.again.drain(..std::mem::take(&mut self.taken));
        }
    }
}
