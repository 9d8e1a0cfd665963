//! Brings the values that a host has reported to the bindings of their nodes.

use super::Pull;
use crate::bind::{Reading, Recipient};
use crate::host::{Host, ValueBatch};

impl<H: Host> Pull<'_, H> {
    pub(super) fn read_values(&mut self, batch: &ValueBatch) {
        let is_outdated = self.note_reports(batch.reports().len(), batch.provenance().as_of);
        let mut all = std::mem::take(&mut self.inbox.recipients);
        self.contain(|pull| {
            pull.find_recipients(batch, &mut all);
            for recipients in all.chunk_by(|a, b| (a.at.instance.plan, a.at.part) == (b.at.instance.plan, b.at.part)) {
                let pulled = (&mut *pull.world, &mut *pull.tree, &mut *pull.graph, &mut *pull.log, &mut pull.panic);
                pull.bindings.receive(&Reading { batch, recipients, is_outdated }, pulled);
            }
        });
        all.clear();
        self.inbox.recipients = all;
    }

    fn find_recipients(&mut self, batch: &ValueBatch, recipients: &mut Vec<Recipient>) {
        let tree = &*self.tree;
        for &(node, slot) in batch.reports() {
            // A node that has failed may lack our last write, so its values are no edits.
            if let Some(at) = tree.locate(node).filter(|_| self.failed.is_empty() || !self.failed.contains(&node)) {
                recipients.push(Recipient { at, slot });
            }
        }
        if !batch.provenance().is_echo && !recipients.iter().all(|it| self.is_current(it.at.instance)) {
            recipients.retain(|&Recipient { at, slot }| {
                let is_current = self.is_current(at.instance);
                if !is_current {
                    // Nothing takes the edit, so an entity that returns to this node must overwrite it.
                    self.bindings.overrule(self.graph, at, batch.key(slot));
                }
                is_current
            });
        }
    }
}
