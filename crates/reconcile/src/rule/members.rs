use std::collections::HashMap;

use indexmap::{IndexMap, IndexSet};
use mirrorset_ecs::{Entity, World};

use super::declaration::Selection;
use super::ranking::Ranking;
use super::{Exit, Nests};
use crate::ahead::{Batch, batches};
use crate::input::Scope;
use crate::sort::sort_distinct;
use crate::stage::{Presence, RowId, Stage};
use crate::watch::{WatchId, Watchers};

/// A node that lasts more pushes than this was not part of a remount loop.
const SURVIVAL_PUSHES: u64 = 8;

/// What a rule works on during a push.
pub(crate) struct Turn<'a> {
    pub(crate) world: &'a World,
    pub(crate) stage: &'a mut Stage,
    pub(crate) watchers: &'a mut Watchers,
    pub(crate) nests: &'a mut Nests,
    /// How many pushes there have been.
    pub(crate) now: u64,
}

/// One rule in one view: decides which entities have rows in its block.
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
    /// Live rows whose entity has been despawned.
    orphans: Vec<u32>,
    /// Rows to unmount without an exit.
    dropped: Vec<u32>,
    /// Exiting rows, each with the push at which it goes.
    pub(crate) exits: IndexMap<u32, u64>,
    /// Entities that match, but are left unmounted after a loss.
    pub(crate) benched: IndexSet<Entity>,
    /// How often in a row each entity was lost, and when last.
    losses: HashMap<Entity, (u32, u64)>,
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
        let (unsorted, orphans, dropped, exits, benched, losses, matches) = Default::default();
        Self {
            selection,
            block,
            home,
            watch,
            window_watch,
            ranking,
            unsorted,
            orphans,
            dropped,
            exits,
            benched,
            losses,
            matches,
        }
    }

    /// Hears that entities were despawned. A restore may have given their ids to others since.
    pub(crate) fn note_despawns(&mut self, world: &World, stage: &mut Stage, entities: &[Entity]) {
        let known = self.orphans.len();
        for Batch { coming, current } in batches(entities.len()) {
            entities[coming].iter().for_each(|&entity| stage.blocks[self.block].prefetch_head(entity));
            for &entity in &entities[current] {
                if !(self.selection.keeps_reissued_ids && world.contains(entity)) {
                    let steady = stage.blocks[self.block].steady(entity).map(|steady| steady.row);
                    self.orphans.extend(steady.or_else(|| Some(self.row_of(stage, entity)?.row)));
                    self.forgive(entity);
                }
            }
        }
        let rows = &mut stage.blocks[self.block].rows;
        self.orphans[known..].iter().for_each(|&row| rows[row as usize].orphaned = true);
    }

    /// Gives up a row whose nodes the host has lost. Returns how often in a row, if that is too often.
    pub(crate) fn note_loss(&mut self, row: u32, entity: Entity, now: u64) -> Option<u32> {
        self.dropped.push(row);
        let (count, last) = self.losses.entry(entity).or_default();
        (*count, *last) = (if now - *last <= SURVIVAL_PUSHES { *count + 1 } else { 1 }, now);
        (*count > self.selection.remount_limit).then_some(*count)
    }

    pub(crate) fn has_timed_exits(&self) -> bool {
        matches!(self.selection.exit, Exit::AfterPushes(_)) && !self.exits.is_empty()
    }

    pub(crate) fn drop_row(&mut self, row: u32) {
        self.dropped.push(row);
    }

    /// Lets a benched entity be mounted again, and says whether it was benched.
    pub(crate) fn remount(&mut self, watchers: &mut Watchers, entity: Entity) -> bool {
        watchers.get(self.watch).0.due.push(entity);
        self.forgive(entity)
    }

    pub(crate) fn update(&mut self, turn: &mut Turn<'_>) {
        self.dismiss(turn);
        self.test_due(turn);
        self.slide_window(turn);
        let mut due = std::mem::take(&mut turn.watchers.get(self.watch).0.due);
        let mut matches = std::mem::take(&mut self.matches);
        if let Some(ranking) = &self.ranking {
            matches.clear();
            matches.extend(due.iter().map(|&entity| ranking.shows(entity)));
        }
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
        self.sort(turn.stage);
    }

    /// The entity's row, live or exiting, unless that belongs to an earlier owner of the id.
    #[inline]
    fn row_of(&self, stage: &Stage, entity: Entity) -> Option<RowId> {
        let block = &stage.blocks[self.block];
        let row = block.rows_of(entity).find(|&row| !block.rows[row as usize].orphaned)?;
        Some(RowId { block: self.block, row })
    }

    #[inline]
    fn forgive(&mut self, entity: Entity) -> bool {
        if !self.losses.is_empty() {
            self.losses.remove(&entity);
        }
        !self.benched.is_empty() && self.benched.swap_remove(&entity)
    }

    /// Deals with the rows that were told to go since the last push.
    fn dismiss(&mut self, turn: &mut Turn<'_>) {
        let ended = self.exits.iter().filter(|&(_, &end)| end <= turn.now);
        self.dropped.extend(ended.map(|(&row, _)| row));
        for position in 0..self.dropped.len() {
            let row = RowId { block: self.block, row: self.dropped[position] };
            turn.watchers.get(self.watch).0.due.push(turn.stage.row(row).entity);
            if turn.stage.row(row).presence != Presence::Vacant {
                self.unmount(turn, row);
            }
        }
        self.dropped.clear();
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
            }
        }
        self.orphans.clear();
    }

    /// Finds out which of the entities that are due match. This is all of the user's code
    /// that a rule runs, and it can be run again.
    fn test_due(&mut self, turn: &mut Turn<'_>) {
        let (watch, tallies) = turn.watchers.get(self.watch);
        // With no row to take away, only those that match now are of interest.
        let is_first_mount = watch.all_due && turn.stage.blocks[self.block].rows.is_empty() && self.ranking.is_none();
        if is_first_mount {
            watch.due.clear();
        }
        watch.asleep = false;
        if std::mem::take(&mut watch.all_due) {
            match self.selection.filter {
                Some(filter) => (filter.collect)(turn.world, &mut watch.due),
                None => watch.due.push(Entity::DANGLING),
            }
        }
        let reads_inputs = !self.selection.tests.is_empty() || self.ranking.is_some();
        if reads_inputs {
            sort_distinct(&mut watch.due);
        }
        self.matches.clear();
        match self.selection.filter {
            _ if is_first_mount => self.matches.resize(watch.due.len(), true),
            Some(filter) => (filter.test)(turn.world, &watch.due, &mut self.matches),
            None => self.matches.extend(watch.due.iter().map(|&entity| entity == Entity::DANGLING)),
        }
        if !reads_inputs {
            return;
        }
        for (&entity, matches) in watch.due.iter().zip(&mut self.matches) {
            let mut scope = Scope::new(turn.stage, tallies, &mut watch.visited);
            *matches =
                *matches && self.selection.tests.iter().all(|test| test(turn.world, &mut scope, entity) == Some(true));
            if self.ranking.as_mut().is_some_and(|ranking| ranking.update(turn.world, &mut scope, entity, *matches)) {
                self.unsorted.push(entity);
            }
            watch.links.set(entity, scope.visited);
        }
    }

    fn slide_window(&mut self, turn: &mut Turn<'_>) {
        let Some(ranking) = &mut self.ranking else { return };
        let window = self.selection.window.as_ref().zip(self.window_watch).map(|((positions, _), id)| {
            let (watch, tallies) = turn.watchers.get(id);
            let mut scope = Scope::new(turn.stage, tallies, &mut watch.visited);
            let window = positions(turn.world, &mut scope, Entity::DANGLING).unwrap_or(0..0);
            watch.links.set(Entity::DANGLING, scope.visited);
            watch.clear();
            window
        });
        let due = &mut turn.watchers.get(self.watch).0.due;
        ranking.slide(window, due);
    }

    /// Starts or ends the exit of an entity that has a row. Otherwise says whether it should get one.
    #[inline]
    fn needs_row(&mut self, turn: &mut Turn<'_>, entity: Entity, shown: bool) -> bool {
        if !shown {
            self.forgive(entity);
        } else if !self.benched.is_empty() && self.benched.contains(&entity) {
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

    #[inline]
    fn leave(&mut self, turn: &mut Turn<'_>, row: RowId) {
        let end = match self.selection.exit {
            Exit::AtOnce | Exit::AfterPushes(0) => return self.unmount(turn, row),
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
        turn.nests.leaving(turn.stage, row, true);
        turn.stage.unmount(row);
    }

    /// Links each unsorted row before the next one in the order that is linked.
    fn sort(&mut self, stage: &mut Stage) {
        let (Some(ranking), Some(home)) = (&self.ranking, self.home) else { return };
        let spot_of = |stage: &Stage, entity| {
            let row = stage.blocks[self.block].live_row(entity)?;
            Some(stage.spot(RowId { block: self.block, row }, 0))
        };
        for &entity in &self.unsorted {
            spot_of(stage, entity).into_iter().for_each(|spot| stage.wanted.unlink(spot));
        }
        for entity in self.unsorted.drain(..) {
            if spot_of(stage, entity).is_some() {
                stage.link_run(home, std::iter::successors(Some(entity), |&entity| ranking.after(entity)), spot_of);
            }
        }
    }
}
