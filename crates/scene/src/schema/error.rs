use mirrorset_ecs::RegistryError;

/// Why a [`Schema`](crate::Schema) refused a definition. It is as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SchemaError {
    /// The registry refused a name.
    #[error(transparent)]
    Registry(#[from] RegistryError),
    /// This key is one that the loader reads itself, or belongs to another type.
    #[error("the key {0:?} has a meaning already; choose another")]
    KeyTaken(String),
    /// The list of a key's spellings is empty.
    #[error("a key needs at least one spelling")]
    NoSpelling,
    /// An archetype of this name is defined already.
    #[error("the archetype {0:?} is defined already")]
    RepeatedArchetype(String),
    /// An archetype extends this one, which is not defined.
    #[error("there is no archetype {0:?} to extend; define it first")]
    UnknownArchetype(String),
}
