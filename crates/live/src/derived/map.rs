//! A function of one entity's inputs, or of the world's.

use std::collections::VecDeque;
use std::marker::PhantomData;

use mirrorset_ecs::Entity;

use super::node::{Operator, Pass};
use crate::collections::{PerRow, Row};
use crate::input::{Input, InputFn};

/// A value for each of some entities.
pub(super) struct EntityValues<V> {
    rows: PerRow<Option<(Entity, V)>>,
    pub(super) len: usize,
}

impl<V: PartialEq> EntityValues<V> {
    pub(super) fn new() -> Self {
        Self { rows: PerRow::default(), len: 0 }
    }

    #[inline]
    pub(super) fn get(&self, entity: Entity) -> Option<&V> {
        self.rows.get(Row::of(entity))?.as_ref().filter(|(owner, _)| *owner == entity).map(|(_, value)| value)
    }

    /// Says whether the row has changed, and then logs the entity that it had and the one that it has.
    #[inline]
    pub(super) fn set(&mut self, row: Row, new: Option<(Entity, V)>, changed: &mut VecDeque<Entity>) -> bool {
        if self.rows.get(row).and_then(Option::as_ref) == new.as_ref() {
            return false;
        }
        let owner = new.as_ref().map(|&(owner, _)| owner);
        let former = std::mem::replace(self.rows.at(row), new).map(|(former, _)| former);
        self.len = self.len + usize::from(owner.is_some()) - usize::from(former.is_some());
        for entity in [former.filter(|_| former != owner), owner].into_iter().flatten() {
            changed.push_back(entity);
        }
        true
    }
}

pub(super) struct PerEntity<I, V, F> {
    value_of: F,
    values: EntityValues<V>,
    input: PhantomData<fn() -> I>,
}

impl<I, V: PartialEq, F> PerEntity<I, V, F> {
    pub(super) fn new(value_of: F) -> Self {
        Self { value_of, values: EntityValues::new(), input: PhantomData }
    }
}

impl<I: Input, V: Clone + PartialEq + Send + Sync, F: InputFn<I, V> + Send + Sync> Operator<Entity, V>
    for PerEntity<I, V, F>
{
    fn update(&mut self, pass: Pass<'_>, changed: &mut VecDeque<Entity>) {
        pass.for_each::<I>(|row, entity, input| {
            self.values.set(row, entity.zip(input.map(|input| self.value_of.call_with_input(input))), changed);
        });
    }

    fn get(&self, &entity: &Entity) -> Option<V> {
        self.values.get(entity).cloned()
    }

    fn len(&self) -> usize {
        self.values.len
    }
}

pub(super) struct Global<I, V, F> {
    value_of: F,
    value: Option<V>,
    input: PhantomData<fn() -> I>,
}

impl<I, V, F> Global<I, V, F> {
    pub(super) fn new(value_of: F) -> Self {
        Self { value_of, value: None, input: PhantomData }
    }
}

impl<I: Input, V: Clone + PartialEq + Send + Sync, F: InputFn<I, V> + Send + Sync> Operator<(), V> for Global<I, V, F> {
    fn update(&mut self, pass: Pass<'_>, changed: &mut VecDeque<()>) {
        pass.for_each::<I>(|_, _, input| {
            let value = input.map(|input| self.value_of.call_with_input(input));
            if value != self.value {
                self.value = value;
                changed.push_back(());
            }
        });
    }

    fn get(&self, (): &()) -> Option<V> {
        self.value.clone()
    }

    fn len(&self) -> usize {
        1
    }
}
