use std::error::Error;
use std::fmt;

use mirrorset_ecs::RegistryError;

/// Why a [`Schema`](crate::Schema) refused a definition. It is as it was.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SchemaError {
    /// The registry refused a name.
    Registry(RegistryError),
    /// This key is one that the loader reads itself, or belongs to another type.
    KeyTaken(String),
    /// The list of a key's spellings is empty.
    NoSpelling,
    /// An archetype of this name is defined already.
    RepeatedArchetype(String),
    /// An archetype extends this one, which is not defined.
    UnknownArchetype(String),
}

impl From<RegistryError> for SchemaError {
    fn from(error: RegistryError) -> Self {
        Self::Registry(error)
    }
}

impl fmt::Display for SchemaError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Registry(error) => error.fmt(f),
            Self::KeyTaken(key) => write!(f, "the key {key:?} has a meaning already; choose another"),
            Self::NoSpelling => f.write_str("a key needs at least one spelling"),
            Self::RepeatedArchetype(name) => write!(f, "the archetype {name:?} is defined already"),
            Self::UnknownArchetype(name) => write!(f, "there is no archetype {name:?} to extend; define it first"),
        }
    }
}

impl Error for SchemaError {}
