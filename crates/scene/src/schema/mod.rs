//! The vocabulary of scene files: which key sets which component, and what archetypes there are.

mod carrier;
mod error;

mod archetype;
mod keys;
mod standard;

mod gaia_sky;

use std::sync::Arc;

pub use archetype::Archetype;
pub(crate) use carrier::{Carrier, put};
pub use error::SchemaError;
use indexmap::IndexMap;
use keys::{Apply, Keys};
pub(crate) use keys::{Key, Part, Reserved};
use mirrorset_ecs::{Component, Registry, Source};
use serde::de::DeserializeOwned;

use crate::components::ArchetypeName;
use crate::fold::fold;
use crate::json::{Value, ValueError};

/// Says how the objects of scene files become components, and [loads](Schema::load) them.
///
/// Each key is given as a list of spellings, and matches in any letter case. The spellings become
/// the type's name and aliases in a [`Registry`], which saved worlds can share. Giving a type one of
/// its own keys again redefines that key.
///
/// ```
/// use mirrorset_ecs::World;
/// use mirrorset_scene::{Archetype, SceneFile, Schema};
///
/// #[derive(Clone, Debug, PartialEq)]
/// struct Health(u32);
///
/// let mut schema = Schema::new();
/// schema.component_with(&["health", "hp"], |value| value.parse().map(Health))?;
/// schema.archetype("Ship", Archetype::new().with(Health(100)))?;
///
/// let file = SceneFile::parse("fleet.json", "[{ archetype: Ship }, { archetype: Ship, HP: 40 }]")?;
/// let mut world = World::new();
/// let scene = schema.load(&mut world, &[file])?;
/// assert_eq!(world.get(scene.objects()[0]), Some(&Health(100)));
/// assert_eq!(world.get(scene.objects()[1]), Some(&Health(40)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Schema {
    registry: Registry,
    pub(crate) base: Archetype,
    /// By folded name, each with all that it inherits.
    archetypes: IndexMap<String, Archetype>,
    pub(crate) is_gaia_sky: bool,
    pub(crate) warns_of_unknown_names: bool,
}

impl Schema {
    /// A schema with no keys but the loader's own: `name`, `names`, `parent`, `archetype`, `impl`.
    /// It adds to `registry`, and reads the keys that any other schema has attached to it.
    pub fn bare(registry: Registry) -> Self {
        Self {
            registry,
            base: Archetype::new(),
            archetypes: IndexMap::new(),
            is_gaia_sky: false,
            warns_of_unknown_names: false,
        }
    }

    /// The names of the components.
    pub fn registry(&self) -> &Registry {
        &self.registry
    }

    /// The same, to add aliases or other capabilities to.
    pub fn registry_mut(&mut self) -> &mut Registry {
        &mut self.registry
    }

    /// Makes a key's value a `T`, read by [`Value::parse`].
    ///
    /// # Errors
    ///
    /// If there is no spelling, or one is the loader's own or another type's.
    pub fn component<T>(&mut self, spellings: &[&str]) -> Result<&mut Self, SchemaError>
    where
        T: Component + Clone + DeserializeOwned,
    {
        self.component_with(spellings, |value| value.parse::<T>())
    }

