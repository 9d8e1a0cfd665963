//! From the world to the host.

use mirrorset_ecs::World;

use super::Engine;
use super::engine::{Bound, Shaped, Worker};
use crate::binding::Pass;
use crate::courier::{Courier, Log};
use crate::host::Host;
use crate::outcome::Problem;
use crate::rule::Turn;
use crate::shape::Shaping;
use crate::sort::SortCompactly;
use crate::stage::{Presence, RowId};

/// How many destroyed nodes' entities to remember for a view that is not being pulled.
const DEPARTED_LIMIT: usize = 1 << 20;

impl<H: Host> Engine<H> {
    /// Each step clears its work only when done, so after a panic in a binding the next push carries on.
    #[inline]
    pub(super) fn push(&mut self, world: &World, courier: &mut Courier<H>) {
        self.pushes += 1;
        self.pending |= self.restores.show(world, courier);
        self.pending |= self.watchers.observe(world, &mut courier.triggers);
        self.observe_despawns(world, &mut courier.triggers);
        if self.pending {
            self.apply_changes(world, courier);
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

    fn apply_changes(&mut self, world: &World, courier: &mut Courier<H>) {
        if std::mem::take(&mut self.has_new_rules) {
            let unknown = self.containers.iter().filter(|(_, container)| container.declared_inside.is_none());
            courier.log.faults.extend(unknown.map(|(&name, _)| Problem::UnknownContainer(name.to_owned()).into()));
        }
        self.update_members(world, &mut courier.log);
        self.update_shapes(world, &mut courier.log);
        let (parts, kinds) = (&self.parts, &self.kinds);
        self.stage.create_nodes(courier, |spot, origin| {
            parts[origin.block as usize][origin.part as usize].kind.as_ref().or_else(|| kinds.get(&spot))
        });
        self.update_bindings(world, courier);
        self.stage.place_nodes(courier);
        self.remember_departed(courier);
        self.stage.destroy_nodes(courier);
        self.stage.blocks.iter_mut().for_each(|block| block.finish_push());
        courier.commit();
        let exits = self.members.iter().any(|members| members.has_timed_exits());
        self.pending = exits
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
            stage.blocks[*block].vacated.iter().for_each(|&row| logic.forget(row));
            due.gather(watch, &stage.blocks[*block]);
            // Branches and items may hold portals, which are appended by entity id.
            due.rows.sort_compactly_by_key(|row| (stage.blocks[*block].rows[row as usize].entity, row));
            let mut shaping =
                Shaping { world, stage, kinds: &mut self.kinds, tallies, watch, log, part: *part, nested: *nested };
            for row in due.rows.iter().map(|&row| RowId { block: *block, row }) {
                if shaping.stage.row(row).presence == Presence::Live {
                    logic.update(row, &mut shaping);
                }
            }
            due.rows.clear();
        }
    }

    fn update_bindings(&mut self, world: &World, courier: &mut Courier<H>) {
        while let Some(origin) = self.stage.bared.pop() {
            let bindings = self.logic(origin).bindings.clone();
            self.bindings[bindings].iter_mut().for_each(|bound| bound.worker.logic.forget(origin.row));
        }
        if let Some(renoded) = &mut self.stage.renoded {
            self.watchers.note_renoded(renoded);
            renoded.clear();
        }
        // References come last, so that the nodes they name have their other properties.
        for references in [false, true] {
            let bindings =
                self.bindings.iter_mut().enumerate().filter(|(_, bound)| bound.refers_to_nodes == references);
            for (binding, Bound { worker: Worker { logic, block, part, due }, runs_in_exit, .. }) in bindings {
                let (stage, (watch, tallies)) = (&self.stage, self.watchers.get(due.watch));
                let (block, part, runs_in_exit) = (*block, *part, *runs_in_exit);
                if due.gather(watch, &stage.blocks[block]) {
                    logic.update(Pass {
                        world,
                        stage,
                        tallies,
                        courier,
                        watch,
                        due,
                        binding,
                        block,
                        part,
                        runs_in_exit,
                    });
                }
            }
        }
    }

    fn remember_departed(&mut self, courier: &Courier<H>) {
        let Some(departed) = &mut self.departed else { return };
        if departed.len() > DEPARTED_LIMIT {
            departed.clear();
        }
        let push = courier.current_push();
        departed.extend(self.stage.nodes.retired.iter().map(|retired| (retired.node, (retired.entity, push))));
    }
}
