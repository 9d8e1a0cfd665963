//! The derived values that most programs want.

use std::collections::VecDeque;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use mirrorset_ecs::{ChildOf, Entity, Parent, ReadOnlyTerm, Relation, World};

use super::groups::Total;
use super::node::{Operator, Pass};
use super::{Along, Derive, Derived, Formula};
use crate::aggregate::Aggregate;
use crate::entity_set::EntitySet;
use crate::graph::{Dependencies, Scope};
use crate::input::{In, Link, Matches, Read, Res};

/// The [derived value](Derive) for how many ancestors an entity has in `R`.
#[derive(Debug)]
pub struct Depth<R = ChildOf>(PhantomData<fn() -> R>);

impl<R: Relation> Derive for Depth<R> {
    type Key = Entity;
    type Value = usize;

    fn formula() -> Formula<Entity, usize> {
        Along::<R>::inherit(|above: &Option<usize>| above.map_or(0, |depth| depth + 1))
    }
}

/// The [derived value](Derive) for the set of an entity's children in `R`.
#[derive(Debug)]
pub struct Children<R = ChildOf>(PhantomData<fn() -> R>);

impl<R: Relation> Derive for Children<R> {
    type Key = Entity;
    type Value = EntitySet;

    fn formula() -> Formula<Entity, EntitySet> {
        Formula::index(|In(parent): In<'_, Parent<R>>| [parent])
    }
}

/// The [derived value](Derive) for the entities whose [`Link`] component `L` names an entity.
#[derive(Debug)]
pub struct Referrers<L>(PhantomData<fn() -> L>);

impl<L: Link> Derive for Referrers<L> {
    type Key = Entity;
    type Value = EntitySet;

    fn formula() -> Formula<Entity, EntitySet> {
        Formula::index(|link: &L| link.target())
    }
}

/// The [`Input`](crate::Input) for the number of entities that match the query `F`, and the [derived value](Derive) that
/// it reads. The count is kept up from changes, and never made afresh.
#[derive(Debug)]
pub struct Count<F>(PhantomData<fn() -> F>);

/// As `Sum(1)`, in a byte for each entity.
#[derive(PartialEq)]
struct One;

impl Aggregate for One {
    type State = usize;
    type Output = usize;

    fn add_to(&self, count: &mut usize) {
        *count += 1;
    }

    fn remove_from(&self, count: &mut usize) {
        *count -= 1;
    }

    fn output(&count: &usize) -> usize {
        count
    }
}

impl<F: ReadOnlyTerm + 'static> Derive for Count<F> {
    type Key = ();
    type Value = usize;

    fn formula() -> Formula<(), usize> {
        Formula::for_entities::<Matches<F>>(Total::<Matches<F>, One, _>::new(|()| One))
    }
}

impl<F: ReadOnlyTerm + 'static> Read for Count<F> {
    type Value<'w> = usize;
    type Columns<'w> = <Derived<Self> as Read>::Columns<'w>;

    fn depend(dependencies: &mut Dependencies, linked: bool) {
        Derived::<Self>::depend(dependencies, linked);
    }

    fn columns(world: &World) -> Self::Columns<'_> {
        Derived::<Self>::columns(world)
    }

    fn read<'w>(table: &Self::Columns<'w>, _: &mut Scope<'w>, _: Entity) -> Option<usize> {
        table.get(&())
    }
}

/// The [`Input`](crate::Input) for whether a [`Link`] names this entity: the resource in `Is<Res<L>>`, or in a view the
/// component of the list's owner in `Is<Owner<&L>>`. When the link changes, only its old and new targets are due.
///
/// ```
/// use mirrorset_ecs::Entity;
/// use mirrorset_live::{Is, Link, List, Res};
///
/// struct Selected(Option<Entity>);
///
/// impl Link for Selected {
///     fn target(&self) -> Option<Entity> {
///         self.0
///     }
/// }
///
/// let selected_first = List::of::<&String>().sort(|is_selected: Is<Res<Selected>>| !*is_selected);
/// ```
pub struct Is<P>(bool, PhantomData<fn() -> P>);

/// An input that gives a link which is not the entity's own.
#[doc(hidden)]
#[diagnostic::on_unimplemented(
    message = "`Is` cannot follow `{Self}`",
    note = "use `Is<Res<L>>` or `Is<Owner<&L>>`, and implement `Link` for `L`"
)]
pub trait Pointer: Read {
    /// Changes for an entity whenever such a link begins or ceases to name it.
    type Named: Derive<Key = Entity>;

    fn depend_on_holder(_dependencies: &mut Dependencies) {}

    /// Reads the link without depending on it.
    fn target<'w>(columns: &Self::Columns<'w>, scope: &mut Scope<'w>) -> Option<Entity>;
}

/// Has a value for the entity that the resource `L` names, and is its own operator.
#[derive(Debug)]
pub struct NamedByResource<L>(Option<Entity>, PhantomData<fn() -> L>);

impl<L: Link> Derive for NamedByResource<L> {
    type Key = Entity;
    type Value = ();

    fn formula() -> Formula<Entity, ()> {
        Formula::for_world::<Res<L>>(Self(None, PhantomData))
    }
}

impl<L: Link> Operator<Entity, ()> for NamedByResource<L> {
    fn update(&mut self, pass: Pass<'_>, changed: &mut VecDeque<Entity>) {
        let target = pass.world.resource().and_then(L::target);
        if target != self.0 {
            changed.extend([std::mem::replace(&mut self.0, target), target].into_iter().flatten());
        }
    }

    fn get(&self, &entity: &Entity) -> Option<()> {
        (self.0 == Some(entity)).then_some(())
    }

    fn len(&self) -> usize {
        1
    }
}

impl<L: Link> Pointer for Res<L> {
    type Named = NamedByResource<L>;

    fn target<'w>(link: &Option<&'w L>, _: &mut Scope<'w>) -> Option<Entity> {
        (*link)?.target()
    }
}

impl<P: Pointer> Read for Is<P> {
    type Value<'w> = Self;
    type Columns<'w> = P::Columns<'w>;

    fn depend(dependencies: &mut Dependencies, linked: bool) {
        Derived::<P::Named>::depend(dependencies, linked);
        P::depend_on_holder(dependencies);
    }

    fn columns(world: &World) -> Self::Columns<'_> {
        P::columns(world)
    }

    fn read<'w>(columns: &Self::Columns<'w>, scope: &mut Scope<'w>, entity: Entity) -> Option<Self> {
        Some(Self(entity != Entity::DANGLING && P::target(columns, scope) == Some(entity), PhantomData))
    }
}

impl<P> Deref for Is<P> {
    type Target = bool;

    fn deref(&self) -> &bool {
        &self.0
    }
}

impl<P> fmt::Debug for Is<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
