//! What the views sent in each recent frame, and what their bindings cost.

use std::cmp::Reverse;
use std::collections::VecDeque;

use mirrorset_ecs::Entity;
use mirrorset_reconcile::{Trace, TracedCall};

use super::names;
use crate::options::Options;
use crate::program::Program;

const KEPT_FRAMES: usize = 120;

/// For each view and frame.
const KEPT_CALLS: usize = 50;

const RANKED_BINDINGS: usize = 10;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FrameBar {
    pub(crate) frame: u64,
    pub(crate) calls: usize,
    /// Of the most calls in any frame.
    pub(crate) share: f32,
    pub(crate) is_selected: bool,
}

#[derive(PartialEq)]
pub(crate) struct FrameBars(pub(crate) Vec<FrameBar>);

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PatchLine {
    pub(crate) position: usize,
    pub(crate) view: String,
    pub(crate) call: &'static str,
    pub(crate) target: String,
    pub(crate) value: String,
    pub(crate) entity: Option<Entity>,
    pub(crate) cause: String,
}

#[derive(Default, PartialEq)]
pub(crate) struct Patch {
    pub(crate) heading: String,
    pub(crate) lines: Vec<PatchLine>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct BindingRow {
    /// Its place among the bindings of all views.
    pub(crate) position: usize,
    pub(crate) name: String,
    pub(crate) rule: String,
    pub(crate) runs: u64,
    /// The runs that sent nothing.
    pub(crate) idle_runs: u64,
}

#[derive(PartialEq)]
pub(crate) struct Rankings {
    pub(crate) busiest: Vec<BindingRow>,
    pub(crate) idlest: Vec<BindingRow>,
}

struct Frame {
    number: u64,
    /// Each after its view's name.
    traces: Vec<(String, Trace)>,
}

impl Frame {
    fn calls(&self) -> usize {
        self.traces.iter().map(|(_, trace)| trace.count).sum()
    }
}

#[derive(Default)]
pub(crate) struct Timeline {
    frames: VecDeque<Frame>,
    /// Without one, it shows the frame that the world is at.
    selected: Option<u64>,
}

impl Timeline {
    pub(crate) fn toggle(&mut self, frame: u64) {
        self.selected = (self.selected != Some(frame)).then_some(frame);
    }

    /// Takes the views' traces, and keeps them if they are of a frame.
    pub(crate) fn collect(&mut self, program: &mut Program<'_, '_>, frame: Option<u64>) {
        let mut traces = Vec::new();
        program.for_each_view(|_, name, view| traces.push((name.to_owned(), view.traced(KEPT_CALLS))));
        let Some(number) = frame else { return };
        self.frames.truncate(self.frames.partition_point(|frame| frame.number < number));
        if self.frames.len() == KEPT_FRAMES {
            self.frames.pop_front();
        }
        self.frames.push_back(Frame { number, traces });
        self.selected = self.selected.filter(|selected| (self.frames[0].number..number).contains(selected));
    }

    pub(crate) fn bars(&self, present: u64) -> FrameBars {
        let most = self.frames.iter().map(Frame::calls).max().unwrap_or(0).max(1);
        let bar = |frame: &Frame| FrameBar {
            frame: frame.number,
            calls: frame.calls(),
            share: frame.calls() as f32 / most as f32,
            is_selected: frame.number == self.selected.unwrap_or(present),
        };
        FrameBars(self.frames.iter().map(bar).collect())
    }

    pub(crate) fn patch(&self, options: &Options, present: u64) -> Patch {
        let number = self.selected.unwrap_or(present);
        let Some(frame) = self.frames.iter().find(|frame| frame.number == number) else {
            return Patch { heading: format!("Frame {number} was not traced"), lines: Vec::new() };
        };
        let calls = frame.traces.iter().flat_map(|(view, trace)| trace.calls.iter().map(move |call| (view, call)));
        let lines =
            Vec::from_iter(calls.enumerate().map(|(position, (view, call))| line(options, position, view, call)));
        let heading = match frame.calls() {
            1 => format!("Frame {number}: 1 operation"),
            all if all == lines.len() => format!("Frame {number}: {all} operations"),
            all => format!("Frame {number}: {} of {all} operations", lines.len()),
        };
        Patch { heading, lines }
    }
}

fn line(options: &Options, position: usize, view: &str, call: &TracedCall) -> PatchLine {
    let changed = &call.cause.changed;
    PatchLine {
        position,
        view: view.to_owned(),
        call: call.name,
        target: call.key.as_ref().map_or_else(|| call.kind.to_string(), |key| format!("{} {key}", call.kind)),
        value: call.value.clone().unwrap_or_default(),
        entity: call.cause.entity,
        cause: if changed.is_empty() { String::new() } else { format!("{} changed", names(options, changed)) },
    }
}

impl Rankings {
    pub(crate) fn of(program: &mut Program<'_, '_>) -> Self {
        let mut all: Vec<BindingRow> = Vec::new();
        program.for_each_view(|_, name, view| {
            for stats in view.bindings() {
                all.push(BindingRow {
                    position: all.len(),
                    name: format!("{} {}", stats.kind, stats.key.as_deref().unwrap_or("(keys from data)")),
                    rule: format!("{name}, rule {}", stats.rule),
                    runs: stats.evaluations,
                    idle_runs: stats.evaluations.saturating_sub(stats.operations),
                });
            }
        });
        let mut top = |count: fn(&BindingRow) -> u64| {
            all.sort_by_key(|row| (Reverse(count(row)), row.position));
            Vec::from_iter(all.iter().take(RANKED_BINDINGS).filter(|row| count(row) > 0).cloned())
        };
        Self { busiest: top(|row| row.runs), idlest: top(|row| row.idle_runs) }
    }
}
