//! The inputs that come from a view's nodes, and not from the world.

use std::any::{Any, TypeId, type_name};
use std::marker::PhantomData;
use std::ops::Deref;

use mirrorset_ecs::{Entity, Source, World};
use mirrorset_live::internal::{AsKey, Pointer};
use mirrorset_live::{Link, ListRow, Referrers};

use super::{Dependencies, Need, Notice, Reach, Read, Scope, Target};
use crate::tree::{Flag, InstanceId, Life, Position, Tree};

/// What a view's own inputs read from a scope.
pub(crate) trait ViewScope<'w> {
    /// The view's tree, and the instance whose input this is.
    fn instance(&self) -> Option<(&'w Tree, InstanceId)>;
}

impl<'w> ViewScope<'w> for Scope<'w> {
    #[inline]
    fn instance(&self) -> Option<(&'w Tree, InstanceId)> {
        Some(((self.view as &dyn Any).downcast_ref()?, Position::from(self.place?).instance))
    }
}

/// The [`Input`](super::Input) for the item of the nearest [keyed list](crate::Template::list) of `T`.
#[derive(Debug)]
pub struct Item<T>(PhantomData<fn() -> T>);

impl<T: 'static> Read for Item<T> {
    type Value<'w> = &'w T;
    type Columns<'w> = ();

    // The list refreshes an item's instance when the item changes.
    fn depend(dependencies: &mut Dependencies, _: bool) {
        dependencies.needs.push(Need::Item(TypeId::of::<T>(), type_name::<T>()));
    }

    fn columns(_: &World) {}

    fn read<'w>((): &Self::Columns<'w>, scope: &mut Scope<'w>, _: Entity) -> Option<Self::Value<'w>> {
        scope.instance().and_then(|(tree, instance)| tree.item(instance))
    }
}

/// The [`Input`](super::Input) for whether the node is in its [exit](crate::Rule::exit). Other
/// bindings stand still during an exit; one that reads this runs, if its other inputs are there.
#[derive(Debug)]
#[non_exhaustive]
pub struct Exiting;

impl Read for Exiting {
    type Value<'w> = bool;
    type Columns<'w> = ();

    fn depend(dependencies: &mut Dependencies, _: bool) {
        dependencies.exit = true;
    }

    fn columns(_: &World) {}

    fn read<'w>((): &Self::Columns<'w>, scope: &mut Scope<'w>, _: Entity) -> Option<Self::Value<'w>> {
        Some(scope.instance().is_some_and(|(tree, instance)| tree[instance].life == Life::Exiting))
    }
}

/// Whether the node is the root of a subtree that is hidden and kept.
pub(crate) struct IsKept;

impl Read for IsKept {
    type Value<'w> = bool;
    type Columns<'w> = ();

    fn depend(dependencies: &mut Dependencies, _: bool) {
        dependencies.pause = true;
    }

    fn columns(_: &World) {}

    fn read<'w>((): &Self::Columns<'w>, scope: &mut Scope<'w>, _: Entity) -> Option<Self::Value<'w>> {
        scope.instance().map(|(tree, instance)| tree[instance].is(Flag::Kept))
    }
}

/// The [`Input`](super::Input) for the nearest [local state](crate::Template::local) of the type `T`.
#[derive(Debug)]
pub struct LocalState<'w, T>(pub &'w T);

impl<T: 'static> Read for LocalState<'static, T> {
    type Value<'w> = LocalState<'w, T>;
    type Columns<'w> = ();

    fn depend(dependencies: &mut Dependencies, _: bool) {
        dependencies.add_state::<T>();
    }

    fn columns(_: &World) {}

    fn read<'w>((): &Self::Columns<'w>, scope: &mut Scope<'w>, _: Entity) -> Option<Self::Value<'w>> {
        scope.state().map(LocalState)
    }
}

impl<T> Deref for LocalState<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0
    }
}

impl<T> AsKey<T> for LocalState<'_, T> {
    fn as_key(&self) -> &T {
        self.0
    }
}

/// The [`Input`](super::Input) `I` of the entity that owns the nearest [list](crate::Template::each), as in
/// `Owner<&Pane>`.
#[derive(Debug)]
pub struct Owner<I>(pub I);

fn depend_on_list(dependencies: &mut Dependencies) {
    dependencies.needs.push(Need::State(TypeId::of::<ListRow>(), type_name::<Owner<()>>()));
}

fn list_owner(scope: &Scope<'_>) -> Option<Entity> {
    let (tree, instance) = scope.instance()?;
    tree[tree.list_around(instance)?.1.owner].entity
}

impl<I: Read> Read for Owner<I> {
    type Value<'w> = Owner<I::Value<'w>>;
    type Columns<'w> = (&'w World, I::Columns<'w>);

    fn depend(dependencies: &mut Dependencies, _: bool) {
        I::depend(dependencies, true);
        depend_on_list(dependencies);
        dependencies.follow_links();
        if !I::NEEDS_A_ROW {
            dependencies.add(Source::entities(), Reach::Linked, Notice::Presence);
        }
    }

    fn columns(world: &World) -> Self::Columns<'_> {
        (world, I::columns(world))
    }

    fn read<'w>((world, columns): &Self::Columns<'w>, scope: &mut Scope<'w>, _: Entity) -> Option<Self::Value<'w>> {
        let owner = list_owner(scope)?;
        scope.reached.push(Target::Entity(owner));
        world.contains(owner).then(|| I::read(columns, scope, owner))?.map(Owner)
    }
}

impl<L: Link> Pointer for Owner<&'static L> {
    type Named = Referrers<L>;

    fn depend_on_holder(dependencies: &mut Dependencies) {
        depend_on_list(dependencies);
    }

    fn target<'w>((_, links): &Self::Columns<'w>, scope: &mut Scope<'w>) -> Option<Entity> {
        links.get(list_owner(scope)?)?.target()
    }
}

impl<I> Deref for Owner<I> {
    type Target = I;

    fn deref(&self) -> &I {
        &self.0
    }
}

impl<K, I: AsKey<K>> AsKey<K> for Owner<I> {
    fn as_key(&self) -> &K {
        self.0.as_key()
    }
}
