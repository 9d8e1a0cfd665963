//! Maps, in an order that is the same on every run.

use std::any::type_name;

use serde::ser::{Error as _, Serialize, SerializeMap, Serializer};

use super::value::escape;
use super::{Error, Value, tag};

struct Entry {
    key: Value,
    value: Value,
    /// Whether its place may differ from run to run.
    is_unordered: bool,
}

/// A map in the making, whose keys and values `S` encodes.
pub(super) struct Entries<S> {
    encoder: S,
    entries: Vec<Entry>,
}

impl<S> Entries<S> {
    pub(super) fn new(encoder: S) -> Self {
        Self { encoder, entries: Vec::new() }
    }

    /// For a caller that knows which collection the entries came from.
    pub(super) fn set_unordered(&mut self, is_unordered: bool) {
        self.entries.iter_mut().for_each(|entry| entry.is_unordered = is_unordered);
    }
}

impl<S: Serializer<Ok = Value, Error = Error> + Copy> SerializeMap for Entries<S> {
    type Ok = Value;
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Error> {
        // serde hides the type of a map that is flattened or internally tagged, so it may be hashed. Such
        // a map's keys come as references, and the names of the fields around it as `str`.
        let is_unordered = type_name::<T>().starts_with('&');
        self.entries.push(Entry { key: key.serialize(self.encoder)?, value: Value::Null, is_unordered });
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        let entry = self.entries.last_mut().ok_or_else(|| Error::custom("a map's value came before its key"))?;
        entry.value = value.serialize(self.encoder)?;
        Ok(())
    }

    fn end(mut self) -> Result<Value, Error> {
        for run in self.entries.chunk_by_mut(|a, b| a.is_unordered && b.is_unordered) {
            run.sort_by_cached_key(|entry| (entry.key.to_string(), entry.value.to_string()));
        }
        let text = |entry: &Entry| if let Value::Text(key) = &entry.key { Some(escape(key.clone())) } else { None };
        let keys: Option<Vec<_>> = self.entries.iter().map(text).collect();
        let entries = self.entries.into_iter();
        Ok(match keys {
            Some(keys) => Value::Object(keys.into_iter().zip(entries.map(|entry| entry.value)).collect()),
            None => {
                let pairs = entries.map(|entry| Value::Array(vec![entry.key, entry.value]));
                Value::tagged(tag::MAP, Value::Array(pairs.collect()))
            }
        })
    }
}
