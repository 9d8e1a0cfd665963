use std::any::Any;
use std::ops::Range;

use mirrorset_ecs::World;

use super::entry::Pass;
use super::graph::Graph;
use super::{Entry, Executor, StateMachine, Wrapper, order};
use crate::error::ScheduleError;
use crate::footprint::Footprint;
use crate::stage::Stage;
use crate::system::{Occasion, Storage};
use crate::time::Time;

/// A frame's work. It holds positions among the entries, so any change to those ends it.
#[derive(Debug)]
pub(crate) struct Plan {
    stages: Vec<StagePlan>,
}

#[derive(Debug)]
struct StagePlan {
    stage: Stage,
    steps: Vec<Step>,
}

#[derive(Debug)]
enum Step {
    Exclusive(usize),
    /// Systems that share the world, and whose commands are applied once all are done. Each waits
    /// for every earlier one that it conflicts with, so it sees just what it would in series.
    Batch(Range<usize>, Graph),
}

impl Plan {
    /// Sorts the entries, and plans their run. Costs the square of the systems in a batch.
    pub(crate) fn new(entries: &mut Vec<Entry>, eager_commands: bool) -> Result<Self, ScheduleError> {
        let leaders = order::sort(entries)?;
        let mut stages = Vec::new();
        let mut start = 0;
        while let Some(first) = entries.get(start) {
            let stage = first.stage;
            let end = entries.partition_point(|entry| entry.stage <= stage);
            let mut steps = Vec::new();
            while start < end {
                let step = Step::starting_at(start, &entries[..end], &leaders, eager_commands);
                start = step.end();
                steps.push(step);
            }
            stages.push(StagePlan { stage, steps });
        }
        Ok(Self { stages })
    }

    /// The stages that have systems, in the order of a frame.
    pub(crate) fn frame_stages(&self) -> impl Iterator<Item = Stage> {
        self.stages.iter().map(|plan| plan.stage).filter(|stage| stage.is_in_frame())
    }
}

impl Step {
    /// Takes systems until one is exclusive, or must see the commands of one that was taken.
    fn starting_at(start: usize, entries: &[Entry], leaders: &[Vec<usize>], eager_commands: bool) -> Self {
        let mut batch: Vec<Footprint> = Vec::new();
        for (entry, leaders) in entries[start..].iter().zip(&leaders[start..]) {
            let awaits_commands = eager_commands && batch.last().is_some_and(|last| last.has_commands)
                || leaders.iter().any(|&leader| leader >= start && batch[leader - start].has_commands);
            match entry.footprint() {
                Some(footprint) if !awaits_commands => batch.push(footprint),
                _ => break,
            }
        }
        if batch.is_empty() {
            return Self::Exclusive(start);
        }
        let must_wait = |earlier: usize, later: usize| {
            leaders[start + later].contains(&(start + earlier)) || batch[earlier].conflicts_with(&batch[later])
        };
        Self::Batch(start..start + batch.len(), Graph::new(batch.len(), must_wait))
    }

    fn end(&self) -> usize {
        match self {
            Self::Exclusive(position) => position + 1,
            Self::Batch(positions, _) => positions.end,
        }
    }
}

/// The parts of a schedule that its plan is run on.
pub(crate) struct Runner<'a> {
    pub(crate) plan: &'a Plan,
    pub(crate) entries: &'a mut [Entry],
    pub(crate) executor: &'a Executor,
    pub(crate) wrappers: &'a [Wrapper],
    pub(crate) storage: &'a mut Storage,
}

impl Runner<'_> {
    /// Readies every system, and makes the changes of state that were queued between frames.
    pub(crate) fn start_frame(&mut self, states: &mut [StateMachine], world: &mut World, time: Time) {
        self.entries.iter_mut().for_each(|entry| entry.init(world, time));
        self.change_states(states, world, time);
    }

    /// Runs a stage once, and makes the changes of state that it queued.
    pub(crate) fn run_stage(&mut self, stage: Stage, states: &mut [StateMachine], world: &mut World, time: Time) {
        self.run_systems(stage, world, Occasion { time, state: None });
        self.change_states(states, world, time);
    }

    fn change_states(&mut self, states: &mut [StateMachine], world: &mut World, time: Time) {
        let mut run = |world: &mut World, stage, state: &(dyn Any + Sync)| {
            self.run_systems(stage, world, Occasion { time, state: Some(state) });
        };
        StateMachine::settle(states, world, time.frame(), &mut run);
    }

    fn run_systems(&mut self, stage: Stage, world: &mut World, occasion: Occasion<'_>) {
        let Ok(position) = self.plan.stages.binary_search_by_key(&stage, |plan| plan.stage) else { return };
        let span = tracing::info_span!("stage", name = stage.name());
        let _entered = span.enter();
        let pass = Pass { occasion, wrappers: self.wrappers, span: &span };
        for step in &self.plan.stages[position].steps {
            match step {
                Step::Exclusive(position) => self.entries[*position].run_exclusive(world, self.storage, pass),
                Step::Batch(positions, graph) => {
                    let batch = &mut self.entries[positions.clone()];
                    let shared = world.share();
                    self.executor.run(graph, batch.iter_mut().map(|entry| entry.task(&shared, pass)));
                    batch.iter_mut().for_each(|entry| entry.sync(world, occasion.time));
                    batch.iter_mut().for_each(|entry| entry.apply_commands(world, occasion.time));
                }
            }
        }
    }
}
