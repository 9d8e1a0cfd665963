//! Rows that go: at once, or after an exit.

use mirrorset_ecs::Entity;

use super::{Members, Turn};
use crate::ahead::{Batch, batches};
use crate::rule::Exit;
use crate::stage::{Presence, RowId, Stage};

impl Members {
    /// Hears that entities were despawned. A restore may have given their ids to others since.
    pub(crate) fn note_despawns(&mut self, stage: &mut Stage, entities: &[Entity]) {
        if self.selection.keeps_reissued_ids {
            self.absent.extend_from_slice(entities);
        } else {
            self.orphan(stage, entities);
        }
    }

    /// Whether the next push may have rows to take away, even if the world does not change.
    #[inline]
    pub(crate) fn has_departures(&self) -> bool {
        !(self.absent.is_empty() && self.orphans.is_empty() && self.dropped.is_empty()) || self.has_timed_exits()
    }

    /// Has the next push unmount a row, and says whether that is news.
    pub(crate) fn drop_row(&mut self, row: u32) -> bool {
        self.dropped.insert(row)
    }

    /// Ends the exits of rows that have lost a node, which may be the one whose event would release them.
    #[inline]
    pub(crate) fn end_exits(&mut self, rows: impl Iterator<Item = u32>) {
        if !self.exits.is_empty() {
            self.dropped.extend(rows.filter(|row| self.exits.contains_key(row)));
        }
    }

    fn orphan(&mut self, stage: &mut Stage, entities: &[Entity]) {
        let known = self.orphans.len();
        for Batch { coming, current } in batches(entities.len()) {
            entities[coming].iter().for_each(|&entity| stage.blocks[self.block].prefetch_head(entity));
            for &entity in &entities[current] {
                let steady = stage.blocks[self.block].steady(entity).map(|steady| steady.row);
                self.orphans.extend(steady.or_else(|| Some(self.row_of(stage, entity)?.row)));
                self.losses.forgive(entity);
            }
        }
        let rows = &mut stage.blocks[self.block].rows;
        self.orphans[known..].iter().for_each(|&row| rows[row as usize].orphaned = true);
    }

    fn has_timed_exits(&self) -> bool {
        matches!(self.selection.exit, Exit::AfterPushes(_)) && !self.exits.is_empty()
    }

    /// Deals with the rows that were told to go since the last push.
    pub(super) fn dismiss(&mut self, turn: &mut Turn<'_>) {
        if !self.absent.is_empty() {
            let mut absent = std::mem::take(&mut self.absent);
            absent.retain(|&entity| !turn.world.contains(entity));
            self.orphan(turn.stage, &absent);
            absent.clear();
            self.absent = absent;
        }
        let due = &mut turn.watchers.get(self.watch).0.due;
        due.extend(self.dropped.iter().map(|&row| turn.stage.row(RowId { block: self.block, row }).entity));
        self.unmount_dropped(turn);
        for Batch { coming, current } in batches(self.orphans.len()) {
            self.orphans[coming].iter().for_each(|&row| turn.stage.prefetch_row(RowId { block: self.block, row }));
            for position in current {
                let row = RowId { block: self.block, row: self.orphans[position] };
                let entity = turn.stage.row(row).entity;
                if turn.world.contains(entity) {
                    turn.watchers.get(self.watch).0.due.push(entity);
                }
                if turn.stage.row(row).presence == Presence::Live {
                    self.leave(turn, row);
                }
                if turn.stage.row(row).presence == Presence::Exiting {
                    turn.stage.orphan(row);
                }
            }
        }
        self.orphans.clear();
    }

    /// Comes after those that match again have returned.
    pub(super) fn end_timed_exits(&mut self, turn: &mut Turn<'_>) {
        if self.has_timed_exits() {
            self.dropped.extend(self.exits.iter().filter(|&(_, &end)| end <= turn.now).map(|(&row, _)| row));
            self.unmount_dropped(turn);
        }
    }

    fn unmount_dropped(&mut self, turn: &mut Turn<'_>) {
        if self.dropped.is_empty() {
            return;
        }
        for position in 0..self.dropped.len() {
            let row = RowId { block: self.block, row: self.dropped[position] };
            if turn.stage.row(row).presence != Presence::Vacant {
                self.unmount(turn, row);
            }
        }
        // Clearing a set costs its capacity, which one great loss would leave high for good.
        self.dropped.shrink_to(1024);
        self.dropped.clear();
    }

    #[inline]
    pub(super) fn leave(&mut self, turn: &mut Turn<'_>, row: RowId) {
        let end = match self.selection.exit {
            Exit::AtOnce | Exit::AfterPushes(0) => return self.unmount(turn, row),
            _ if turn.stage.node(row, 0).is_none() => return self.unmount(turn, row),
            Exit::AfterPushes(pushes) => turn.now + u64::from(pushes),
            Exit::WhenReleased => u64::MAX,
        };
        self.exits.insert(row.row, end);
        turn.stage.refresh(row, Presence::Exiting);
        turn.nests.leaving(turn.stage, row, false);
    }

    #[inline]
    pub(crate) fn unmount(&mut self, turn: &mut Turn<'_>, row: RowId) {
        if !self.exits.is_empty() {
            self.exits.swap_remove(&row.row);
        }
        if let Some(ranking) = &mut self.ranking {
            ranking.unseat(row.row);
        }
        turn.nests.leaving(turn.stage, row, true);
        turn.stage.unmount(row);
    }
}
