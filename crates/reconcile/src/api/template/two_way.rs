use std::marker::PhantomData;

use mirrorset_ecs::{Component, Entity};
use mirrorset_live::InputFn;
#[cfg(feature = "transform")]
use mirrorset_transform::Transform;

use super::Template;
use crate::bind::{
    Accessors, Conflict, InItem, InLocalState, InResource, IntoVerdict, Linked, OnEntity, Writable, two_way,
};
#[cfg(feature = "transform")]
use crate::bind::{TransformPart, world_space};
use crate::graph::Input;
use crate::host::{Get, Host, Property};

/// Properties that flow both ways. A change by the host is an ordinary write to the world, which
/// other views follow and which does not echo back. A setter's result is a [`Verdict`](crate::Verdict).
impl<H: Host> Template<H> {
    /// Binds a property to part of a component. If both sides change, the world wins.
    pub fn sync<T: Component, P: Property, R: IntoVerdict>(
        self,
        key: P,
        get: impl Fn(&T) -> P::Value + 'static,
        set: impl Fn(&mut T, P::Value) -> R + 'static,
    ) -> Self
    where
        H: Get<P>,
    {
        self.sync_with(key, Conflict::WorldWins, get, set)
    }

    /// As [`Template::sync`], with a choice of what happens if both sides change.
    pub fn sync_with<T: Component, P: Property, R: IntoVerdict>(
        self,
        key: P,
        conflict: Conflict<P::Value>,
        get: impl Fn(&T) -> P::Value + 'static,
        set: impl Fn(&mut T, P::Value) -> R + 'static,
    ) -> Self
    where
        H: Get<P>,
    {
        self.sync_in(OnEntity(PhantomData), key, conflict, get, set)
    }

    /// Binds a property to part of a resource. If both sides change, the world wins.
    pub fn sync_resource<T: Component, P: Property, R: IntoVerdict>(
        self,
        key: P,
        get: impl Fn(&T) -> P::Value + 'static,
        set: impl Fn(&mut T, P::Value) -> R + 'static,
    ) -> Self
    where
        H: Get<P>,
    {
        self.sync_resource_with(key, Conflict::WorldWins, get, set)
    }

    /// As [`Template::sync_resource`], with a choice of what happens if both sides change.
    pub fn sync_resource_with<T: Component, P: Property, R: IntoVerdict>(
        self,
        key: P,
        conflict: Conflict<P::Value>,
        get: impl Fn(&T) -> P::Value + 'static,
        set: impl Fn(&mut T, P::Value) -> R + 'static,
    ) -> Self
    where
        H: Get<P>,
    {
        self.sync_in(InResource(PhantomData), key, conflict, get, set)
    }

    /// Binds a property to part of another entity's component, as a details panel does. `target_of` finds that entity from
    /// any inputs, and while there is none the property is cleared. If both sides change, the world wins.
    ///
    /// An edit goes to the entity that the field was showing, even if the link has moved on by the time it is pulled.
    ///
    /// ```
    /// # use mirrorset_ecs::Entity;
    /// # use mirrorset_live::In;
    /// # use mirrorset_reconcile::{Prop, Res, Template, mock::MockHost};
    /// struct Selected(Option<Entity>);
    /// struct Name(String);
    ///
    /// let field: Template<MockHost> = Template::new("field").sync_linked(
    ///     |In(selected): In<Res<Selected>>| selected.0,
    ///     Prop::new("value"),
    ///     |name: &Name| name.0.clone(),
    ///     |name, text| name.0 = text,
    /// );
    /// ```
    pub fn sync_linked<I: Input, T: Component, P: Property, R: IntoVerdict>(
        self,
        target_of: impl InputFn<I, Option<Entity>>,
        key: P,
        get: impl Fn(&T) -> P::Value + 'static,
        set: impl Fn(&mut T, P::Value) -> R + 'static,
    ) -> Self
    where
        H: Get<P>,
    {
        self.sync_in(Linked(target_of, PhantomData), key, Conflict::WorldWins, get, set)
    }

