//! The one order in which a schedule's systems appear to run.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Entry;
use super::sets::Sets;
use crate::error::ScheduleError;
use crate::system::find_by_name;

/// Sorts by stage, then `before` and `after`, then priority, then age. Returns the new positions of
/// the systems that each was told to follow. An error leaves the entries as they were.
pub(super) fn sort(entries: &mut Vec<Entry>) -> Result<Vec<Vec<usize>>, ScheduleError> {
    let sets = Sets::resolve(entries)?;
    let order = topological(entries, &sets, &leaders_of(entries, &sets)?)?;
    let mut unsorted: Vec<_> = entries.drain(..).map(Some).collect();
    entries.extend(order.into_iter().filter_map(|index| unsorted[index].take()));
    let sets = Sets::resolve(entries)?;
    leaders_of(entries, &sets)
}

/// For each system, its set, and those that a `before` or `after` puts ahead of it.
///
/// A set leads its members, so what leads the set leads them too. What follows it must follow each of them.
fn leaders_of(entries: &[Entry], sets: &Sets) -> Result<Vec<Vec<usize>>, ScheduleError> {
    let mut leaders = vec![Vec::new(); entries.len()];
    for (index, entry) in entries.iter().enumerate() {
        let find = |name: &String| {
            let missing = || ScheduleError::MissingDependency { system: entry.name().into(), missing: name.clone() };
            find_by_name(entries.iter().map(Entry::name), name)?.ok_or_else(missing)
        };
        for name in &entry.placement.before {
            leaders[find(name)?].extend(sets.with_members(index));
        }
        for name in &entry.placement.after {
            leaders[index].extend(sets.with_members(find(name)?));
        }
        leaders[index].extend(sets.set_of(index));
    }
    for (second, leaders) in entries.iter().zip(&leaders) {
        leaders.iter().try_for_each(|&first| check_stages(&entries[first], second))?;
    }
    Ok(leaders)
}

fn check_stages(first: &Entry, second: &Entry) -> Result<(), ScheduleError> {
    let (first_stage, second_stage) = (first.stage, second.stage);
    if first_stage <= second_stage {
        return Ok(());
    }
    Err(ScheduleError::AgainstStages {
        first: first.name().into(),
        first_stage,
        second: second.name().into(),
        second_stage,
    })
}

fn topological(entries: &[Entry], sets: &Sets, leaders: &[Vec<usize>]) -> Result<Vec<usize>, ScheduleError> {
    let mut followers = vec![Vec::new(); entries.len()];
    for (follower, leaders) in leaders.iter().enumerate() {
        leaders.iter().for_each(|&leader| followers[leader].push(follower));
    }
    let urgency = |index: usize| {
        let Entry { stage, number, .. } = &entries[index];
        (Reverse(*stage), sets.priority_of(entries, index), Reverse(*number), index)
    };
    let mut waits: Vec<_> = leaders.iter().map(Vec::len).collect();
    let mut free: BinaryHeap<_> = (0..entries.len()).filter(|&index| waits[index] == 0).map(urgency).collect();
    let mut order = Vec::with_capacity(entries.len());
    while let Some((.., next)) = free.pop() {
        order.push(next);
        for &follower in &followers[next] {
            waits[follower] -= 1;
            free.extend((waits[follower] == 0).then(|| urgency(follower)));
        }
    }
    match waits.iter().position(|&waits| waits > 0) {
        None => Ok(order),
        Some(stuck) => {
            let cycle = cycle_above(stuck, leaders, &waits);
            Err(ScheduleError::Cycle(cycle.into_iter().map(|index| entries[index].name().to_owned()).collect()))
        }
    }
}

/// A stuck system has a stuck leader, so a walk through those must come round.
fn cycle_above(stuck: usize, leaders: &[Vec<usize>], waits: &[usize]) -> Vec<usize> {
    let mut walk = Vec::new();
    let mut next = stuck;
    while !walk.contains(&next) {
        walk.push(next);
        next = *leaders[next].iter().find(|&&leader| waits[leader] > 0).expect("it waits for a stuck system");
    }
    std::iter::once(next).chain(walk.into_iter().rev().take_while(|&index| index != next)).collect()
}
