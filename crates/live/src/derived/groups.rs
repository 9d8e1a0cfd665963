//! Summaries of all the entities that have an input, or of each group of them.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;
use std::marker::PhantomData;

use super::node::{Operator, Pass};
use crate::aggregate::{Accumulator, Aggregate};
use crate::collections::{PerRow, Row};
use crate::input::Input;

/// Stores what a row gives now, and returns what it gave if that was something else.
#[inline]
pub(super) fn exchange<T: PartialEq>(given: &mut PerRow<Option<T>>, row: Row, new: Option<T>) -> Option<Option<T>> {
    (given.get(row).and_then(Option::as_ref) != new.as_ref()).then(|| std::mem::replace(given.at(row), new))
}

pub(super) struct Total<I, A: Aggregate, F> {
    member_of: F,
    members: PerRow<Option<A>>,
    state: A::State,
    output: A::Output,
    input: PhantomData<fn() -> I>,
}

impl<I: Input, A: Aggregate, F: Fn(I::Value<'_>) -> A> Total<I, A, F> {
    pub(super) fn new(member_of: F) -> Self {
        let state = A::State::default();
        Self { member_of, members: PerRow::default(), output: A::output(&state), state, input: PhantomData }
    }
}

impl<I: Input, A: Aggregate, F: Fn(I::Value<'_>) -> A + Send + Sync> Operator<(), A::Output> for Total<I, A, F> {
    fn update(&mut self, pass: Pass<'_>, changed: &mut VecDeque<()>) {
        pass.for_each::<I>(|row, _, input| {
            if let Some(old) = exchange(&mut self.members, row, input.map(&self.member_of)) {
                old.remove_from(&mut self.state);
                self.members.at(row).add_to(&mut self.state);
            }
        });
        let output = A::output(&self.state);
        if output != self.output {
            self.output = output;
            changed.push_back(());
        }
    }

    fn get(&self, (): &()) -> Option<A::Output> {
        Some(self.output.clone())
    }

    fn len(&self) -> usize {
        1
    }
}

struct Group<A: Aggregate> {
    members: Accumulator<A>,
    output: A::Output,
    is_touched: bool,
}

pub(super) struct Groups<I, K, A: Aggregate, F> {
    member_of: F,
    members: PerRow<Option<(K, A)>>,
    /// The keys are the user's data, so they get the standard hash.
    groups: HashMap<K, Group<A>>,
    /// The summary of no members.
    empty: A::Output,
    input: PhantomData<fn() -> I>,
}

impl<I: Input, K, A: Aggregate, F: Fn(I::Value<'_>) -> (K, A)> Groups<I, K, A, F> {
    pub(super) fn new(member_of: F) -> Self {
        let empty = Accumulator::<A>::default().output();
        Self { member_of, members: PerRow::default(), groups: HashMap::new(), empty, input: PhantomData }
    }
}

impl<I, K, A, F> Operator<K, A::Output> for Groups<I, K, A, F>
where
    I: Input,
    K: Clone + Eq + Hash + Send + Sync,
    A: Aggregate,
    F: Fn(I::Value<'_>) -> (K, A) + Send + Sync,
{
    fn update(&mut self, pass: Pass<'_>, changed: &mut VecDeque<K>) {
        let mut touched = Vec::new();
        let mut edit = |(key, member): &(K, A), edit: fn(&mut Accumulator<A>, &A)| {
            let new = || Group { members: Accumulator::default(), output: self.empty.clone(), is_touched: false };
            let group = self.groups.entry(key.clone()).or_insert_with(new);
            edit(&mut group.members, member);
            if !std::mem::replace(&mut group.is_touched, true) {
                touched.push(key.clone());
            }
        };
        pass.for_each::<I>(|row, _, input| {
            if let Some(old) = exchange(&mut self.members, row, input.map(&self.member_of)) {
                old.iter().for_each(|old| edit(old, Accumulator::remove));
                self.members.at(row).iter().for_each(|new| edit(new, Accumulator::add));
            }
        });
        for key in touched {
            let group = self.groups.get_mut(&key).expect("a group stays until now");
            let before = std::mem::replace(&mut group.output, group.members.output());
            let has_changed = before != group.output;
            group.is_touched = false;
            if group.members.is_empty() {
                self.groups.remove(&key);
            }
            changed.extend(has_changed.then_some(key));
        }
        self.groups.shrink_to(4 * self.groups.len());
    }

    fn get(&self, key: &K) -> Option<A::Output> {
        Some(self.groups.get(key).map_or(&self.empty, |group| &group.output).clone())
    }

    fn len(&self) -> usize {
        self.groups.len()
    }
}
