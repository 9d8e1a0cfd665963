//! The keys of an instance's properties.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use mirrorset_reconcile::{Data, Property};
use rbx_dom_weak::Ustr;

/// An instance's name. By default it is the name of its class.
pub const NAME: Field<String> = Field::new("Name");

macro_rules! key {
    ($(#[$docs:meta])* $Key:ident, $prefix:literal) => {
        $(#[$docs])*
        pub struct $Key<T> {
            name: Cow<'static, str>,
            value: PhantomData<fn() -> T>,
        }

        impl<T> $Key<T> {
            /// The key with this name.
            pub const fn new(name: &'static str) -> Self {
                Self { name: Cow::Borrowed(name), value: PhantomData }
            }

            /// The key with a name that comes from data.
            pub fn named(name: impl Into<String>) -> Self {
                Self { name: name.into().into(), value: PhantomData }
            }

            /// Its name.
            pub fn name(&self) -> &str {
                &self.name
            }
        }

        impl<T> Clone for $Key<T> {
            fn clone(&self) -> Self {
                Self { name: self.name.clone(), value: PhantomData }
            }
        }

        impl<T> PartialEq for $Key<T> {
            fn eq(&self, other: &Self) -> bool {
                self.name == other.name
            }
        }

        impl<T> Eq for $Key<T> {}

        impl<T> fmt::Debug for $Key<T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}{}", $prefix, self.name)
            }
        }
    };
}

key! {
    /// A property that Roblox declares, holding a [`Value`](crate::Value), or a
    /// [`NodeId`](mirrorset_reconcile::NodeId) for a reference. Each write is checked against the class.
    Field, ""
}

key! {
    /// An attribute, which any instance can have under any name, holding a [`Value`](crate::Value).
    Attribute, "@"
}

impl<T: Data> Property for Field<T> {
    type Value = T;

    fn is_name(&self) -> bool {
        self.name == "Name"
    }
}

impl<T: Data> Property for Attribute<T> {
    type Value = T;
}

/// The key of one of an entity's [`Properties`](crate::Properties). What came from a file is written as it
/// is, and the rest is checked as a [`Field`] is.
#[derive(Clone, PartialEq, Eq)]
pub struct Stored<T> {
    pub(crate) name: Ustr,
    pub(crate) checked: bool,
    value: PhantomData<fn() -> T>,
}

impl<T> Stored<T> {
    pub(crate) fn new(name: Ustr, checked: bool) -> Self {
        Self { name, checked, value: PhantomData }
    }

    /// The property's name.
    pub fn name(&self) -> &str {
        &self.name
    }
}

impl<T> fmt::Debug for Stored<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

impl<T: Data> Property for Stored<T> {
    type Value = T;
}
