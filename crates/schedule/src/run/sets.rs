//! Which systems are in which set, and what they take from it.

use std::iter::successors;

use super::Entry;
use crate::error::ScheduleError;
use crate::stage::Stage;
use crate::system::{Body, find_by_name};

/// The position of each entry's set. There is no cycle.
pub(super) struct Sets(Vec<Option<usize>>);

impl Sets {
    /// Finds the sets, and gives each entry its stage and its set's turn.
    pub(super) fn resolve(entries: &mut [Entry]) -> Result<Self, ScheduleError> {
        let sets = Self(entries.iter().map(|entry| find_set(entries, entry)).collect::<Result<_, _>>()?);
        sets.check_nesting(entries)?;
        for index in 0..entries.len() {
            entries[index].stage = sets.stage_of(entries, index)?;
            entries[index].gate.set_turn = match sets.0[index].map(|set| &entries[set].body) {
                Some(Body::Set(turn)) => Some(turn.clone()),
                _ => None,
            };
        }
        Ok(sets)
    }

    pub(super) fn set_of(&self, index: usize) -> Option<usize> {
        self.0[index]
    }

    /// An entry and, if it is a set, all that is in it at any depth.
    pub(super) fn with_members(&self, index: usize) -> impl Iterator<Item = usize> {
        (0..self.0.len()).filter(move |&member| self.outward(member).any(|around| around == index))
    }

    pub(super) fn priority_of(&self, entries: &[Entry], index: usize) -> i32 {
        self.outward(index).find_map(|around| entries[around].placement.priority).unwrap_or(0)
    }

    /// An entry, its set, that one's set, and so on.
    fn outward(&self, index: usize) -> impl Iterator<Item = usize> {
        successors(Some(index), |&inner| self.0[inner])
    }

    fn stage_of(&self, entries: &[Entry], index: usize) -> Result<Stage, ScheduleError> {
        let (entry, outermost) = (&entries[index], &entries[self.outward(index).last().unwrap_or(index)]);
        let set_stage = outermost.placement.stage.unwrap_or(Stage::UPDATE);
        match entry.placement.stage {
            Some(stage) if stage != set_stage => Err(ScheduleError::OutsideSet {
                system: entry.name().into(),
                stage,
                set: outermost.name().into(),
                set_stage,
            }),
            _ => Ok(set_stage),
        }
    }

    fn check_nesting(&self, entries: &[Entry]) -> Result<(), ScheduleError> {
        // A walk that is longer than the list has entered a cycle.
        let Some(start) = (0..entries.len()).find_map(|index| self.outward(index).nth(entries.len())) else {
            return Ok(());
        };
        let around = self.outward(start).skip(1).take_while(|&set| set != start).chain([start]);
        let mut cycle: Vec<_> = around.map(|set| entries[set].name().to_owned()).collect();
        cycle.reverse();
        Err(ScheduleError::Cycle(cycle))
    }
}

fn find_set(entries: &[Entry], member: &Entry) -> Result<Option<usize>, ScheduleError> {
    let Some(name) = &member.placement.set else { return Ok(None) };
    match find_by_name(entries.iter().map(Entry::name), name)? {
        Some(set) if matches!(entries[set].body, Body::Set(_)) => Ok(Some(set)),
        _ => Err(ScheduleError::NoSuchSet { system: member.name().into(), set: name.clone() }),
    }
}
