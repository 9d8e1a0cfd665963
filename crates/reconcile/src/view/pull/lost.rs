//! Applies each rule's policy to the entities whose nodes the host has lost.

use indexmap::IndexSet;

use super::Pull;
use crate::host::{Host, NodeId};
use crate::outcome::Problem;
use crate::rule::Lost;
use crate::stage::{Origin, RowId};

impl<H: Host> Pull<'_, H> {
    pub(super) fn apply_loss_policies(&mut self) {
        self.rows_below(&self.lost).into_iter().for_each(|row| self.apply_loss_policy(row));
        // The restored entity has lost nothing, and only needs its nodes back.
        self.rows_below(&self.lost_before_restore).into_iter().for_each(|row| _ = self.drop_row(row));
    }

    /// The rules' rows that have a node among or below these.
    fn rows_below(&self, nodes: &IndexSet<NodeId>) -> IndexSet<RowId> {
        let stage = &self.engine.stage;
        // A host may report every node of a subtree, so each is walked only once.
        let mut spots = IndexSet::new();
        for &node in nodes {
            if stage.nodes.spot_of(node).is_none_or(|spot| !spots.contains(&spot)) {
                spots.extend(stage.nodes.subtree(node));
            }
        }
        spots.into_iter().map(|spot| stage.root_row(stage.wanted.origin(spot).row())).collect()
    }

    /// Says whether the row was not yet to go.
    fn drop_row(&mut self, row: RowId) -> bool {
        self.engine.members[self.engine.stage.blocks[row.block].rule].drop_row(row.row)
    }

    fn apply_loss_policy(&mut self, row: RowId) {
        if !(self.drop_row(row) && self.is_current(row)) {
            return;
        }
        let (rule, entity) = (self.engine.stage.blocks[row.block].rule, self.engine.stage.row(row).entity);
        let origin = Origin { block: row.block as u32, row: row.row, part: 0 };
        let members = &mut self.engine.members[rule];
        let losses = members.losses.note(entity, self.engine.pushes);
        let too_often = losses > members.selection.remount_limit;
        match members.selection.on_lost.clone() {
            Lost::Remount => {}
            Lost::Despawn => self.contain(|pull| _ = pull.run(origin, row, |context| context.despawn())),
            Lost::StayUnmounted => {
                members.losses.benched.insert(entity);
                return;
            }
            Lost::Run(handler) => self.contain(|pull| _ = pull.run(origin, row, &*handler)),
        }
        if too_often && self.is_current(row) {
            self.engine.members[rule].losses.benched.insert(entity);
            self.log.faults.push(self.engine.stage.subject_at(origin).fault(Problem::RemountLimit(losses)));
        }
    }
}
