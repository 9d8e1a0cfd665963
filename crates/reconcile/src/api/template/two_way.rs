use mirrorset_ecs::Component;
#[cfg(feature = "transform")]
use mirrorset_transform::Transform;

use super::Template;
use crate::bind::{Accessors, Conflict, IntoVerdict, two_way};
#[cfg(feature = "transform")]
use crate::bind::{TransformPart, world_space};
use crate::graph::{Item, Res};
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
        let get = move |component: &T, (): &()| Some(get(component));
        let set = move |component: &mut T, (): &(), value| set(component, value).into_verdict();
        self.with_binding(two_way::<H, &T, P, _, _>(Accessors { key, get, set, conflict }))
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
        let get = move |resource: &T, (): &()| Some(get(resource));
        let set = move |resource: &mut T, (): &(), value| set(resource, value).into_verdict();
        self.with_binding(two_way::<H, Res<T>, P, _, _>(Accessors { key, get, set, conflict }))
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
        self.with_binding(two_way::<H, (&T, Item<U>), P, _, _>(Accessors { key, get, set, conflict }))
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
}
