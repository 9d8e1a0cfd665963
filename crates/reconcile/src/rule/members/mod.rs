//! One rule at work in one view.

mod departure;
mod selection;

use indexmap::{IndexMap, IndexSet};
use mirrorset_ecs::{Entity, World};

use super::Nests;
use super::declaration::Selection;
use super::losses::Losses;
use super::ranking::Ranking;
use crate::sort::sort_distinct;
use crate::stage::{Presence, RowId, Stage};
use crate::watch::{WatchId, Watchers};

/// What a rule works on during a push.
pub(crate) struct Turn<'a> {
    pub(crate) world: &'a World,
    pub(crate) stage: &'a mut Stage,
    pub(crate) watchers: &'a mut Watchers,
    pub(crate) nests: &'a mut Nests,
    /// How many pushes there have been.
    pub(crate) now: u64,
}

/// Decides which entities have rows in a rule's block.
pub(crate) struct Members {
    pub(crate) selection: Selection,
    pub(crate) block: usize,
    /// The group spot in its container. `None` if its rows stand loose in the root.
    home: Option<u32>,
    watch: WatchId,
    window_watch: Option<WatchId>,
    ranking: Option<Box<dyn Ranking>>,
    /// Entities whose place in the sorted order is to be found.
    unsorted: Vec<Entity>,
    /// Despawned entities that keep their rows if their ids are back by the next push.
    absent: Vec<Entity>,
    /// Rows whose entity has been despawned since the last push.
    orphans: Vec<u32>,
    /// Rows to unmount without an exit.
    dropped: IndexSet<u32>,
    /// Exiting rows, each with the push at which it goes.
    pub(crate) exits: IndexMap<u32, u64>,
    pub(crate) losses: Losses,
    /// Whether to show each entity that is due.
    matches: Vec<bool>,
}

impl Members {
    pub(crate) fn new(
        selection: Selection,
        block: usize,
        home: Option<u32>,
        watch: WatchId,
        window_watch: Option<WatchId>,
    ) -> Self {
        let ranking = selection.ranking.as_ref().map(|build| build());
        let (unsorted, absent, orphans, dropped, exits, losses, matches) = Default::default();
        Self {
            selection,
            block,
            home,
            watch,
            window_watch,
            ranking,
            unsorted,
            absent,
            orphans,
            dropped,
            exits,
            losses,
            matches,
        }
    }

    /// Lets a benched entity be mounted again, and says whether it was benched.
    pub(crate) fn remount(&mut self, watchers: &mut Watchers, entity: Entity) -> bool {
        watchers.get(self.watch).0.due.push(entity);
        self.losses.forgive(entity)
    }

    #[inline]
    pub(crate) fn update(&mut self, turn: &mut Turn<'_>) {
        if self.has_departures() || turn.watchers.get(self.watch).0.is_due() || self.window_watch.is_some() {
            self.dismiss(turn);
            self.test_due(turn);
            self.slide_window(turn);
            self.show_due(turn);
            self.end_timed_exits(turn);
            self.sort(turn.stage);
        }
    }

    fn show_due(&mut self, turn: &mut Turn<'_>) {
        let mut due = std::mem::take(&mut turn.watchers.get(self.watch).0.due);
        let matches = std::mem::take(&mut self.matches);
        let mut newcomers = 0;
        for (position, &shown) in matches.iter().enumerate() {
            let entity = due[position];
            if self.needs_row(turn, entity, shown) {
                due[newcomers] = entity;
                newcomers += 1;
            }
        }
        due.truncate(newcomers);
        sort_distinct(&mut due);
        if !due.is_empty() {
            self.mount(turn, &due);
        }
        due.clear();
        (turn.watchers.get(self.watch).0.due, self.matches) = (due, matches);
    }

    /// The entity's row, live or exiting, unless that belongs to an earlier owner of the id.
    #[inline]
    fn row_of(&self, stage: &Stage, entity: Entity) -> Option<RowId> {
        let block = &stage.blocks[self.block];
        let row = block.rows_of(entity).find(|&row| !block.rows[row as usize].orphaned)?;
        Some(RowId { block: self.block, row })
    }

    /// Starts or ends the exit of an entity that has a row. Otherwise says whether it should get one.
    #[inline]
    fn needs_row(&mut self, turn: &mut Turn<'_>, entity: Entity, shown: bool) -> bool {
        if !shown {
            self.losses.forgive(entity);
        } else if self.losses.is_benched(entity) {
            return false;
        }
        let Some(row) = self.row_of(turn.stage, entity) else { return shown };
        match turn.stage.row(row).presence {
            Presence::Live if !shown => self.leave(turn, row),
            Presence::Exiting if shown => self.revive(turn, row),
            _ => {}
        }
        false
    }

    fn mount(&mut self, turn: &mut Turn<'_>, entities: &[Entity]) {
        let first = turn.stage.mount(self.block, entities);
        turn.nests.arrived(turn.world, self.block, entities);
        let (block, wanted) = (&turn.stage.blocks[self.block], &mut turn.stage.wanted);
        let spots = block.stale[first..].iter().map(|&row| block.rows[row as usize].first_spot);
        match self.home {
            None => wanted.set_loose(spots),
            Some(_) if self.ranking.is_some() => self.unsorted.extend_from_slice(entities),
            Some(_) if self.selection.nesting.is_some() => {}
            Some(home) => spots.for_each(|spot| _ = wanted.link(spot, home, None)),
        }
    }

    fn revive(&mut self, turn: &mut Turn<'_>, row: RowId) {
        let entity = turn.stage.row(row).entity;
        self.exits.swap_remove(&row.row);
        turn.stage.refresh(row, Presence::Live);
        turn.nests.arrived(turn.world, self.block, &[entity]);
        if self.ranking.is_some() {
            self.unsorted.push(entity);
        }
    }
}
