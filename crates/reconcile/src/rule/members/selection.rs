//! Which entities a rule shows, and in what order.

use mirrorset_ecs::Entity;

use super::{Members, Turn};
use crate::input::Scope;
use crate::sort::sort_distinct;
use crate::stage::{RowId, Stage};

impl Members {
    /// Finds out which of the entities that are due match. It runs the user's tests and keys
    /// before any row is touched, so after a panic it can be run again.
    pub(super) fn test_due(&mut self, turn: &mut Turn<'_>) {
        let (watch, tallies) = turn.watchers.get(self.watch);
        // With nothing yet to take away, only those that match now are of interest.
        let is_first_mount = watch.asleep && self.ranking.is_none();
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

    pub(super) fn slide_window(&mut self, turn: &mut Turn<'_>) {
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
        self.matches.clear();
        self.matches.extend(due.iter().map(|&entity| ranking.shows(entity)));
    }

    /// Links each unsorted row before the next one in the order that is linked.
    pub(super) fn sort(&mut self, stage: &mut Stage) {
        let (Some(ranking), Some(home)) = (&mut self.ranking, self.home) else { return };
        let block = self.block;
        for &entity in &self.unsorted {
            if let Some(row) = stage.blocks[block].live_row(entity) {
                stage.wanted.unlink(stage.spot(RowId { block, row }, 0));
                ranking.seat(row, entity);
            }
        }
        for entity in self.unsorted.drain(..) {
            let rows = std::iter::successors(stage.blocks[block].live_row(entity), |&row| ranking.after(row));
            stage.link_run(home, rows, |stage, row| Some(stage.spot(RowId { block, row }, 0)));
        }
    }
}
