//! Turns the page's reports, which are plain data, into a view's.

use mirrorset_reconcile::{NodeId, Property, Sink};

use super::{Batch, Op};
use crate::error::DomError;
use crate::payload::{Contents, DomEvent, DomFile, WheelUnit};

/// What the page can watch. Kept in step with the constants of `js/apply.js`.
#[derive(Clone, Copy)]
pub(super) enum Watched {
    Value,
    Checked,
    Choices,
    EditableText,
    Modal,
    Translation,
    Scroll,
    Size,
}

/// Passes on a report about one thing that is watched.
pub(super) type Reader = fn(NodeId, &Report, &mut Sink<'_>);

/// By [`Watched`]. The first watch sets each, so a program links only those that it uses.
pub(super) type Readers = [Option<Reader>; Watched::Size as usize + 1];

/// What a node has been asked to report, by number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Subject {
    Listener(u32),
    Watched(u32),
}

/// One thing that the page has to say. What a report lacks reads as zero or empty.
#[derive(Debug)]
pub struct Report {
    pub kind: String,
    pub node: u32,
    pub texts: Vec<String>,
    /// For an event, the first is its listener's number; for a change, what is watched.
    pub numbers: Vec<f64>,
    /// The files that were read, one after another.
    pub bytes: Vec<u8>,
}

impl Report {
    /// `None` for a report that any node may make, such as of its loss.
    pub fn subject(&self) -> Option<Subject> {
        match self.kind.as_str() {
            "event" => Some(Subject::Listener(self.number(0) as u32)),
            "changed" | "stored" => Some(Subject::Watched(self.number(0) as u32)),
            _ => None,
        }
    }

    pub fn text(&self, index: usize) -> String {
        self.texts.get(index).cloned().unwrap_or_default()
    }

    fn number(&self, index: usize) -> f64 {
        self.numbers.get(index).copied().unwrap_or_default()
    }

    /// The vector in a report of a change.
    pub(super) fn lanes<const N: usize>(&self) -> [f32; N] {
        std::array::from_fn(|lane| self.number(1 + lane) as f32)
    }

    /// Tells the view of a change by the user, or of what a write stored.
    pub(super) fn tell<P: Property>(&self, sink: &mut Sink<'_>, node: NodeId, key: &P, value: &P::Value) {
        if self.kind == "stored" { sink.stored(node, key, value) } else { sink.changed(node, key, value) }
    }

    /// Kept in step with `js/payloads.js`.
    pub(super) fn event(&self) -> DomEvent {
        let is_set = |index| self.number(index) != 0.0;
        DomEvent {
            key: self.text(0),
            code: self.text(1),
            pointer_type: self.text(2),
            text: self.text(3),
            pointer: self.lanes(),
            button: self.number(3) as i16,
            clicks: self.number(4) as u32,
            pointer_id: self.number(5) as i32,
            wheel: [self.number(6) as f32, self.number(7) as f32],
            wheel_unit: match self.number(8) as u32 {
                1 => WheelUnit::Lines,
                2 => WheelUnit::Pages,
                _ => WheelUnit::Pixels,
            },
            repeat: is_set(9),
            shift: is_set(10),
            control: is_set(11),
            alt: is_set(12),
            meta: is_set(13),
            files: self.files(4, 14),
        }
    }

    /// From these positions on, each file has two texts and two numbers.
    fn files(&self, texts: usize, numbers: usize) -> Vec<DomFile> {
        let mut unread = self.bytes.as_slice();
        let file = |at| {
            let size = self.number(numbers + at) as u64;
            let contents = match self.number(numbers + at + 1) as u32 {
                0 => unread.split_off(..size as usize).map_or(Contents::Unreadable, |it| Contents::Read(it.into())),
                1 => Contents::OverLimit,
                _ => Contents::Unreadable,
            };
            DomFile { name: self.text(texts + at), media_type: self.text(texts + at + 1), size, contents }
        };
        (0..self.texts.len().saturating_sub(texts) / 2).map(|index| 2 * index).map(file).collect()
    }
}

impl Batch {
    pub(super) fn watch(&mut self, node: NodeId, watched: Watched, reader: Reader) -> Subject {
        self.readers[watched as usize] = Some(reader);
        self.last.push(Op::Watch, node.index(), watched as u32, "");
        Subject::Watched(watched as u32)
    }

    /// Passes a report on, unless it is about something that the host does not have.
    pub fn receive(&mut self, report: &Report, sink: &mut Sink<'_>) {
        let subject = report.number(0) as usize;
        match (report.kind.as_str(), self.id(report.node)) {
            ("focused", node) => sink.pinned(node),
            ("failed", node) => sink.failed(node, DomError::Thrown(report.text(0)).into()),
            ("event", Some(node)) => {
                if let Some(listener) = self.listeners.get(subject) {
                    (listener.deliver)(listener.event, node, report, sink);
                }
            }
            ("changed" | "stored", Some(node)) => {
                if let Some(Some(read)) = self.readers.get(subject) {
                    read(node, report, sink);
                }
            }
            ("displaced", Some(node)) => self.displaced.push(node),
            ("lost", Some(node)) => {
                self.disown(node);
                sink.lost(node);
            }
            ("moved", Some(node)) => {
                self.disown(node);
                sink.reparented(node);
            }
            _ => {}
        }
    }

    /// The node will no longer leave the page with the parent that the view gave it.
    fn disown(&mut self, node: NodeId) {
        if let Ok(record) = self.record(node) {
            record.parent = None;
        }
    }
}
