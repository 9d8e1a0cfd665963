//! The ways to work out a derived value.

use std::fmt;
use std::hash::Hash;
use std::marker::PhantomData;

use mirrorset_ecs::{Entity, Parent, Relation, Source};

use super::groups::{Groups, Total};
use super::index::Index;
use super::map::{Global, PerEntity};
use super::node::Operator;
use super::tree::{Inherited, RolledUp};
use crate::aggregate::{Aggregate, Rollup};
use crate::entity_set::EntitySet;
use crate::graph::{Dependencies, Notice, Reach};
use crate::input::{Input, InputFn, InputFnWith, dependencies_of};

/// How a [derived value](super::Derive) is worked out: a `V` for each `K`.
///
/// Each takes a closure whose parameters are its [inputs](InputFn). It runs for the entities that have them all, and
/// again only when one changes. [`Along`] has the formulas that follow a relation.
#[must_use = "a formula does nothing until `Derive::formula` returns it"]
pub struct Formula<K, V> {
    pub(super) dependencies: Dependencies,
    /// Otherwise it reads its input once, for no entity.
    pub(super) has_entity: bool,
    pub(super) operator: Box<dyn Operator<K, V>>,
}

impl<K, V> Formula<K, V> {
    pub(super) fn for_entities<I: Input>(operator: impl Operator<K, V> + 'static) -> Self {
        let mut dependencies = dependencies_of::<I>();
        if I::required().is_none() {
            dependencies.add(Source::entities(), Reach::Own, Notice::Presence);
        }
        Self { dependencies, has_entity: true, operator: Box::new(operator) }
    }

    pub(super) fn for_world<I: Input>(operator: impl Operator<K, V> + 'static) -> Self {
        Self { dependencies: dependencies_of::<I>(), has_entity: false, operator: Box::new(operator) }
    }

    fn following<R: Relation>(mut self) -> Self {
        self.dependencies.add(Source::relation::<R>(), Reach::Own, Notice::Writes);
        self
    }
}

impl<V: Clone + PartialEq + Send + Sync + 'static> Formula<Entity, V> {
    /// A value for each entity that has the inputs.
    pub fn each<I: Input>(value_of: impl InputFn<I, V> + Send + Sync) -> Self {
        Self::for_entities::<I>(PerEntity::new(value_of))
    }
}

impl<V: Clone + PartialEq + Send + Sync + 'static> Formula<(), V> {
    /// One value, from resources and other values of the whole world.
    pub fn global<I: Input>(value_of: impl InputFn<I, V> + Send + Sync) -> Self {
        Self::for_world::<I>(Global::new(value_of))
    }

    /// One summary of all the entities that have the inputs.
    pub fn total<I: Input, A: Aggregate<Output = V>>(member_of: impl InputFn<I, A> + Send + Sync) -> Self {
        Self::for_entities::<I>(Total::<I, A, _>::new(move |input| member_of.call_with_input(input)))
    }
}

impl<K: Clone + Eq + Hash + Send + Sync + 'static, V: Clone + PartialEq + Send + Sync + 'static> Formula<K, V> {
    /// A summary for each key, of the entities that give that key. A key that none gives has the summary of nothing.
    pub fn grouped<I: Input, A: Aggregate<Output = V>>(member_of: impl InputFn<I, (K, A)> + Send + Sync) -> Self {
        Self::for_entities::<I>(Groups::<I, K, A, _>::new(move |input| member_of.call_with_input(input)))
    }
}

impl<K: Clone + Eq + Hash + Send + Sync + 'static> Formula<K, EntitySet> {
    /// The entities that give each key. An entity may give any number, as an array, a `Vec` or an `Option`.
    pub fn index<I: Input, Keys: IntoIterator<Item = K>>(keys_of: impl InputFn<I, Keys> + Send + Sync) -> Self {
        Self::for_entities::<I>(Index::<I, K, _>::new(move |input| Vec::from_iter(keys_of.call_with_input(input))))
    }
}

impl<K, V> fmt::Debug for Formula<K, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Formula").field("reads", &self.dependencies.sources).finish_non_exhaustive()
    }
}

/// The [`Formula`]s that follow the relation `R`.
#[derive(Debug)]
pub struct Along<R>(PhantomData<fn() -> R>);

impl<R: Relation> Along<R> {
    /// For each entity, a summary of its children.
    pub fn children<I: Input, A: Aggregate>(member_of: impl InputFn<I, A> + Send + Sync) -> Formula<Entity, A::Output> {
        Formula::for_entities::<(I, Parent<R>)>(Groups::<(I, Parent<R>), Entity, A, _>::new(move |(input, parent)| {
            (parent, member_of.call_with_input(input))
        }))
    }

    /// For each entity, a summary of itself and all below it. A change costs the depth.
    pub fn rollup<I: Input, A: Rollup>(member_of: impl InputFn<I, A> + Send + Sync) -> Formula<Entity, A::Output> {
        Formula::for_entities::<I>(RolledUp::<R, I, A, _>::new(member_of)).following::<R>()
    }

    /// For each entity, a value from its parent's and its own inputs. The closure's first parameter is `&None` for a root,
    /// or if the parent has no value. A change costs the depth, and the descendants whose values change.
    pub fn inherit<I: Input, V: Clone + PartialEq + Send + Sync + 'static>(
        value_of: impl InputFnWith<Option<V>, I, V> + Send + Sync,
    ) -> Formula<Entity, V> {
        Formula::for_entities::<I>(Inherited::<R, I, V, _>::new(value_of)).following::<R>()
    }
}
