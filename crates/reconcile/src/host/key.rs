use std::any::Any;
use std::fmt;
use std::marker::PhantomData;

use super::is_unchanged;

/// Plain data that passes between a view and a host: a kind, key, value or payload.
///
/// Its `Debug` form is what snapshots and errors show.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot pass between a view and a host",
    note = "a kind, key, value or payload must be `Clone + PartialEq + Debug + Send`, and own its data"
)]
pub trait Data: Clone + PartialEq + fmt::Debug + Send + 'static {}

impl<T: Clone + PartialEq + fmt::Debug + Send + 'static> Data for T {}

/// Whether two values are equal, lane by lane, where NaN equals NaN.
///
/// Two values that both hold a NaN are compared by their `Debug` forms, so those must show all that matters.
#[inline]
#[expect(clippy::eq_op, reason = "a value differs from itself exactly when it holds a NaN")]
pub fn same<T: PartialEq + fmt::Debug>(a: &T, b: &T) -> bool {
    a == b || a != a && b != b && print_alike(a, b)
}

/// Floats print exactly, so this compares every lane of any type without knowing its shape.
#[cold]
fn print_alike(a: &dyn fmt::Debug, b: &dyn fmt::Debug) -> bool {
    format!("{a:?}") == format!("{b:?}")
}

/// The key of a node's property. A key is a value, so one type can cover many names.
///
/// ```
/// use mirrorset_reconcile::Property;
///
/// #[derive(Clone, Debug, PartialEq)]
/// struct Attribute(&'static str);
///
/// impl Property for Attribute {
///     type Value = String;
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not the key of a property",
    note = "use one of the host's keys, or on the mock a `Prop::<T>::new(name)`"
)]
pub trait Property: Data {
    /// What the property holds.
    type Value: Data;

    /// Whether a host that holds one value need not be sent the other.
    ///
    /// By default these types are compared lane by lane, with NaN equal to NaN: `f32` and `f64`, alone or in an
    /// `Option`, a `Vec` or an array of two to four; glam's float vectors, quaternions and matrices; `Transform` and
    /// `Pose`. Any other type is compared by `==`, so one that holds a NaN is sent each time that its binding runs. To
    /// spare those writes, override this method with [`same`], which falls back on the `Debug` form.
    #[inline]
    fn same(&self, a: &Self::Value, b: &Self::Value) -> bool {
        is_unchanged(a, b)
    }

    /// Whether this property is a node's name, which printed trees and paths then use.
    fn is_name(&self) -> bool {
        false
    }
}

/// Declares [`Property`] keys that are unit structs, each with the type that it holds.
///
/// ```
/// use mirrorset_reconcile::Template;
/// use mirrorset_reconcile::mock::MockHost;
///
/// mirrorset_reconcile::properties! {
///     /// What a button says.
///     pub struct Label: String;
///     struct Enabled: bool;
/// }
///
/// let button: Template<MockHost> = Template::new("button").set(Label, "Play").set(Enabled, true);
/// ```
#[macro_export]
macro_rules! properties {
    ($($(#[$attribute:meta])* $visibility:vis struct $Key:ident: $Value:ty;)*) => {
        $(
            $(#[$attribute])*
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
            $visibility struct $Key;

            impl $crate::Property for $Key {
                type Value = $Value;
            }
        )*
    };
}

/// The key of something that happens to a node.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not the key of an event",
    note = "use one of the host's events, or on the mock a `Signal::<T>::new(name)`"
)]
pub trait Event: Data {
    /// What comes with it.
    type Payload: Data;

    /// Whether it goes to the nearest listening ancestor of a node that does not listen, as a click does.
    fn seeks_listener(&self) -> bool {
        false
    }
}

macro_rules! named_key {
    ($(#[$docs:meta])* $Key:ident) => {
        $(#[$docs])*
        pub struct $Key<T>(&'static str, PhantomData<fn() -> T>);

        impl<T> $Key<T> {
            /// The key with this name.
            pub const fn new(name: &'static str) -> Self {
                Self(name, PhantomData)
            }

            /// Its name.
            pub const fn name(self) -> &'static str {
                self.0
            }
        }

        impl<T> Clone for $Key<T> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<T> Copy for $Key<T> {}

        impl<T> PartialEq for $Key<T> {
            fn eq(&self, other: &Self) -> bool {
                // Two copies of one key share their text, which spares a call to compare it.
                std::ptr::eq(self.0, other.0) || self.0 == other.0
            }
        }

        impl<T> Eq for $Key<T> {}

        impl<T> fmt::Debug for $Key<T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(self.0)
            }
        }
    };
}

named_key! {
    /// A ready-made [`Property`] that holds a `T`. The one called `name` is a node's name.
    Prop
}

named_key! {
    /// A ready-made [`Event`] that carries a `T`.
    Signal
}

impl<T: Data> Property for Prop<T> {
    type Value = T;

    fn is_name(&self) -> bool {
        self.0 == "name"
    }
}

impl<T: Data> Event for Signal<T> {
    type Payload = T;
}

/// [`Data`] of a type that is known at run time only.
pub(crate) trait AnyData: Any + fmt::Debug + Send {
    fn boxed(&self) -> Box<dyn AnyData>;
    fn equals(&self, other: &dyn AnyData) -> bool;
}

impl<T: Data> AnyData for T {
    fn boxed(&self) -> Box<dyn AnyData> {
        Box::new(self.clone())
    }

    fn equals(&self, other: &dyn AnyData) -> bool {
        other.downcast().is_some_and(|other| same(self, other))
    }
}

impl dyn AnyData {
    #[inline]
    pub(crate) fn downcast<T: Any>(&self) -> Option<&T> {
        (self as &dyn Any).downcast_ref()
    }

    pub(crate) fn downcast_mut<T: Any>(&mut self) -> Option<&mut T> {
        (self as &mut dyn Any).downcast_mut()
    }

    pub(crate) fn as_text(&self) -> Option<&str> {
        self.downcast::<String>().map(String::as_str).or_else(|| self.downcast::<&str>().copied())
    }
}
