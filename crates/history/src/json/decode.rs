use mirrorset_ecs::Entity;
use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{DeserializeOwned, Deserializer, Error as _, IntoDeserializer, Visitor};
use serde::forward_to_deserialize_any;

use super::{Error, Key, MapLink, Value, float, tag};

pub(crate) fn decode<T: DeserializeOwned>(value: &Value, map_link: MapLink<'_>) -> Result<T, Error> {
    T::deserialize(Decoder { input: Input::Value(value), map_link })
}

#[derive(Clone, Copy)]
enum Input<'de> {
    Value(&'de Value),
    Key(&'de str),
}

/// Tags are resolved in `deserialize_any`, so they also work where serde buffers its input, as it
/// does for flattened structs and untagged enums.
#[derive(Clone, Copy)]
struct Decoder<'de> {
    input: Input<'de>,
    map_link: MapLink<'de>,
}

impl<'de> Decoder<'de> {
    fn at(self, value: &'de Value) -> Self {
        Self { input: Input::Value(value), ..self }
    }

    fn tagged(self) -> Option<(&'de str, &'de Value)> {
        let Input::Value(value) = self.input else { return None };
        value.as_tagged()
    }

    fn entries(self, entries: &'de [(Key, Value)]) -> MapDeserializer<'de, impl Iterator<Item = (Self, Self)>, Error> {
        MapDeserializer::new(entries.iter().map(move |(key, value)| {
            let key = if key.starts_with("$$") { &key[1..] } else { key };
            (Self { input: Input::Key(key), ..self }, self.at(value))
        }))
    }

    fn visit_tagged<V: Visitor<'de>>(self, name: &str, content: &'de Value, visitor: V) -> Result<V::Value, Error> {
        let invalid = || Error::custom(format_args!("{content} is not a valid {name:?}"));
        match (name, content) {
            (tag::SOME, _) => visitor.visit_some(self.at(content)),
            (tag::ENTITY, Value::Text(id)) => {
                visitor.visit_string((self.map_link)(id.parse().map_err(|_| invalid())?).to_string())
            }
            (tag::FLOAT, Value::Text(text)) => visitor.visit_f64(float::parse(text).ok_or_else(invalid)?),
            (tag::INT, Value::Text(digits)) => match digits.parse() {
                Ok(unsigned) => visitor.visit_u128(unsigned),
                Err(_) => visitor.visit_i128(digits.parse().map_err(|_| invalid())?),
            },
            (tag::MAP, Value::Array(pairs)) => {
                let pair = |pair: &'de Value| match pair {
                    Value::Array(pair) if pair.len() == 2 => Ok((self.at(&pair[0]), self.at(&pair[1]))),
                    _ => Err(Error::custom(format_args!("{pair} is not a key and a value"))),
                };
                let pairs = pairs.iter().map(pair).collect::<Result<Vec<_>, _>>()?;
                MapDeserializer::new(pairs.into_iter()).deserialize_any(visitor)
            }
            (tag::ENTITY | tag::FLOAT | tag::INT | tag::MAP, _) => Err(invalid()),
            _ => Err(Error::custom(format_args!("unknown tag {name:?}; write a key of that name as \"${name}\""))),
        }
    }
}

impl<'de> IntoDeserializer<'de, Error> for Decoder<'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> Deserializer<'de> for Decoder<'de> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if let Some((name, content)) = self.tagged() {
            return self.visit_tagged(name, content, visitor);
        }
        match self.input {
            Input::Key(key) => visitor.visit_borrowed_str(key),
            Input::Value(Value::Null) => visitor.visit_unit(),
            Input::Value(Value::Bool(value)) => visitor.visit_bool(*value),
            Input::Value(Value::Unsigned(value)) => visitor.visit_u64(*value),
            Input::Value(Value::Negative(value)) => visitor.visit_i64(*value),
            Input::Value(Value::Float(value)) => visitor.visit_f64(*value),
            Input::Value(Value::Text(value)) => visitor.visit_borrowed_str(value),
            Input::Value(Value::Array(items)) => {
                SeqDeserializer::new(items.iter().map(|item| self.at(item))).deserialize_any(visitor)
            }
            Input::Value(Value::Object(entries)) => self.entries(entries).deserialize_any(visitor),
        }
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if let Some((tag::FLOAT, Value::Text(text))) = self.tagged()
            && let Some(nan) = float::parse(text).and_then(float::narrow_nan)
        {
            return visitor.visit_f32(nan);
        }
        match self.input {
            Input::Value(&Value::Float(value)) if (value as f32).is_infinite() => {
                Err(Error::custom(format_args!("{value:e} is too large for an f32")))
            }
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match (self.input, self.tagged()) {
            (Input::Value(Value::Null), _) => visitor.visit_none(),
            (_, Some((tag::SOME, content))) => visitor.visit_some(self.at(content)),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &'static str, visitor: V) -> Result<V::Value, Error> {
        // A bare id would pass unmapped, and so reach some other entity.
        if name == Entity::SERDE_NAME && !matches!(self.tagged(), Some((tag::ENTITY, _))) {
            return Err(Error::custom(r#"expected a link to an entity, such as {"$entity": "12v1"}"#));
        }
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        match self.input {
            Input::Key(name) => visitor.visit_enum(name.into_deserializer()),
            Input::Value(Value::Text(name)) => visitor.visit_enum(name.as_str().into_deserializer()),
            Input::Value(Value::Object(entries)) if entries.len() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(self.entries(entries)))
            }
            Input::Value(_) => self.deserialize_any(visitor),
        }
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f64 char str string bytes byte_buf unit unit_struct
        seq tuple tuple_struct map struct identifier ignored_any
    }
}
