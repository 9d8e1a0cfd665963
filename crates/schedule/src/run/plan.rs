use std::ops::Range;

use mirrorset_ecs::World;

use super::graph::Graph;
use super::{Entry, Executor, order};
use crate::error::ScheduleError;
use crate::footprint::Footprint;
use crate::stage::Stage;
use crate::time::Time;

/// A frame's work. It holds positions among the entries, so any change to those ends it.
#[derive(Debug)]
pub(crate) struct Plan {
    pub(crate) stages: Vec<StagePlan>,
}

#[derive(Debug)]
pub(crate) struct StagePlan {
    pub(crate) stage: Stage,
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
    pub(crate) fn new(entries: &mut Vec<Entry>) -> Result<Self, ScheduleError> {
        let leaders = order::sort(entries)?;
        let mut stages = Vec::new();
        let mut start = 0;
        while let Some(first) = entries.get(start) {
            let stage = first.placement.stage;
            let end = entries.partition_point(|entry| entry.placement.stage <= stage);
            let mut steps = Vec::new();
            while start < end {
                let step = Step::starting_at(start, &entries[..end], &leaders);
                start = step.end();
                steps.push(step);
            }
            stages.push(StagePlan { stage, steps });
        }
        Ok(Self { stages })
    }
}

impl Step {
    /// Takes systems until one is exclusive, or must see the commands of one that was taken.
    fn starting_at(start: usize, entries: &[Entry], leaders: &[Vec<usize>]) -> Self {
        let mut batch: Vec<Footprint> = Vec::new();
        for (entry, leaders) in entries[start..].iter().zip(&leaders[start..]) {
            let awaits_commands = leaders.iter().any(|&leader| leader >= start && batch[leader - start].has_commands);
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

impl StagePlan {
    pub(crate) fn run(&self, entries: &mut [Entry], executor: &Executor, world: &mut World, time: Time) {
        let span = tracing::info_span!("stage", name = self.stage.name());
        let _entered = span.enter();
        for step in &self.steps {
            match step {
                Step::Exclusive(position) => entries[*position].run_exclusive(world, time),
                Step::Batch(positions, graph) => {
                    let batch = &mut entries[positions.clone()];
                    let shared = world.share();
                    executor.run(graph, batch.iter_mut().map(|entry| entry.task(&shared, time, &span)));
                    batch.iter_mut().for_each(|entry| entry.apply_commands(world, time));
                }
            }
        }
    }
}
