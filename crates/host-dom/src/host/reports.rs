use mirrorset_reconcile::{NodeId, Sink};

use super::DomHost;
use crate::bridge::Report;
use crate::error::DomError;
use crate::event::DomEvent;
use crate::keys::{Checked, Value};

impl DomHost {
    pub(super) fn take_reports(&mut self, sink: &mut Sink<'_>) {
        while let Some(report) = self.page.next_report() {
            match (report.kind().as_str(), self.batch.id(report.number())) {
                ("focused", node) => sink.pinned(node),
                ("failed", node) => sink.failed(node, DomError::Thrown(report.text()).into()),
                (kind, Some(node)) => self.pass_on(kind, node, &report, sink),
                (_, None) => {}
            }
        }
    }

    fn pass_on(&mut self, kind: &str, node: NodeId, report: &Report, sink: &mut Sink<'_>) {
        match (kind, report.data().as_slice()) {
            ("event", &[name, x, y, button, shift, control, alt, meta]) => {
                let [shift, control, alt, meta] = [shift, control, alt, meta].map(|held| held != 0.0);
                let (key, pointer, button) = (report.text(), [x, y], button as i16);
                if let Some((_, event)) = self.events.iter().find(|&&(known, _)| known == name as u32) {
                    sink.event(node, event, &DomEvent { key, pointer, button, shift, control, alt, meta });
                }
            }
            ("typed", []) => sink.changed(node, &Value, &report.text()),
            ("stored", []) => sink.stored(node, &Value, &report.text()),
            ("checked", &[checked]) => sink.changed(node, &Checked, &(checked != 0.0)),
            ("dragged", &[x, y, z]) => self.report_drag.into_iter().for_each(|report| report(sink, node, [x, y, z])),
            ("lost", []) => {
                self.disown(node);
                sink.lost(node);
            }
            ("moved", []) => {
                self.disown(node);
                sink.reparented(node);
            }
            _ => unreachable!("the host's JavaScript makes no such report"),
        }
    }

    /// The node will no longer leave the page with the parent that the view gave it.
    fn disown(&mut self, node: NodeId) {
        if let Ok(record) = self.batch.record(node) {
            record.parent = None;
        }
    }
}
