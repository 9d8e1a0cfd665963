//! Stable names for types, shared by everything that reads or writes a world as text.

use std::any::{Any, TypeId};
use std::error::Error;
use std::fmt;

use indexmap::IndexMap;

use crate::storage::Source;

/// Gives components, resources and relations names that outlast a refactoring.
///
/// The registry knows names only. A crate that needs more of a type, such as a way to copy or parse
/// it, attaches that to the type's [`Registration`] as a *capability*.
///
/// ```
/// use mirrorset_ecs::{Registry, Source};
///
/// struct Health(u32);
///
/// let mut registry = Registry::new();
/// let health = Source::component::<Health>();
/// registry.register(health, "health")?;
/// registry.alias(health, "hp")?;
/// assert_eq!(registry.find("HP").unwrap().name(), "health");
/// # Ok::<(), mirrorset_ecs::RegistryError>(())
/// ```
#[derive(Debug, Default)]
pub struct Registry {
    registrations: IndexMap<Source, Registration>,
    /// Names and aliases, in lower case.
    names: IndexMap<String, Source>,
}

/// One type's entry in a [`Registry`].
pub struct Registration {
    source: Source,
    name: String,
    capabilities: IndexMap<TypeId, Box<dyn Any + Send + Sync>>,
}

impl Registry {
    /// An empty registry.
    pub fn new() -> Self {
        Self::default()
    }

    /// Names a source. Naming it the same again gives the same entry, so that several crates can
    /// attach their capabilities to it.
    ///
    /// # Errors
    ///
    /// If the name is another source's in any letter case, or the source has another name.
    pub fn register(&mut self, source: Source, name: &str) -> Result<&mut Registration, RegistryError> {
        if let Some(existing) = self.get(source).filter(|existing| existing.name != name) {
            return Err(RegistryError::AlreadyNamed { type_name: source.type_name(), name: existing.name.clone() });
        }
        self.claim(source, name)?;
        let new = || Registration { source, name: name.to_owned(), capabilities: IndexMap::new() };
        Ok(self.registrations.entry(source).or_insert_with(new))
    }

    /// Lets [`Registry::find`] know a registered source by another name too.
    ///
    /// # Errors
    ///
    /// If the source is not registered, or the alias is another source's in any letter case.
    pub fn alias(&mut self, source: Source, alias: &str) -> Result<(), RegistryError> {
        self.get(source).ok_or(RegistryError::NotRegistered { type_name: source.type_name() })?;
        self.claim(source, alias)
    }

    /// A source's entry.
    pub fn get(&self, source: Source) -> Option<&Registration> {
        self.registrations.get(&source)
    }

    /// A source's entry, to attach capabilities to.
    pub fn get_mut(&mut self, source: Source) -> Option<&mut Registration> {
        self.registrations.get_mut(&source)
    }

    /// The entry with this name or alias, in any letter case.
    pub fn find(&self, name: &str) -> Option<&Registration> {
        self.get(*self.names.get(name).or_else(|| self.names.get(&name.to_lowercase()))?)
    }

    /// Every entry, in the order registered.
    pub fn iter(&self) -> impl Iterator<Item = &Registration> {
        self.registrations.values()
    }

    fn claim(&mut self, source: Source, name: &str) -> Result<(), RegistryError> {
        let owner = *self.names.entry(name.to_lowercase()).or_insert(source);
        if owner == source {
            return Ok(());
        }
        Err(RegistryError::NameTaken { name: name.to_owned(), type_name: owner.type_name() })
    }
}

impl Registration {
    /// What is registered.
    pub fn source(&self) -> Source {
        self.source
    }

    /// Its stable name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Attaches a capability, replacing any of the same type.
    pub fn attach<C: Any + Send + Sync>(&mut self, capability: C) -> &mut Self {
        self.capabilities.insert(TypeId::of::<C>(), Box::new(capability));
        self
    }

    /// The attached capability of type `C`.
    pub fn capability<C: Any>(&self) -> Option<&C> {
        self.capabilities.get(&TypeId::of::<C>())?.downcast_ref()
    }
}

impl fmt::Debug for Registration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Registration").field("source", &self.source).field("name", &self.name).finish_non_exhaustive()
    }
}

/// Why a [`Registry`] refused a name.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RegistryError {
    /// Another type has this name or alias.
    #[non_exhaustive]
    NameTaken {
        /// The name asked for.
        name: String,
        /// The type that has it.
        type_name: &'static str,
    },
    /// The type has a different name.
    #[non_exhaustive]
    AlreadyNamed {
        /// The type.
        type_name: &'static str,
        /// The name that it has.
        name: String,
    },
    /// The type has no entry.
    #[non_exhaustive]
    NotRegistered {
        /// The type.
        type_name: &'static str,
    },
}

impl fmt::Display for RegistryError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NameTaken { name, type_name } => {
                write!(f, "the name {name:?} belongs to `{type_name}`; choose another")
            }
            Self::AlreadyNamed { type_name, name } => {
                write!(f, "`{type_name}` is registered as {name:?}; add a second name as an alias")
            }
            Self::NotRegistered { type_name } => write!(f, "`{type_name}` is not registered; register it first"),
        }
    }
}

impl Error for RegistryError {}