    /// Makes a key's value a `T`, read by `parse`. A type may have several such keys, one for each
    /// unit, say; an object may then use only one.
    ///
    /// # Errors
    ///
    /// As [`Schema::component`].
    pub fn component_with<T: Component + Clone>(
        &mut self,
        spellings: &[&str],
        parse: impl Fn(Value<'_>) -> Result<T, ValueError> + Send + Sync + 'static,
    ) -> Result<&mut Self, SchemaError> {
        let apply: Arc<Apply> = Arc::new(move |stage, entity, value| parse(value).map(|new| put(stage, entity, new)));
        self.add_key(spellings, Key { carrier: Carrier::of::<T>(), part: Part::Whole, apply })
    }

    /// Makes a key set a part of a `T`. The rest is what the object has so far, or else the default.
    ///
    /// # Errors
    ///
    /// As [`Schema::component`].
    pub fn field<T: Component + Clone + Default>(
        &mut self,
        spellings: &[&str],
        set: impl Fn(&mut T, Value<'_>) -> Result<(), ValueError> + Send + Sync + 'static,
    ) -> Result<&mut Self, SchemaError> {
        let apply: Arc<Apply> = Arc::new(move |stage, entity, value| {
            let mut component = stage.remove::<T>(entity).unwrap_or_default();
            set(&mut component, value).map(|()| put(stage, entity, component))
        });
        let part = Part::Field(self.keys_of(Source::component::<T>()).map_or(0, |keys| keys.0.len()));
        self.add_key(spellings, Key { carrier: Carrier::of::<T>(), part, apply })
    }

    /// Gives every object a component, unless its archetype or its keys give another value.
    pub fn base<T: Component + Clone>(&mut self, default: T) -> &mut Self {
        self.base.set(default);
        self
    }

    /// Makes a parent or an update that names no object a warning, as in Gaia Sky, where it may be a
    /// star of a catalog that is not loaded. The update is skipped. A new object is left without a
    /// parent, outside the root's tree, and one that was in the world stays where it is.
    pub fn warn_of_unknown_names(&mut self) -> &mut Self {
        self.warns_of_unknown_names = true;
        self
    }

    /// Defines an archetype, which objects name in any letter case.
    ///
    /// # Errors
    ///
    /// If the name is taken, or the archetype that it extends is not defined.
    pub fn archetype(&mut self, name: &str, mut archetype: Archetype) -> Result<&mut Self, SchemaError> {
        if self.find_archetype(name).is_some_and(|defined| !defined.is_replaceable) {
            return Err(SchemaError::RepeatedArchetype(name.to_owned()));
        }
        if let Some(parent) = archetype.parent.clone() {
            archetype.inherit(self.find_archetype(&parent).ok_or(SchemaError::UnknownArchetype(parent))?);
        }
        archetype.lineage.push(fold(name).into_owned());
        self.archetypes.insert(fold(name).into_owned(), archetype.with(ArchetypeName(name.into())));
        Ok(self)
    }

    pub(crate) fn find_archetype(&self, name: &str) -> Option<&Archetype> {
        self.archetypes.get(fold(name).as_ref())
    }

    pub(crate) fn find_key(&self, folded: &str) -> Option<&Key> {
        self.registry.find(folded)?.capability::<Keys>()?.find(folded)
    }

    /// A carrier for every type that a key or an archetype can give, some more than once.
    pub(crate) fn carriers(&self) -> impl Iterator<Item = Carrier> {
        let keys = self.registry.iter().filter_map(|entry| entry.capability::<Keys>()).flat_map(|keys| keys.0.values());
        keys.map(|key| key.carrier).chain(self.archetypes.values().chain([&self.base]).flat_map(Archetype::carriers))
    }

    fn keys_of(&self, source: Source) -> Option<&Keys> {
        self.registry.get(source)?.capability()
    }

    fn add_key(&mut self, spellings: &[&str], key: Key) -> Result<&mut Self, SchemaError> {
        let source = key.carrier.source;
        let is_taken = |spelling: &&&str| {
            let folded = fold(spelling);
            Reserved::find(&folded).is_some()
                || self.registry.find(&folded).is_some_and(|owner| owner.source() != source)
        };
        if let Some(&taken) = spellings.iter().find(is_taken) {
            return Err(SchemaError::KeyTaken(taken.to_owned()));
        }
        let first = *spellings.first().ok_or(SchemaError::NoSpelling)?;
        let name = self.registry.get(source).map_or(first, |entry| entry.name()).to_owned();
        let mut keys = self.keys_of(source).cloned().unwrap_or_default();
        keys.0.extend(spellings.iter().map(|spelling| (fold(spelling).into_owned(), key.clone())));
        self.registry.register(source, &name)?.attach(keys);
        for spelling in spellings {
            self.registry.alias(source, &fold(spelling))?;
        }
        Ok(self)
    }
}
