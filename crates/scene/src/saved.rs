//! The saved forms of the components that have rules to keep.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::components::{ArchetypeName, Extras, Name};
use crate::file::SceneFile;
use crate::json::ValueKind;

impl Serialize for Name {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.all())
    }
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let names = Vec::<String>::deserialize(deserializer)?;
        let (first, others) = names.split_first().ok_or_else(|| Error::invalid_length(0, &"at least one name"))?;
        Ok(Self::with_others(first, others.iter().map(String::as_str)))
    }
}

impl Serialize for ArchetypeName {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for ArchetypeName {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(|name| Self(name.into()))
    }
}

/// As text, which keeps every digit of a number and works in any format.
impl Serialize for Extras {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Extras {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let file = SceneFile::parse("extras", String::deserialize(deserializer)?).map_err(Error::custom)?;
        if file.root().kind() != ValueKind::Object {
            return Err(Error::custom(file.root().expected("the text of a JSON object")));
        }
        Self::new(file.root().keyed()).map_err(Error::custom)
    }
}
