//! Components, and their fields, as the keys of properties.

use std::fmt;

use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use disqualified::ShortName;
use mirrorset::prelude as ms;
use mirrorset::reconcile::{Data, Property};

use crate::error::NodeError;
use crate::opaque::Opaque;

/// The key of all or part of the component `C`, as a `V`. [`whole`] and [`field!`](crate::field) make most of them.
pub struct ComponentKey<C, V> {
    /// Field names with dots between, or nothing for all of the component.
    path: &'static str,
    get: fn(&C) -> V,
    write: Write<C, V>,
}

enum Write<C, V> {
    Insert(fn(V) -> C),
    /// `borrow` is made where `C` is known to be mutable.
    Edit {
        borrow: for<'w> fn(EntityWorldMut<'w>) -> Option<Mut<'w, C>>,
        set: fn(&mut C, V),
    },
}

/// The key of a whole component. A write inserts it, so the node's kind need not have one.
pub const fn whole<C: Component + Clone>() -> ComponentKey<C, C> {
    ComponentKey { path: "", get: C::clone, write: Write::Insert(std::convert::identity) }
}

/// The [`ComponentKey`] of a component's field, at any depth. The node's kind must have the component.
///
/// ```
/// use bevy::prelude::*;
/// use mirrorset_host_bevy::prelude::*;
///
/// const TEXT: ComponentKey<Text, String> = field!(Text, 0);
/// const INDENT: ComponentKey<Node, Val> = field!(Node, margin.left);
/// ```
#[macro_export]
macro_rules! field {
    ($Component:ty, $first:tt $(. $rest:tt)*) => {
        $crate::ComponentKey::<$Component, _>::part(
            concat!(stringify!($first) $(, ".", stringify!($rest))*),
            |component| ::core::clone::Clone::clone(&component.$first $(.$rest)*),
            |component, value| component.$first $(.$rest)* = value,
        )
    };
}

/// Bevy's `Transform` as Mirrorset's, for [`sync_transform`](ms::Template::sync_transform).
pub const TRANSFORM: ComponentKey<Transform, ms::Transform> = ComponentKey::part(
    "",
    |&Transform { translation, rotation, scale }| ms::Transform { translation, rotation, scale },
    |transform, ms::Transform { translation, rotation, scale }| *transform = Transform { translation, rotation, scale },
);

impl<C: Component<Mutability = Mutable>, V> ComponentKey<C, V> {
    /// A key that reads and writes a component in its own way.
    ///
    /// `path` names what `set` changes, as in `"margin.left"`, or is empty for all of it. Keys of one type and path are
    /// the same key, and a node cannot have two whose paths overlap.
    pub const fn part(path: &'static str, get: fn(&C) -> V, set: fn(&mut C, V)) -> Self {
        Self { path, get, write: Write::Edit { borrow: |entity| entity.into_mut(), set } }
    }
}

impl<C: Component, V> ComponentKey<C, V> {
    /// The same key for a `V` without `PartialEq` or `Debug`. It holds an [`Opaque`], and binds one way.
    pub const fn opaque(self) -> OpaqueKey<C, V> {
        OpaqueKey(self)
    }

    pub(crate) fn path(&self) -> &'static str {
        self.path
    }

    pub(crate) fn overlaps(&self, path: &str) -> bool {
        let mut steps = self.path.split_terminator('.').zip(path.split_terminator('.'));
        steps.all(|(own, other)| own == other)
    }

    pub(crate) fn read(&self, component: &C) -> V {
        (self.get)(component)
    }

    pub(crate) fn write(&self, mut entity: EntityWorldMut<'_>, value: V) -> Result<(), NodeError> {
        match self.write {
            Write::Insert(make) => _ = entity.insert(make(value)),
            Write::Edit { borrow, set } => {
                let missing = || NodeError::MissingComponent(ShortName::of::<C>().to_string());
                set(&mut *borrow(entity).ok_or_else(missing)?, value);
            }
        }
        Ok(())
    }
}

impl<C: Component, V: Data> Property for ComponentKey<C, V> {
    type Value = V;
}

/// A [`ComponentKey`] whose values cannot be compared, so each new one is written.
pub struct OpaqueKey<C, V>(pub(crate) ComponentKey<C, V>);

impl<C: Component, V: Send + Sync + 'static> Property for OpaqueKey<C, V> {
    type Value = Opaque<V>;
}

// Derives would ask for each trait of `C` and `V` too.
macro_rules! impl_copy {
    ($($Type:ident),+) => {$(
        impl<C, V> Clone for $Type<C, V> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<C, V> Copy for $Type<C, V> {}
    )+};
}

impl_copy!(Write, ComponentKey, OpaqueKey);

impl<C, V> PartialEq for ComponentKey<C, V> {
    fn eq(&self, other: &Self) -> bool {
        self.path == other.path
    }
}

impl<C, V> PartialEq for OpaqueKey<C, V> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<C, V> fmt::Debug for ComponentKey<C, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let dot = if self.path.is_empty() { "" } else { "." };
        write!(f, "{}{dot}{}", ShortName::of::<C>(), self.path)
    }
}

impl<C, V> fmt::Debug for OpaqueKey<C, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
