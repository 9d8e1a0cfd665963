//! Derived values as inputs.

use std::any::type_name;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use mirrorset_ecs::{Entity, World};

use super::Derive;
use super::node::{Node, TableGuard, as_entity, hash_of};
use crate::graph::{Dependencies, Filter, Need, Reach, Scope, Target};
use crate::input::{In, Input, Read};

/// The [`Input`] for a [derived value](Derive) of the entity, or of the whole world.
pub struct Derived<D: Derive>(pub D::Value);

/// The [`Input`] for a [derived value](Derive) under the key that the input `I` gives: a component or resource that is
/// the key, an entity, or another derived value. It runs again only when the value under that key changes.
///
/// ```
/// use mirrorset_live::{Derive, Formula, List, Lookup, Sum};
///
/// #[derive(Clone, PartialEq, Eq, Hash)]
/// struct Team(String);
/// struct Score(u32);
///
/// struct TeamScore;
///
/// impl Derive for TeamScore {
///     type Key = Team;
///     type Value = u32;
///
///     fn formula() -> Formula<Team, u32> {
///         Formula::grouped(|team: &Team, score: &Score| (team.clone(), Sum(score.0)))
///     }
/// }
///
/// let players_of_strong_teams = List::of::<&Team>().filter(|total: Lookup<TeamScore, &Team>| *total > 100);
/// ```
pub struct Lookup<D: Derive, I>(D::Value, PhantomData<fn() -> I>);

/// A key that follows from the entity that is read.
#[diagnostic::on_unimplemented(
    message = "a derived value whose key is `{Self}` cannot be read as `Derived`",
    note = "read it as `Lookup<D, I>`, where the input `I` gives the key"
)]
pub trait OwnKey: Sized {
    const IS_ENTITY: bool;

    fn of(entity: Entity) -> Option<Self>;
}

impl OwnKey for Entity {
    const IS_ENTITY: bool = true;

    fn of(entity: Entity) -> Option<Self> {
        (entity != Self::DANGLING).then_some(entity)
    }
}

impl OwnKey for () {
    const IS_ENTITY: bool = false;

    fn of(_: Entity) -> Option<()> {
        Some(())
    }
}

/// An input's value that can serve as a key.
#[doc(hidden)]
#[diagnostic::on_unimplemented(message = "`{Self}` does not give the key `{K}` that this derived value has")]
pub trait AsKey<K> {
    fn as_key(&self) -> &K;
}

impl<K> AsKey<K> for &K {
    fn as_key(&self) -> &K {
        self
    }
}

impl AsKey<Self> for Entity {
    fn as_key(&self) -> &Self {
        self
    }
}

impl<D: Derive> AsKey<D::Value> for Derived<D> {
    fn as_key(&self) -> &D::Value {
        &self.0
    }
}

impl<'w, K, I: Input<Value<'w>: AsKey<K>>> AsKey<K> for In<'w, I> {
    fn as_key(&self) -> &K {
        self.0.as_key()
    }
}

impl<D: Derive<Key: OwnKey>> Read for Derived<D> {
    type Value<'w> = Self;
    type Columns<'w> = TableGuard<D>;

    fn depend(dependencies: &mut Dependencies, linked: bool) {
        dependencies.derived.push((Node::<D>::declaration(), Reach::of(linked)));
        if D::Key::IS_ENTITY && !linked {
            dependencies.needs.push(Need::Entity(type_name::<Self>()));
        }
    }

    fn columns(world: &World) -> Self::Columns<'_> {
        Node::table_in(world)
    }

    #[inline]
    fn read<'w>(table: &Self::Columns<'w>, _: &mut Scope<'w>, entity: Entity) -> Option<Self> {
        table.get(&D::Key::of(entity)?).map(Self)
    }
}

impl<D: Derive, I: Read> Read for Lookup<D, I>
where
    for<'w> I::Value<'w>: AsKey<D::Key>,
{
    type Value<'w> = Self;
    type Columns<'w> = (TableGuard<D>, I::Columns<'w>);
    const NEEDS_A_ROW: bool = I::NEEDS_A_ROW;

    fn depend(dependencies: &mut Dependencies, linked: bool) {
        I::depend(dependencies, linked);
        dependencies.derived.push((Node::<D>::declaration(), Reach::Linked));
        dependencies.follow_links();
    }

    fn required() -> Option<Filter> {
        I::required()
    }

    fn columns(world: &World) -> Self::Columns<'_> {
        (Node::table_in(world), I::columns(world))
    }

    fn read<'w>((table, columns): &Self::Columns<'w>, scope: &mut Scope<'w>, entity: Entity) -> Option<Self> {
        let input = I::read(columns, scope, entity)?;
        let key = input.as_key();
        scope.reached.push(as_entity(key).map_or_else(|| Target::Key(hash_of(key)), Target::Entity));
        table.get(key).map(|value| Self(value, PhantomData))
    }
}

impl<D: Derive> Deref for Derived<D> {
    type Target = D::Value;

    fn deref(&self) -> &D::Value {
        &self.0
    }
}

impl<D: Derive, I> Deref for Lookup<D, I> {
    type Target = D::Value;

    fn deref(&self) -> &D::Value {
        &self.0
    }
}

impl<D: Derive<Value: fmt::Debug>> fmt::Debug for Derived<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<D: Derive<Value: fmt::Debug>, I> fmt::Debug for Lookup<D, I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
