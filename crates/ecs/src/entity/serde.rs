//! An id is its printed form in readable formats, and its bits in the others.

use std::fmt;

use serde::de::{Error, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Entity;

impl Entity {
    /// The name of the newtype struct that an id serialises as, by which a format can tell links
    /// from other text.
    pub const SERDE_NAME: &str = "MirrorsetEntity";
}

impl Serialize for Entity {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.serialize_newtype_struct(Self::SERDE_NAME, &self.to_string())
        } else {
            serializer.serialize_newtype_struct(Self::SERDE_NAME, &self.to_bits())
        }
    }
}

impl<'de> Deserialize<'de> for Entity {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(Self::SERDE_NAME, IdVisitor)
    }
}

struct IdVisitor;

impl<'de> Visitor<'de> for IdVisitor {
    type Value = Entity;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an entity id such as \"12v1\"")
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, inner: D) -> Result<Entity, D::Error> {
        if inner.is_human_readable() { inner.deserialize_any(self) } else { inner.deserialize_u64(self) }
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Entity, E> {
        text.parse().map_err(|_| E::invalid_value(Unexpected::Str(text), &self))
    }

    fn visit_u64<E: Error>(self, bits: u64) -> Result<Entity, E> {
        Entity::from_bits(bits).ok_or_else(|| E::invalid_value(Unexpected::Unsigned(bits), &self))
    }
}
