//! One type's values to and from JSON, in its present version and its earlier ones.

use std::collections::BTreeMap;
use std::sync::Arc;

use mirrorset_ecs::{Component, Entity, World};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::json::{self, MapLink, Value};
use crate::kind::Values;

/// The version of a type that has no migrations.
pub(crate) const FIRST_VERSION: u32 = 1;

pub(crate) trait Codec: Send + Sync {
    fn version(&self) -> u32;

    /// `None` if the owner has no such value.
    fn encode(&self, world: &World, owner: Entity, map_link: MapLink<'_>) -> Option<Result<Value, json::Error>>;

    /// The same, but right only for the first `bytes` of its text.
    fn encode_start(&self, world: &World, owner: Entity, bytes: usize) -> Option<Result<Value, json::Error>>;

    /// An empty batch for data of this version, if there is a way to read it.
    fn batch(&self, version: u32) -> Option<Box<dyn Batch>>;
}

/// Values that have been read, and wait until all the others have been too.
pub(crate) trait Batch {
    fn decode(&mut self, owner: Entity, value: &Value, map_link: MapLink<'_>) -> Result<(), json::Error>;

    /// Removes the values of `removed`, and inserts these.
    fn insert(self: Box<Self>, world: &mut World, removed: &[Entity]);

    /// Makes these the world's only values of their type.
    fn make_only(self: Box<Self>, world: &mut World);
}

type Decode<T> = Arc<dyn Fn(&Value, MapLink<'_>) -> Result<T, json::Error> + Send + Sync>;

#[derive(Clone)]
pub(crate) struct SerdeCodec<T> {
    values: Values<T>,
    migrations: BTreeMap<u32, Decode<T>>,
}

impl<T: 'static> SerdeCodec<T> {
    pub(crate) fn new(values: Values<T>) -> Self {
        Self { values, migrations: BTreeMap::new() }
    }

    pub(crate) fn add_migration<Old: DeserializeOwned>(
        &mut self,
        version: u32,
        migrate: impl Fn(Old) -> T + Send + Sync + 'static,
    ) {
        self.migrations.insert(version, Arc::new(move |value, map_link| json::decode(value, map_link).map(&migrate)));
    }
}

impl<T: Component + Clone + Serialize + DeserializeOwned> Codec for SerdeCodec<T> {
    fn version(&self) -> u32 {
        self.migrations.last_key_value().map_or(FIRST_VERSION, |(latest, _)| latest + 1)
    }

    fn encode(&self, world: &World, owner: Entity, map_link: MapLink<'_>) -> Option<Result<Value, json::Error>> {
        Some(json::encode(self.values.get(world, owner)?, map_link))
    }

    fn encode_start(&self, world: &World, owner: Entity, bytes: usize) -> Option<Result<Value, json::Error>> {
        Some(json::encode_start(self.values.get(world, owner)?, bytes))
    }

    fn batch(&self, version: u32) -> Option<Box<dyn Batch>> {
        let decode: Decode<T> = match self.migrations.get(&version) {
            Some(migration) => Arc::clone(migration),
            None if version == self.version() => Arc::new(json::decode),
            None => return None,
        };
        Some(Box::new(Decoded { values: self.values, decode, rows: Vec::new() }))
    }
}

struct Decoded<T> {
    values: Values<T>,
    decode: Decode<T>,
    rows: Vec<(Entity, T)>,
}

impl<T: Component + Clone> Batch for Decoded<T> {
    fn decode(&mut self, owner: Entity, value: &Value, map_link: MapLink<'_>) -> Result<(), json::Error> {
        self.rows.push((owner, (self.decode)(value, map_link)?));
        Ok(())
    }

    fn insert(self: Box<Self>, world: &mut World, removed: &[Entity]) {
        self.values.write(world, removed.iter().map(|&owner| (owner, None)));
        self.values.write(world, self.rows.into_iter().map(|(owner, value)| (owner, Some(value))));
    }

    fn make_only(self: Box<Self>, world: &mut World) {
        self.values.make_only(world, &self.rows);
    }
}
