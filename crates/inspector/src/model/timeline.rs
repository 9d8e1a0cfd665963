//! What the views sent in each recent frame, and what their bindings cost.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::rc::Rc;

use mirrorset_ecs::Entity;
use mirrorset_reconcile::{Trace, TracedCall};

use super::names;
use crate::command::Arrow;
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

#[derive(PartialEq)]
pub(crate) struct Patch {
    pub(crate) heading: String,
    /// Whether the user has chosen this frame.
    pub(crate) is_held: bool,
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
    frames: VecDeque<Rc<Frame>>,
    /// The frame that the user has chosen, among those that there were then. They stand still while the program runs on.
    held: Option<(u64, VecDeque<Rc<Frame>>)>,
}

impl Timeline {
    /// With none, it shows the frame that the world is at.
    pub(crate) fn select(&mut self, frame: Option<u64>) {
        let frames = self.held.take().map_or_else(|| self.frames.clone(), |(_, frames)| frames);
        self.held = frame.map(|frame| (frame, frames));
    }

    pub(crate) fn press(&mut self, arrow: Arrow, present: u64) {
        let (selected, frames) = self.shown(present);
        let mut numbers = frames.iter().map(|frame| frame.number);
        let next = match arrow {
            Arrow::Left | Arrow::Up => numbers.rfind(|&number| number < selected),
            Arrow::Right | Arrow::Down => numbers.find(|&number| number > selected),
        };
        self.select(next.or(Some(selected)));
    }

    fn shown(&self, present: u64) -> (u64, &VecDeque<Rc<Frame>>) {
        self.held.as_ref().map_or((present, &self.frames), |(selected, frames)| (*selected, frames))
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
        self.frames.push_back(Rc::new(Frame { number, traces }));
    }

    pub(crate) fn bars(&self, present: u64) -> FrameBars {
        let (selected, frames) = self.shown(present);
        let most = frames.iter().map(|frame| frame.calls()).max().unwrap_or(0).max(1);
        let bar = |frame: &Rc<Frame>| FrameBar {
            frame: frame.number,
            calls: frame.calls(),
            share: frame.calls() as f32 / most as f32,
            is_selected: frame.number == selected,
        };
        FrameBars(frames.iter().map(bar).collect())
    }

    pub(crate) fn patch(&self, options: &Options, present: u64) -> Patch {
        let ((number, frames), is_held) = (self.shown(present), self.held.is_some());
        let Some(frame) = frames.iter().find(|frame| frame.number == number) else {
            return Patch { heading: format!("Frame {number} was not traced"), is_held, lines: Vec::new() };
        };
        let calls = frame.traces.iter().flat_map(|(view, trace)| trace.calls.iter().map(move |call| (view, call)));
        let lines =
            Vec::from_iter(calls.enumerate().map(|(position, (view, call))| line(options, position, view, call)));
        let heading = match frame.calls() {
            1 => format!("Frame {number}: 1 operation"),
            all if all == lines.len() => format!("Frame {number}: {all} operations"),
            all => format!("Frame {number}: {} of {all} operations", lines.len()),
        };
        Patch { heading, is_held, lines }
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
