//! The inputs that do not come from the entity.

use std::any::{TypeId, type_name};
use std::marker::PhantomData;

use mirrorset_ecs::{Component, Entity, ReadOnlyTerm, Source, World};

use super::{Read, Scope};
use crate::graph::{Dependencies, Filter, Need, Notice, Reach};
use crate::tree::Life;

/// The [`Input`](super::Input) for the resource `T`. A change makes every node that reads it due.
#[derive(Debug)]
pub struct Res<T>(PhantomData<fn() -> T>);

/// The [`Input`](super::Input) for the number of entities that match the query `F`. The view keeps
/// the count up to date from changes, and never counts afresh.
#[derive(Debug)]
pub struct Count<F>(PhantomData<fn() -> F>);

/// The [`Input`](super::Input) for the item of the nearest [keyed list](crate::Template::list) of `T`.
#[derive(Debug)]
pub struct Item<T>(PhantomData<fn() -> T>);

/// The [`Input`](super::Input) for whether the node is in its [exit](crate::Rule::exit). Other
/// bindings stand still during an exit; one that reads this runs, if its other inputs are there.
#[derive(Debug)]
#[non_exhaustive]
pub struct Exiting;

impl<T: Component> Read for Res<T> {
    type Value<'w> = &'w T;
    type Columns<'w> = Option<&'w T>;

    fn depend(dependencies: &mut Dependencies, _: bool) {
        dependencies.add(Source::resource::<T>(), Reach::Everyone, Notice::Writes);
    }

    fn columns(world: &World) -> Self::Columns<'_> {
        world.resource()
    }

    #[inline]
    fn read<'w>(resource: &Self::Columns<'w>, _: &mut Scope<'w>, _: Entity) -> Option<Self::Value<'w>> {
        *resource
    }
}

impl<F: ReadOnlyTerm + 'static> Read for Count<F> {
    type Value<'w> = usize;
    type Columns<'w> = ();

    fn depend(dependencies: &mut Dependencies, _: bool) {
        dependencies.counts.push(Filter::of::<F>());
    }

    fn columns(_: &World) {}

    fn read<'w>((): &Self::Columns<'w>, scope: &mut Scope<'w>, _: Entity) -> Option<Self::Value<'w>> {
        scope.counts.of(TypeId::of::<F>())
    }
}

impl<T: 'static> Read for Item<T> {
    type Value<'w> = &'w T;
    type Columns<'w> = ();

    // The list refreshes an item's instance when the item changes.
    fn depend(dependencies: &mut Dependencies, _: bool) {
        dependencies.needs.push(Need::Item(TypeId::of::<T>(), type_name::<T>()));
    }

    fn columns(_: &World) {}

    fn read<'w>((): &Self::Columns<'w>, scope: &mut Scope<'w>, _: Entity) -> Option<Self::Value<'w>> {
        scope.tree.item(scope.instance?)
    }
}

impl Read for Exiting {
    type Value<'w> = bool;
    type Columns<'w> = ();

    fn depend(dependencies: &mut Dependencies, _: bool) {
        dependencies.exit = true;
    }

    fn columns(_: &World) {}

    fn read<'w>((): &Self::Columns<'w>, scope: &mut Scope<'w>, _: Entity) -> Option<Self::Value<'w>> {
        Some(scope.instance.is_some_and(|instance| scope.tree[instance].life == Life::Exiting))
    }
}