    /// Binds a property to part of the nearest [local state](Template::local) of the type `T`. If both sides change, the
    /// state wins.
    pub fn sync_local<T: Clone + 'static, P: Property, R: IntoVerdict>(
        self,
        key: P,
        get: impl Fn(&T) -> P::Value + 'static,
        set: impl Fn(&mut T, P::Value) -> R + 'static,
    ) -> Self
    where
        H: Get<P>,
    {
        self.sync_in(InLocalState(PhantomData), key, Conflict::WorldWins, get, set)
    }

    /// Binds a property, inside a [keyed list](Template::list), to part of the component that holds
    /// the list. The item is a copy from the last push: use it to find the real one. If both sides
    /// change, the world wins.
    pub fn sync_item<T: Component, U: 'static, P: Property, R: IntoVerdict>(
        self,
        key: P,
        get: impl Fn(&T, &U) -> Option<P::Value> + 'static,
        set: impl Fn(&mut T, &U, P::Value) -> R + 'static,
    ) -> Self
    where
        H: Get<P>,
    {
        self.sync_item_with(key, Conflict::WorldWins, get, set)
    }

    /// As [`Template::sync_item`], with a choice of what happens if both sides change.
    pub fn sync_item_with<T: Component, U: 'static, P: Property, R: IntoVerdict>(
        self,
        key: P,
        conflict: Conflict<P::Value>,
        get: impl Fn(&T, &U) -> Option<P::Value> + 'static,
        set: impl Fn(&mut T, &U, P::Value) -> R + 'static,
    ) -> Self
    where
        H: Get<P>,
    {
        let set = move |component: &mut T, item: &U, value| set(component, item, value).into_verdict();
        self.with_binding(two_way(Accessors { place: InItem(PhantomData), key, get, set, conflict }))
    }

    /// Binds a property to the entity's [`Transform`], or the part of it that the property holds,
    /// relative to its parent. If both sides change, the world wins.
    #[cfg(feature = "transform")]
    pub fn sync_transform<P: Property<Value: TransformPart>>(self, key: P) -> Self
    where
        H: Get<P>,
    {
        self.sync_transform_with(key, Conflict::WorldWins)
    }

    /// As [`Template::sync_transform`], with a choice of what happens if both sides change.
    #[cfg(feature = "transform")]
    pub fn sync_transform_with<P: Property<Value: TransformPart>>(self, key: P, conflict: Conflict<P::Value>) -> Self
    where
        H: Get<P>,
    {
        self.sync_with(key, conflict, P::Value::read, |transform: &mut Transform, part| part.write(transform))
    }

    /// As [`Template::sync_transform`], for a host that holds the entity's place in the world and
    /// not in its parent. If both sides change, the world wins; an ancestor's move is such a change.
    ///
    /// The host may report parents and children in any order. A child that it does not report keeps
    /// its offset, and is sent its new place. Each entity costs its depth, with shared ancestors
    /// counted once if a [`Propagator`](mirrorset_transform::Propagator) runs before every push.
    ///
    /// Reports are written at the end of the pull, from the roots down. A parent may be bound in local space: what the
    /// host does to it in the same pull is no conflict for its children. Rounding neither echoes to the host nor
    /// rewrites a child's `Transform`.
    #[cfg(feature = "transform")]
    pub fn sync_world_transform<P: Property<Value: TransformPart>>(self, key: P) -> Self
    where
        H: Get<P>,
    {
        self.sync_world_transform_with(key, Conflict::WorldWins)
    }

    /// As [`Template::sync_world_transform`], with a choice of what happens if both sides change.
    #[cfg(feature = "transform")]
    pub fn sync_world_transform_with<P: Property<Value: TransformPart>>(
        self,
        key: P,
        conflict: Conflict<P::Value>,
    ) -> Self
    where
        H: Get<P>,
    {
        self.with_binding(world_space(key, conflict))
    }

    fn sync_in<W: Writable<Item = ()>, P: Property, R: IntoVerdict>(
        self,
        place: W,
        key: P,
        conflict: Conflict<P::Value>,
        get: impl Fn(&W::Data) -> P::Value + 'static,
        set: impl Fn(&mut W::Data, P::Value) -> R + 'static,
    ) -> Self
    where
        H: Get<P>,
    {
        let get = move |data: &W::Data, (): &()| Some(get(data));
        let set = move |data: &mut W::Data, (): &(), value| set(data, value).into_verdict();
        self.with_binding(two_way(Accessors { place, key, get, set, conflict }))
    }
}
