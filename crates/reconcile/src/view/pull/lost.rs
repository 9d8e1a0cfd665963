//! Applies each rule's policy to the entities whose nodes the host has lost.

use indexmap::IndexSet;

use super::Pull;
use crate::host::Host;
use crate::outcome::Problem;
use crate::rule::Lost;
use crate::stage::{Origin, RowId};

impl<H: Host> Pull<'_, H> {
    pub(super) fn apply_loss_policies(&mut self) {
        let stage = &self.engine.stage;
        // A host may report every node of a subtree, so each is walked only once.
        let mut spots = IndexSet::new();
        for &node in &self.lost {
            if stage.nodes.spot_of(node).is_none_or(|spot| !spots.contains(&spot)) {
                spots.extend(stage.nodes.subtree(node));
            }
        }
        let rows: IndexSet<RowId> =
            spots.into_iter().map(|spot| stage.root_row(stage.wanted.origin(spot).row())).collect();
        rows.into_iter().for_each(|row| self.contain(|pull| pull.apply_loss_policy(row)));
    }

    fn apply_loss_policy(&mut self, row: RowId) {
        let (rule, entity) = (self.engine.stage.blocks[row.block].rule, self.engine.stage.row(row).entity);
        let origin = Origin { block: row.block as u32, row: row.row, part: 0 };
        if !self.is_current(row) {
            return self.engine.members[rule].drop_row(row.row);
        }
        let members = &mut self.engine.members[rule];
        members.drop_row(row.row);
        let losses = members.losses.note(entity, self.engine.pushes);
        let too_often = losses > members.selection.remount_limit;
        match members.selection.on_lost.clone() {
            Lost::Remount => {}
            Lost::Despawn => _ = self.run(origin, row, |context| context.despawn()),
            Lost::StayUnmounted => {
                members.losses.benched.insert(entity);
                return;
            }
            Lost::Run(handler) => _ = self.run(origin, row, &*handler),
        }
        if too_often && self.is_current(row) {
            self.engine.members[rule].losses.benched.insert(entity);
            self.log.faults.push(self.engine.stage.subject_at(origin).fault(Problem::RemountLimit(losses)));
        }
    }
}
