//! Where a two-way binding's value is kept.

use std::any::{Any, TypeId};
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::rc::Rc;

use mirrorset_ecs::{Component, Entity, Mut, Query, Source, World};
use mirrorset_live::{InputFn, Res};

use crate::graph::{Dependencies, Input, Item, LocalState, Notice, Reach, Read, Scope, Target};
use crate::tree::{Position, StateId, Tree};

/// New local state, which is stored once the binding has let go of the tree.
pub(crate) type StateEdit = Option<(StateId, Rc<dyn Any>)>;

/// What a pull lets a binding write.
pub(crate) struct Sides<'a> {
    pub(super) world: &'a mut World,
    pub(super) tree: &'a Tree,
    pub(super) state: &'a mut StateEdit,
}

/// The entity that a link leads to, and the data with its item, each if there is one.
type Found<'w, W> = (Option<Entity>, Option<(&'w <W as Writable>::Data, &'w <W as Writable>::Item)>);

/// Data that can be read and written, with the list item that says which part of it.
pub(crate) trait Writable: 'static {
    type Input: Input;
    type Data: 'static;
    type Item: 'static;
    type Guard<'a>: DerefMut<Target = Self::Data>;
    /// Whether the data is another entity's.
    const IS_LINKED: bool = false;

    fn find<'w>(&self, input: <Self::Input as Read>::Value<'w>, scope: &mut Scope<'w>) -> Found<'w, Self>;

    /// `entity` is the node's own, or the one that its link led to.
    fn open(sides: Sides<'_>, at: Position, entity: Option<Entity>) -> Option<(Self::Guard<'_>, &Self::Item)>;
}

/// The component `T` of the node's entity.
pub(crate) struct OnEntity<T>(pub(crate) PhantomData<T>);

impl<T: Component> Writable for OnEntity<T> {
    type Input = &'static T;
    type Data = T;
    type Item = ();
    type Guard<'a> = Mut<'a, T>;

    #[inline(always)]
    fn find<'w>(&self, component: <Self::Input as Read>::Value<'w>, _: &mut Scope<'w>) -> Found<'w, Self> {
        (None, Some((component, &())))
    }

    #[inline(always)]
    fn open(sides: Sides<'_>, _: Position, entity: Option<Entity>) -> Option<(Mut<'_, T>, &())> {
        Some((sides.world.get_mut(entity?)?, &()))
    }
}

/// The resource `T`.
pub(crate) struct InResource<T>(pub(crate) PhantomData<T>);

impl<T: Component> Writable for InResource<T> {
    type Input = Res<T>;
    type Data = T;
    type Item = ();
    type Guard<'a> = Mut<'a, T>;

    fn find<'w>(&self, resource: <Self::Input as Read>::Value<'w>, _: &mut Scope<'w>) -> Found<'w, Self> {
        (None, Some((resource, &())))
    }

    fn open(sides: Sides<'_>, _: Position, _: Option<Entity>) -> Option<(Mut<'_, T>, &())> {
        Some((sides.world.resource_mut()?, &()))
    }
}

/// The component `T` that holds a keyed list of `U`.
pub(crate) struct InItem<T, U>(pub(crate) PhantomData<(T, U)>);

impl<T: Component, U: 'static> Writable for InItem<T, U> {
    type Input = (&'static T, Item<U>);
    type Data = T;
    type Item = U;
    type Guard<'a> = Mut<'a, T>;

    fn find<'w>(&self, both: <Self::Input as Read>::Value<'w>, _: &mut Scope<'w>) -> Found<'w, Self> {
        (None, Some(both))
    }

    fn open(sides: Sides<'_>, at: Position, entity: Option<Entity>) -> Option<(Mut<'_, T>, &U)> {
        sides.world.get_mut(entity?).zip(sides.tree.item(at.instance))
    }
}

/// The component `T` of the entity that a closure finds from the input `I`.
pub(crate) struct Linked<T, I, F>(pub(crate) F, pub(crate) PhantomData<(T, I)>);

/// Gives every `T`, and is due when that of an entity which was reached changes.
pub(crate) struct Reachable<T>(PhantomData<T>);

impl<T: Component> Read for Reachable<T> {
    type Value<'w> = Query<'w, &'static T>;
    type Columns<'w> = &'w World;

    fn depend(dependencies: &mut Dependencies, _: bool) {
        dependencies.add(Source::component::<T>(), Reach::Linked, Notice::Writes);
        dependencies.follow_links();
    }

    fn columns(world: &World) -> &World {
        world
    }

    fn read<'w>(world: &Self::Columns<'w>, _: &mut Scope<'w>, _: Entity) -> Option<Self::Value<'w>> {
        Some(world.query())
    }
}

impl<T: Component, I: Input, F: InputFn<I, Option<Entity>>> Writable for Linked<T, I, F> {
    type Input = (I, Reachable<T>);
    type Data = T;
    type Item = ();
    type Guard<'a> = Mut<'a, T>;
    const IS_LINKED: bool = true;

    fn find<'w>(&self, (link, all): <Self::Input as Read>::Value<'w>, scope: &mut Scope<'w>) -> Found<'w, Self> {
        let target = self.0.call_with_input(link);
        scope.reached.extend(target.map(Target::Entity));
        (target, target.and_then(|target| Some((all.get(target)?, &()))))
    }

    fn open(sides: Sides<'_>, at: Position, target: Option<Entity>) -> Option<(Mut<'_, T>, &())> {
        OnEntity::open(sides, at, target)
    }
}

/// The nearest local state of the type `T`.
pub(crate) struct InLocalState<T>(pub(crate) PhantomData<T>);

/// Reads local state, and copies it for the first write.
pub(crate) struct StateGuard<'a, T> {
    state: StateId,
    stored: &'a T,
    edit: &'a mut StateEdit,
}

impl<T: Any> Deref for StateGuard<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.edit.as_ref().and_then(|(_, copy)| copy.downcast_ref()).unwrap_or(self.stored)
    }
}

impl<T: Any + Clone> DerefMut for StateGuard<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        crate::tree::unshared(&mut self.edit.get_or_insert_with(|| (self.state, Rc::new(self.stored.clone()))).1)
    }
}

impl<T: Any + Clone> Writable for InLocalState<T> {
    type Input = LocalState<'static, T>;
    type Data = T;
    type Item = ();
    type Guard<'a> = StateGuard<'a, T>;

    fn find<'w>(&self, state: <Self::Input as Read>::Value<'w>, _: &mut Scope<'w>) -> Found<'w, Self> {
        (None, Some((state.0, &())))
    }

    fn open(sides: Sides<'_>, at: Position, _: Option<Entity>) -> Option<(StateGuard<'_, T>, &())> {
        let state = sides.tree.find_state(at, TypeId::of::<T>())?;
        Some((StateGuard { state, stored: sides.tree.state_value(state).downcast_ref()?, edit: sides.state }, &()))
    }
}
