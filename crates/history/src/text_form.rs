//! One value as text, for a tool that knows its type only at run time.

use std::fmt::{self, Debug};

use mirrorset_ecs::{Entity, Registry, Source, SourceKind, World, WorldError};

use crate::codec::Batch;
use crate::error::DataError;
use crate::json::Value;
use crate::kind::NO_OWNER;
use crate::schema::{Entry, Printer, bad_value};

/// Reads and writes the values of one registered type as text.
///
/// A saved component or resource is the JSON that a saved world has for it, and a link in a kept relation is the parent's
/// id. A resource has no owner, so any entity will do for it.
///
/// ```
/// use mirrorset_ecs::{Registry, Source, World};
/// use mirrorset_history::{RegisterHistory, TextForm};
///
/// let mut registry = Registry::new();
/// registry.keep::<u32>("health")?.saved();
/// let mut world = World::new();
/// let unit = world.spawn((10_u32,));
///
/// let health = TextForm::of(&registry, Source::component::<u32>()).unwrap();
/// health.write(&mut world, unit, "7")?;
/// assert!(health.write(&mut world, unit, "-1").is_err());
/// assert_eq!(health.read(&world, unit)?.unwrap(), "7");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct TextForm {
    entry: Entry,
    printer: Option<Printer>,
}

impl TextForm {
    /// That of a type which the registry keeps or leaves out.
    pub fn of(registry: &Registry, source: Source) -> Option<Self> {
        let Some(registration) = registry.get(source) else {
            let entry = Entry::child_of();
            return (entry.source == source).then_some(Self { entry, printer: None });
        };
        Some(Self { entry: Entry::of(registration)?, printer: registration.capability::<Printer>().copied() })
    }

    /// The type's registered name.
    pub fn name(&self) -> &str {
        &self.entry.name
    }

    /// Whether the type is saved, or is a kept relation. Any other can only be [printed](Self::printed).
    pub fn is_writable(&self) -> bool {
        self.entry.codec().is_some() || self.entry.links().is_some()
    }

    /// The owner's value, if it has one and the type is registered as printed.
    pub fn printed<'w>(&self, world: &'w World, owner: Entity) -> Option<&'w dyn Debug> {
        (self.printer?.0)(world, owner)
    }

    /// The owner's value, if it has one and the type is writable.
    ///
    /// # Errors
    ///
    /// [`DataError::BadValue`] if it cannot be serialised.
    pub fn read(&self, world: &World, owner: Entity) -> Result<Option<String>, DataError> {
        Ok(match self.entry.links() {
            Some(links) => links.place_of(world, owner).map(|place| place.parent.to_string()),
            None => self.entry.encode(world, self.owner(owner), &|target| target)?.map(|value| value.to_string()),
        })
    }

    /// As [`read`](Self::read), but it stops going through a collection once the text is longer than `bytes`. What comes
    /// after those bytes may lack items, and so may any part of a hash map or set. Show it, and never write it back.
    ///
    /// # Errors
    ///
    /// As [`read`](Self::read).
    pub fn read_start(&self, world: &World, owner: Entity, bytes: usize) -> Result<Option<String>, DataError> {
        let Some(codec) = self.entry.codec() else { return self.read(world, owner) };
        let owner = self.owner(owner);
        let value = codec.encode_start(world, owner, bytes).transpose();
        Ok(value.map_err(|cause| bad_value(self.name(), owner, cause))?.map(|value| value.to_string()))
    }

    /// Gives the owner a value, in place of any that it has.
    ///
    /// # Errors
    ///
    /// If the text does not fit the type, the type is not writable, the owner or parent is not alive, or the link would make
    /// a cycle. The world is then as it was.
    pub fn write(&self, world: &mut World, owner: Entity, text: &str) -> Result<(), DataError> {
        let owner = self.living_owner(world, owner)?;
        let refusal = |cause: &dyn fmt::Display| bad_value(self.name(), owner, cause);
        if let Some(links) = self.entry.links() {
            let parent = text.trim().parse::<Entity>().map_err(|cause| refusal(&cause))?;
            return Ok((links.set_parent)(world, owner, parent)?);
        }
        let mut batch = self.batch()?;
        let value: Value = serde_json::from_str(text).map_err(|cause| refusal(&cause))?;
        batch.decode(owner, &value, &|target| target).map_err(|cause| refusal(&cause))?;
        batch.insert(world, &[]);
        Ok(())
    }

    /// Takes away the owner's value, if it has one.
    ///
    /// # Errors
    ///
    /// If the type is not writable, or the owner is not alive.
    pub fn remove(&self, world: &mut World, owner: Entity) -> Result<(), DataError> {
        let owner = self.living_owner(world, owner)?;
        match self.entry.links() {
            Some(links) => _ = (links.remove_parent)(world, owner),
            None => self.batch()?.insert(world, &[owner]),
        }
        Ok(())
    }

    fn batch(&self) -> Result<Box<dyn Batch>, DataError> {
        let batch = self.entry.codec().and_then(|codec| codec.batch(codec.version()));
        batch.ok_or(DataError::NoSavedForm { type_name: self.entry.source.type_name() })
    }

    fn is_resource(&self) -> bool {
        self.entry.source.kind() == SourceKind::Resource
    }

    fn owner(&self, entity: Entity) -> Entity {
        if self.is_resource() { NO_OWNER } else { entity }
    }

    fn living_owner(&self, world: &World, entity: Entity) -> Result<Entity, WorldError> {
        if self.is_resource() || world.contains(entity) {
            Ok(self.owner(entity))
        } else {
            Err(WorldError::NoSuchEntity(entity))
        }
    }
}

impl Debug for TextForm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("TextForm").field(&self.entry.name).finish()
    }
}
