//! The inputs that are query terms too.

use std::any::type_name;
use std::marker::PhantomData;

use mirrorset_ecs::{
    Access, Component, Entity, Has, Parent, Query, ReadOnlyTerm, Relation, Source, With, Without, World, prefetch,
};

use super::Read;
use crate::graph::{Dependencies, Filter, Need, Notice, Reach, Scope};

macro_rules! impl_term_input {
    ($T:ident: $Bound:ident, $Term:ty => $Value:ty, $source:ident, $notice:ident, needs_a_row: $needs:literal $(, $prefetch:ident)?) => {
        impl<$T: $Bound> Read for $Term {
            type Value<'w> = $Value;
            type Columns<'w> = Query<'w, Self>;
            const NEEDS_A_ROW: bool = $needs;

            fn depend(dependencies: &mut Dependencies, linked: bool) {
                dependencies.add(Source::$source::<$T>(), Reach::of(linked), Notice::$notice);
                if !linked {
                    dependencies.needs.push(Need::Entity(type_name::<Self>()));
                }
            }

            fn required() -> Option<Filter> {
                $needs.then(Filter::of::<Self>)
            }

            #[inline]
            fn columns(world: &World) -> Self::Columns<'_> {
                world.query()
            }

            $(
                #[inline]
                fn prefetch(query: &Self::Columns<'_>, entity: Entity) {
                    query.get(entity).into_iter().for_each($prefetch);
                }
            )?

            #[inline]
            fn read<'w>(query: &Self::Columns<'w>, _: &mut Scope<'w>, entity: Entity) -> Option<Self::Value<'w>> {
                query.get(entity)
            }
        }
    };
}

impl_term_input!(T: Component, &'static T => &'w T, component, Writes, needs_a_row: true, prefetch);
impl_term_input!(T: Component, With<T> => (), component, Presence, needs_a_row: true);
impl_term_input!(T: Component, Without<T> => (), component, Presence, needs_a_row: false);
impl_term_input!(T: Component, Has<T> => bool, component, Presence, needs_a_row: false);
impl_term_input!(R: Relation, Parent<R> => Entity, relation, Writes, needs_a_row: true);

/// Is there for the living entities that match the query `F`.
pub(crate) struct Matches<F>(PhantomData<fn() -> F>);

impl<F: ReadOnlyTerm + 'static> Read for Matches<F> {
    type Value<'w> = ();
    type Columns<'w> = Query<'w, F>;

    fn depend(dependencies: &mut Dependencies, linked: bool) {
        Access::of::<F>().iter().for_each(|it| dependencies.add(it.source, Reach::of(linked), Notice::Presence));
    }

    fn required() -> Option<Filter> {
        Some(Filter::of::<F>())
    }

    fn columns(world: &World) -> Self::Columns<'_> {
        world.query()
    }

    fn read<'w>(query: &Self::Columns<'w>, _: &mut Scope<'w>, entity: Entity) -> Option<()> {
        query.get(entity).map(drop)
    }
}

impl Read for Entity {
    type Value<'w> = Self;
    type Columns<'w> = ();

    fn depend(dependencies: &mut Dependencies, linked: bool) {
        if !linked {
            dependencies.needs.push(Need::Entity(type_name::<Self>()));
        }
    }

    fn columns(_: &World) {}

    #[inline]
    fn read<'w>((): &Self::Columns<'w>, _: &mut Scope<'w>, entity: Entity) -> Option<Self::Value<'w>> {
        (entity != Self::DANGLING).then_some(entity)
    }
}

impl<I: Read> Read for Option<I> {
    type Value<'w> = Option<I::Value<'w>>;
    type Columns<'w> = I::Columns<'w>;

    fn depend(dependencies: &mut Dependencies, linked: bool) {
        let needed = dependencies.needs.len();
        I::depend(dependencies, linked);
        dependencies.wishes.extend(dependencies.needs.drain(needed..));
    }

    #[inline]
    fn columns(world: &World) -> Self::Columns<'_> {
        I::columns(world)
    }

    #[inline]
    fn prefetch(columns: &Self::Columns<'_>, entity: Entity) {
        I::prefetch(columns, entity);
    }

    #[inline]
    fn read<'w>(columns: &Self::Columns<'w>, scope: &mut Scope<'w>, entity: Entity) -> Option<Self::Value<'w>> {
        Some(I::read(columns, scope, entity))
    }
}
