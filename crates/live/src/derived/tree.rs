//! Values that flow up or down a relation. Each entity's is worked out once in an update, after those that it needs.

use std::collections::VecDeque;
use std::marker::PhantomData;

use mirrorset_ecs::{Entity, Relation, World};

use super::map::EntityValues;
use super::node::{Operator, Pass};
use crate::aggregate::{Accumulator, Rollup};
use crate::collections::{PerRow, Row, RowSet};
use crate::input::{Input, InputFn, InputFnWith};

/// These rows and their entities' ancestors, each once, and after its parent. `seen` is empty before and after.
fn parents_first<R: Relation>(world: &World, rows: &RowSet, seen: &mut RowSet) -> Vec<(Row, Option<Entity>)> {
    let (hierarchy, mut order) = (world.hierarchy::<R>(), Vec::with_capacity(rows.len() + 16));
    for row in rows.iter() {
        let (start, mut next) = (order.len(), Some((row, world.entity_at(row.0))));
        while let Some((row, entity)) = next.filter(|&(row, _)| !seen.contains(row)) {
            seen.insert(row);
            order.push((row, entity));
            next = entity.and_then(|entity| hierarchy.parent(entity)).map(|parent| (Row::of(parent), Some(parent)));
        }
        order[start..].reverse();
    }
    seen.clear();
    order
}

/// What one row of the world adds up, and passes on.
struct Subtree<A: Rollup> {
    own: Option<A>,
    /// Its own member, and one for each child.
    members: Accumulator<A>,
    /// What it has given to its parent.
    given: Option<(Entity, A)>,
}

impl<A: Rollup> Default for Subtree<A> {
    fn default() -> Self {
        Self { own: None, members: Accumulator::default(), given: None }
    }
}

pub(super) struct RolledUp<R, I, A: Rollup, F> {
    member_of: F,
    subtrees: PerRow<Subtree<A>>,
    values: EntityValues<A::Output>,
    /// The summary of no members.
    empty: A::Output,
    /// The rows whose summary is to be found again.
    stale: RowSet,
    seen: RowSet,
    types: PhantomData<fn() -> (R, I)>,
}

impl<R, I, A: Rollup, F> RolledUp<R, I, A, F> {
    pub(super) fn new(member_of: F) -> Self {
        let (subtrees, stale, seen) = Default::default();
        let empty = Accumulator::<A>::default().output();
        Self { member_of, subtrees, values: EntityValues::new(), empty, stale, seen, types: PhantomData }
    }

    /// Replaces what a row gives to its parent.
    fn give(&mut self, row: Row, new: Option<(Entity, A)>) {
        if let Some((parent, old)) = self.subtrees.at(row).given.take() {
            self.subtrees.at(Row::of(parent)).members.remove(&old);
            self.stale.insert(Row::of(parent));
        }
        if let Some((parent, new)) = &new {
            self.subtrees.at(Row::of(*parent)).members.add(new);
            self.stale.insert(Row::of(*parent));
        }
        self.subtrees.at(row).given = new;
    }
}

impl<R: Relation, I: Input, A: Rollup, F: InputFn<I, A> + Send + Sync> Operator<Entity, A::Output>
    for RolledUp<R, I, A, F>
{
    fn update(&mut self, pass: Pass<'_>, changed: &mut VecDeque<Entity>) {
        let (world, hierarchy) = (pass.world, pass.world.hierarchy::<R>());
        let parent_of = |entity: Option<Entity>| hierarchy.parent(entity?);
        pass.for_each::<I>(|row, entity, input| {
            let Subtree { own, members, given } = self.subtrees.at(row);
            own.iter().for_each(|old| members.remove(old));
            *own = input.map(|input| self.member_of.call_with_input(input));
            own.iter().for_each(|new| members.add(new));
            self.stale.insert(row);
            // The walk below finds only the ancestors that there are now.
            if given.as_ref().is_some_and(|&(parent, _)| Some(parent) != parent_of(entity)) {
                self.give(row, None);
            }
        });
        for (row, entity) in parents_first::<R>(world, &self.stale, &mut self.seen).into_iter().rev() {
            if self.stale.contains(row) {
                let Subtree { members, given, .. } = self.subtrees.at(row);
                let output = (!members.is_empty()).then(|| members.output());
                let new = parent_of(entity).zip(output.as_ref().and_then(A::from_output));
                if new != *given {
                    self.give(row, new);
                }
                self.values.set(row, entity.zip(output.filter(|output| *output != self.empty)), changed);
            }
        }
        self.stale.clear();
    }

    fn get(&self, &entity: &Entity) -> Option<A::Output> {
        Some(self.values.get(entity).unwrap_or(&self.empty).clone())
    }

    fn len(&self) -> usize {
        self.values.len
    }
}

pub(super) struct Inherited<R, I, V, F> {
    value_of: F,
    values: EntityValues<V>,
    seen: RowSet,
    types: PhantomData<fn() -> (R, I)>,
}

impl<R, I, V: PartialEq, F> Inherited<R, I, V, F> {
    pub(super) fn new(value_of: F) -> Self {
        Self { value_of, values: EntityValues::new(), seen: RowSet::default(), types: PhantomData }
    }
}

impl<R, I, V, F> Operator<Entity, V> for Inherited<R, I, V, F>
where
    R: Relation,
    I: Input,
    V: Clone + PartialEq + Send + Sync,
    F: InputFnWith<Option<V>, I, V> + Send + Sync,
{
    fn update(&mut self, pass: Pass<'_>, changed: &mut VecDeque<Entity>) {
        let (world, hierarchy) = (pass.world, pass.world.hierarchy::<R>());
        let ((due, mut evaluator), mut stack) = (pass.open::<I>(), Vec::new());
        for top in parents_first::<R>(world, due, &mut self.seen) {
            stack.extend(due.contains(top.0).then_some(top));
            while let Some((row, entity)) = stack.pop() {
                due.remove(row);
                let above = entity.and_then(|entity| self.values.get(hierarchy.parent(entity)?)).cloned();
                let value = evaluator.read(row, entity).map(|input| self.value_of.call_with_input(&above, input));
                if self.values.set(row, entity.zip(value), changed) {
                    let children = entity.into_iter().flat_map(|entity| hierarchy.children(entity));
                    stack.extend(children.map(|child| (Row::of(child), Some(child))));
                }
            }
        }
    }

    fn get(&self, &entity: &Entity) -> Option<V> {
        self.values.get(entity).cloned()
    }

    fn len(&self) -> usize {
        self.values.len
    }
}
