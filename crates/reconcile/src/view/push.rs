//! From the world to the host.

use std::panic::{AssertUnwindSafe, catch_unwind};

use mirrorset_ecs::World;

use super::Engine;
use super::engine::{Shaped, Worker};
use crate::binding::{Address, Pass};
use crate::courier::{Courier, Log};
use crate::host::Host;
use crate::rule::Turn;
use crate::shape::Shaping;
use crate::sort::{SortCompactly, sort_distinct};
use crate::stage::{Presence, RowId};

impl<H: Host> Engine<H> {
    /// Each step clears its work only when done, so after a panic in a binding the next push carries on.
    #[inline]
    pub(super) fn push(&mut self, world: &World, courier: &mut Courier<H>) {
        self.pushes += 1;
        if self.restores.show(world, courier) {
            self.overrule_held_changes();
        }
        self.pending |= self.watchers.observe(world, &mut courier.triggers);
        self.observe_despawns(world, &mut courier.triggers);
        if self.pending {
            // Even a push that a panic cuts short is committed, or the host would misdate its next reports.
            let outcome = catch_unwind(AssertUnwindSafe(|| self.apply_changes(world, courier)));
            courier.commit();
            outcome.unwrap_or_else(|panic| courier.log.abandon(panic));
        }
    }

    pub(super) fn unmount_all(&mut self, courier: &mut Courier<H>) {
        for block in self.members.iter().map(|members| members.block) {
            let rows: Vec<u32> = self.stage.blocks[block].mounted_rows().collect();
            rows.into_iter().for_each(|row| self.stage.unmount(RowId { block, row }));
        }
        self.stage.destroy_nodes(courier);
        courier.commit();
    }

    /// Has this push take back what the host changed before a restore, or the host would go on from there.
    #[cold]
    fn overrule_held_changes(&mut self) {
        self.pending = true;
        self.restores.held.clone().for_each_changed(|node, key| {
            if let Some(origin) = self.stage.origin_of(node) {
                self.overrule(origin, |binding| binding.hears(key));
            }
        });
    }

    fn apply_changes(&mut self, world: &World, courier: &mut Courier<H>) {
        if std::mem::take(&mut self.has_new_rules) {
            self.report_unknown_names(&mut courier.log.faults);
        }
        self.update_members(world, &mut courier.log);
        self.update_shapes(world, &mut courier.log);
        let reshapes = self.stage.has_unfinished_work();
        if reshapes {
            let (parts, kinds) = (&self.parts, &self.kinds);
            self.stage.create_nodes(courier, |spot, origin| {
                parts[origin.block as usize][origin.part as usize].kind.as_ref().or_else(|| kinds.get(&spot))
            });
            self.forget_bared();
        }
        self.update_bindings(world, courier);
        if reshapes {
            self.stage.place_nodes(courier);
            self.departed.iter_mut().for_each(|departed| departed.remember(world, &self.stage, courier.current_push()));
            self.stage.destroy_nodes(courier);
        }
        self.stage.blocks.iter_mut().for_each(|block| block.finish_push());
        self.pending = self.members.iter().any(|members| members.has_departures())
            || self.stage.has_unfinished_work()
            || self.bindings.iter().any(|bound| !bound.worker.due.again.is_empty());
    }

    fn update_members(&mut self, world: &World, log: &mut Log) {
        let Self { stage, watchers, nests, members, .. } = self;
        let mut turn = Turn { world, stage, watchers, nests, now: self.pushes };
        members.iter_mut().for_each(|members| members.update(&mut turn));
        while let Some(row) = turn.nests.evicted.pop() {
            if turn.stage.row(row).presence == Presence::Exiting {
                members[turn.stage.blocks[row.block].rule].unmount(&mut turn, row);
            }
        }
        nests.place(world, stage, watchers, &mut log.faults);
    }

    fn update_shapes(&mut self, world: &World, log: &mut Log) {
        for Shaped { worker: Worker { logic, block, part, due }, nested } in &mut self.shapers {
            let (stage, (watch, tallies)) = (&mut self.stage, self.watchers.get(due.watch));
            logic.forget(&stage.blocks[*block].vacated);
            if !due.is_pending(watch, &stage.blocks[*block]) {
                continue;
            }
            let visits = self.agenda.gather(due, watch, &stage.blocks[*block], *part);
            // Branches and items may hold portals, which are appended by entity id.
            visits.sort_compactly_by_key(|visit| (visit.entity, visit.row));
            let mut shaping =
                Shaping { world, stage, kinds: &mut self.kinds, tallies, watch, log, part: *part, nested: *nested };
            for visit in visits.iter().filter(|visit| visit.is_live) {
                logic.update(RowId { block: *block, row: visit.row }, &mut shaping);
            }
            due.finish(watch);
        }
    }

    fn forget_bared(&mut self) {
        while let Some(&(block, part)) = self.stage.bared.last() {
            let owner = &self.stage.blocks[block as usize];
            let rows = &owner.parts[part as usize].bared;
            let roots = rows.iter().map(|&row| self.stage.root_row(RowId { block: block as usize, row }).row);
            self.members[owner.rule].end_exits(roots);
            let bindings = self.parts[block as usize][part as usize].bindings.clone();
            self.bindings[bindings].iter_mut().for_each(|bound| bound.worker.logic.forget(rows));
            self.stage.blocks[block as usize].parts[part as usize].bared.clear();
            self.stage.bared.pop();
        }
    }

    fn update_bindings(&mut self, world: &World, courier: &mut Courier<H>) {
        if let Some(renoded) = &mut self.stage.renoded {
            sort_distinct(renoded);
            self.watchers.note_renoded(renoded);
            renoded.clear();
            // References come last, so that the nodes they name have their other properties.
            self.update_bindings_where(world, courier, false);
        }
        self.update_bindings_where(world, courier, self.stage.renoded.is_some());
    }

    fn update_bindings_where(&mut self, world: &World, courier: &mut Courier<H>, refers_to_nodes: bool) {
        for (binding, bound) in self.bindings.iter_mut().enumerate() {
            let Worker { logic, block, part, due } = &mut bound.worker;
            let (stage, (watch, tallies)) = (&self.stage, self.watchers.get(due.watch));
            if bound.refers_to_nodes == refers_to_nodes && due.is_pending(watch, &stage.blocks[*block]) {
                let visits = self.agenda.gather(due, watch, &stage.blocks[*block], *part);
                let address = Address { binding, block: *block, part: *part };
                let (again, runs_in_exit) = (&mut due.again, bound.runs_in_exit);
                logic.update(Pass { world, stage, tallies, courier, watch, visits, again, address, runs_in_exit });
                due.finish(watch);
            }
        }
    }
}
