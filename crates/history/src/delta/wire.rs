//! Reads a delta of any known version. A binary format does not name its fields, so there the version
//! says which ones follow.

use std::fmt;

use mirrorset_ecs::Entity;
use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::Delta;
use super::checksum::FIRST_CHECKED_VERSION;
use super::message::ValueChanges;
use crate::error::DataError;
use crate::kind::Move;

const FIELDS: &[&str] =
    &["version", "sequence", "despawned", "spawned", "components", "resources", "relations", "checksum"];

/// A delta in a format that names its fields.
#[derive(Deserialize)]
#[serde(remote = "Delta", deny_unknown_fields)]
struct Named {
    #[serde(deserialize_with = "named_version")]
    version: u64,
    sequence: u64,
    despawned: Vec<Entity>,
    spawned: Vec<Entity>,
    components: Vec<ValueChanges>,
    resources: Vec<ValueChanges>,
    relations: Vec<(String, Vec<Move>)>,
    checksum: Option<u32>,
}

impl<'de> Deserialize<'de> for Delta {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_struct("Delta", FIELDS, DeltaVisitor)
    }
}

struct DeltaVisitor;

impl<'de> Visitor<'de> for DeltaVisitor {
    type Value = Delta;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a delta")
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Delta, A::Error> {
        Named::deserialize(MapAccessDeserializer::new(fields))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<Delta, A::Error> {
        let version = known_version(next(&mut fields)?)?;
        Ok(Delta {
            version,
            sequence: next(&mut fields)?,
            despawned: next(&mut fields)?,
            spawned: next(&mut fields)?,
            components: next(&mut fields)?,
            resources: next(&mut fields)?,
            relations: next(&mut fields)?,
            checksum: if version < FIRST_CHECKED_VERSION { None } else { next(&mut fields)? },
        })
    }
}

fn next<'de, T: Deserialize<'de>, A: SeqAccess<'de>>(fields: &mut A) -> Result<T, A::Error> {
    fields.next_element()?.ok_or_else(|| Error::custom("the delta ends before its last field"))
}

fn named_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
    known_version(u64::deserialize(deserializer)?)
}

fn known_version<E: Error>(version: u64) -> Result<u64, E> {
    match version {
        0 => Err(E::custom("a delta needs a \"version\" that is a whole number from 1")),
        1..=Delta::FORMAT_VERSION => Ok(version),
        found => Err(E::custom(DataError::NewerFormat { found, supported: Delta::FORMAT_VERSION })),
    }
}
