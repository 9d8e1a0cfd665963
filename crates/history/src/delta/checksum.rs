//! A delta's CRC-32. It is part of the format, so the bytes that it covers must never change.
//!
//! It covers the contents and not one encoding of them, since a delta may travel in any format. What a JSON
//! library is free to change on the way, the order of keys and the spelling of numbers, does not count.

use mirrorset_ecs::Entity;

use super::Delta;
use super::message::ValueChanges;
use crate::json::Value;
use crate::kind::Move;

pub(super) const FIRST_CHECKED_VERSION: u64 = 2;

impl Delta {
    /// The checksum that it must carry.
    pub(super) fn due_checksum(&self) -> Option<u32> {
        let Self { version, sequence, despawned, spawned, components, resources, relations, checksum: _ } = self;
        (*version >= FIRST_CHECKED_VERSION).then(|| {
            let mut bytes = Bytes(Vec::new());
            bytes.word(*version);
            bytes.word(*sequence);
            bytes.list(despawned, Bytes::entity);
            bytes.list(spawned, Bytes::entity);
            bytes.list(components, Bytes::changes);
            bytes.list(resources, Bytes::changes);
            bytes.list(relations, |bytes, (name, moves)| {
                bytes.text(name);
                bytes.list(moves, Bytes::link);
            });
            crc32fast::hash(&bytes.0)
        })
    }
}

struct Bytes(Vec<u8>);

impl Bytes {
    fn word(&mut self, word: u64) {
        self.0.extend(word.to_le_bytes());
    }

    fn list<T>(&mut self, items: &[T], write: impl Fn(&mut Self, &T)) {
        self.word(items.len() as u64);
        items.iter().for_each(|item| write(self, item));
    }

    fn text(&mut self, text: &str) {
        self.word(text.len() as u64);
        self.0.extend(text.as_bytes());
    }

    fn entity(&mut self, entity: &Entity) {
        self.word(entity.to_bits());
    }

    fn link(&mut self, (child, place): &Move) {
        self.entity(child);
        self.list(place.as_slice(), |bytes, place| {
            bytes.entity(&place.parent);
            bytes.list(place.before.as_slice(), Self::entity);
        });
    }

    fn changes(&mut self, ValueChanges { name, version, set, removed }: &ValueChanges) {
        self.text(name);
        self.word((*version).into());
        self.list(set, |bytes, (owner, value)| {
            bytes.entity(owner);
            bytes.value(value);
        });
        self.list(removed, Self::entity);
    }

    /// Encoding and parsing both limit a value's depth.
    fn value(&mut self, value: &Value) {
        match value {
            Value::Null => self.0.push(b'n'),
            Value::Bool(value) => self.0.push(if *value { b't' } else { b'f' }),
            Value::Unsigned(number) => self.whole((*number).into()),
            Value::Negative(number) => self.whole((*number).into()),
            Value::Float(number) if (*number as i64 as f64).to_bits() == number.to_bits() => {
                self.whole(*number as i128);
            }
            Value::Float(number) => {
                self.0.push(b'.');
                self.word(number.to_bits());
            }
            Value::Text(text) => {
                self.0.push(b'"');
                self.text(text);
            }
            Value::Array(items) => {
                self.0.push(b'[');
                self.list(items, Self::value);
            }
            Value::Object(entries) => {
                let mut sorted: Vec<_> = entries.iter().collect();
                sorted.sort_by_key(|(key, _)| key);
                self.0.push(b'{');
                self.list(&sorted, |bytes, (key, value)| {
                    bytes.text(key);
                    bytes.value(value);
                });
            }
        }
    }

    fn whole(&mut self, number: i128) {
        self.0.push(b'#');
        self.0.extend(number.to_le_bytes());
    }
}
