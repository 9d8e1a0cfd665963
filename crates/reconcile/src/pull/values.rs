//! Brings the values that a host has reported to the bindings of their nodes.

use super::Pull;
use crate::bind::{Reading, Report};
use crate::host::{Host, Run};

impl<H: Host> Pull<'_, H> {
    pub(super) fn read_values(&mut self, run: &Run) {
        let is_outdated = self.note_reports(run.nodes().len(), run.provenance().as_of);
        let (reading, mut reports) = (Reading { run, is_outdated }, std::mem::take(&mut self.inbox.reports));
        self.contain(|pull| pull.locate_reports(run, &mut reports));
        for reports in reports.chunk_by(|a, b| (a.at.instance.plan, a.at.part) == (b.at.instance.plan, b.at.part)) {
            for binding in self.bindings.range(reports[0].at) {
                // A report that panics has been taken, so the next round goes on after it.
                let (mut rest, mut left) = (reports.iter(), usize::MAX);
                while (1..left).contains(&rest.len()) {
                    left = rest.len();
                    self.contain(|pull| {
                        pull.bindings.receive(
                            binding,
                            &reading,
                            &mut rest,
                            (pull.world, pull.tree, pull.graph, pull.log),
                        );
                    });
                }
            }
        }
        reports.clear();
        self.inbox.reports = reports;
    }

    /// Lists those that a binding is to hear.
    fn locate_reports(&mut self, run: &Run, reports: &mut Vec<Report>) {
        let tree = &*self.tree;
        for (index, &node) in run.nodes().iter().enumerate() {
            // A node that has failed may lack our last write, so its values are no edits.
            if let Some(at) = tree.locate(node).filter(|_| self.failed.is_empty() || !self.failed.contains(&node)) {
                reports.push(Report { at, index });
            }
        }
        if !run.provenance().is_echo && !reports.iter().all(|report| self.is_current(report.at.instance)) {
            // Nothing takes the edit, so an entity that returns to this node must overwrite it.
            let void: Vec<_> = reports.extract_if(.., |report| !self.is_current(report.at.instance)).collect();
            void.into_iter().for_each(|report| self.bindings.overrule(self.graph, report.at, run.key()));
        }
    }
}
