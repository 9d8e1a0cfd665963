use std::borrow::Cow;
use std::fmt;

use mirrorset_reconcile::Data;
use mirrorset_reconcile::mock::game;

use crate::prefab::Prefab;

/// Where a node's instance comes from. It is also the component that says so for an
/// [imported](crate::import) entity.
#[derive(Clone, PartialEq, Eq)]
pub struct Class(pub(crate) Origin);

#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Origin {
    New { class: Cow<'static, str>, checked: bool },
    Copy(Prefab),
    Existing(Cow<'static, str>),
}

impl Class {
    /// A new instance of a class that Roblox has and that is not abstract.
    pub const fn new(name: &'static str) -> Self {
        Self(Origin::New { class: Cow::Borrowed(name), checked: true })
    }

    /// As [`Class::new`], for a name that comes from data.
    pub fn named(name: impl Into<String>) -> Self {
        Self(Origin::New { class: name.into().into(), checked: true })
    }

    /// A new instance of any class, such as one that is newer than the reflection database. It gets
    /// no property that the view does not give it.
    pub fn unchecked(name: impl Into<String>) -> Self {
        Self(Origin::New { class: name.into().into(), checked: false })
    }

    /// A copy of a prefab. A property that is cleared returns to the prefab's value.
    pub fn prefab(prefab: &Prefab) -> Self {
        Self(Origin::Copy(prefab.clone()))
    }

    /// The instance with this name that the node's parent already holds: a service of a loaded place, or a
    /// piece of a prefab. When the node goes the instance stays, with the values that it had before.
    ///
    /// It cannot follow its node to another parent, as when a bound kind replaces the prefab. The node is then lost.
    pub fn existing(name: impl Into<Cow<'static, str>>) -> Self {
        Self(Origin::Existing(name.into()))
    }

    /// The name of the class, unless the instance is a prefab's or an existing one.
    pub fn name(&self) -> Option<&str> {
        match &self.0 {
            Origin::New { class, .. } => Some(class),
            Origin::Copy(_) | Origin::Existing(_) => None,
        }
    }
}

impl fmt::Debug for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Origin::New { class, .. } => f.write_str(class),
            Origin::Copy(prefab) => prefab.fmt(f),
            Origin::Existing(name) => write!(f, "Existing({name:?})"),
        }
    }
}

/// A vocabulary of kinds that a [`RobloxHost`](crate::RobloxHost) can make.
pub trait Kind: Data {
    /// What to make for this kind.
    fn class(&self) -> Class;
}

impl Kind for Class {
    fn class(&self) -> Class {
        self.clone()
    }
}

/// The game vocabulary's kinds are named after Roblox's classes.
impl Kind for game::Class {
    fn class(&self) -> Class {
        Class::named(format!("{self:?}"))
    }
}
