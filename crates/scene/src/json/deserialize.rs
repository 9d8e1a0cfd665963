//! Reads a [`Value`] through serde, as leniently as the rest of a scene file is read.

use std::fmt;

use serde::de::value::{BorrowedStrDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{
    self, Deserialize, DeserializeSeed, Deserializer, EnumAccess, IntoDeserializer, VariantAccess, Visitor,
};

use super::value::{Value, ValueError, ValueKind};
use crate::fold::fold;

impl<'d> Value<'d> {
    /// Reads it as any type that serde can. Fields and variants match in any letter case.
    ///
    /// # Errors
    ///
    /// If it does not fit `T`. The error points at the part that does not.
    pub fn parse<T: Deserialize<'d>>(self) -> Result<T, ValueError> {
        self.claim(T::deserialize(Reader::from(self)))
    }

    /// Points an error that has no place yet at this value.
    fn claim<T>(self, result: Result<T, ValueError>) -> Result<T, ValueError> {
        result.map_err(|error| ValueError { offset: error.offset.or(Some(self.offset())), ..error })
    }

    /// Whole numbers keep all their digits, which an `f64` would not.
    fn visit_number<V: Visitor<'d>>(self, visitor: V, is_whole: impl Fn(f64) -> bool) -> Result<V::Value, ValueError> {
        let word = self.word().unwrap_or_default().trim();
        self.claim(if let Ok(whole) = word.parse() {
            visitor.visit_u64(whole)
        } else if let Ok(whole @ ..0) = word.parse() {
            visitor.visit_i64(whole)
        } else {
            match self.number()? {
                number if is_whole(number) => visitor.visit_i64(number as i64),
                number => visitor.visit_f64(number),
            }
        })
    }

    fn entries(self, names: &'static [&'static str]) -> impl Iterator<Item = (Reader<'d>, Reader<'d>)> {
        self.keyed().map(move |(key, value)| (Reader { value: key, names }, value.into()))
    }
}

impl de::Error for ValueError {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self { offset: None, message: message.to_string() }
    }
}

struct Reader<'d> {
    value: Value<'d>,
    /// For a key: the fields or variants that it may name.
    names: &'static [&'static str],
}

impl<'d> From<Value<'d>> for Reader<'d> {
    fn from(value: Value<'d>) -> Self {
        Self { value, names: &[] }
    }
}

impl<'d> Reader<'d> {
    /// The text, spelled as the name that it matches.
    fn name(&self) -> Result<&'d str, ValueError> {
        let text = self.value.text()?;
        if self.names.contains(&text) {
            return Ok(text);
        }
        Ok(self.names.iter().copied().find(|name| fold(name) == fold(text)).unwrap_or(text))
    }
}

impl<'d> IntoDeserializer<'d, ValueError> for Reader<'d> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

macro_rules! forward {
    ($target:ident: $($method:ident)+) => {
        $(fn $method<V: Visitor<'d>>(self, visitor: V) -> Result<V::Value, ValueError> {
            self.$target(visitor)
        })+
    };
}

impl<'d> Deserializer<'d> for Reader<'d> {
    type Error = ValueError;

    forward!(deserialize_i64: deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i128);
    forward!(deserialize_i64: deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128);
    forward!(deserialize_str: deserialize_char deserialize_string deserialize_identifier);
    forward!(deserialize_any: deserialize_bytes deserialize_byte_buf deserialize_unit);

    fn deserialize_any<V: Visitor<'d>>(self, visitor: V) -> Result<V::Value, ValueError> {
        match self.value.kind() {
            ValueKind::Null => self.value.claim(visitor.visit_unit()),
            ValueKind::Bool => self.deserialize_bool(visitor),
            ValueKind::Number => self.value.visit_number(visitor, |_| false),
            ValueKind::Text => self.deserialize_str(visitor),
            ValueKind::List => self.deserialize_seq(visitor),
            ValueKind::Object => self.deserialize_map(visitor),
        }
    }

    fn deserialize_bool<V: Visitor<'d>>(self, visitor: V) -> Result<V::Value, ValueError> {
        let truth = self.value.word().and_then(|word| fold(word).parse().ok());
        self.value.claim(visitor.visit_bool(truth.ok_or_else(|| self.value.expected("true or false"))?))
    }

    fn deserialize_i64<V: Visitor<'d>>(self, visitor: V) -> Result<V::Value, ValueError> {
        const LARGEST_EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
        self.value.visit_number(visitor, |number| number.fract() == 0.0 && number.abs() < LARGEST_EXACT)
    }

    fn deserialize_f32<V: Visitor<'d>>(self, visitor: V) -> Result<V::Value, ValueError> {
        if (self.value.number()? as f32).is_infinite() {
            return Err(self.value.expected("a number that fits 32 bits"));
        }
        self.deserialize_f64(visitor)
    }

    fn deserialize_f64<V: Visitor<'d>>(self, visitor: V) -> Result<V::Value, ValueError> {
        self.value.claim(visitor.visit_f64(self.value.number()?))
    }

    fn deserialize_str<V: Visitor<'d>>(self, visitor: V) -> Result<V::Value, ValueError> {
        self.value.claim(visitor.visit_borrowed_str(self.name()?))
    }

    fn deserialize_option<V: Visitor<'d>>(self, visitor: V) -> Result<V::Value, ValueError> {
        let value = self.value;
        value.claim(if value.kind() == ValueKind::Null { visitor.visit_none() } else { visitor.visit_some(self) })
    }

    /// A marker is written as `true` or `{}`.
    fn deserialize_unit_struct<V: Visitor<'d>>(self, _: &'static str, visitor: V) -> Result<V::Value, ValueError> {
        let is_empty =
            matches!(self.value.kind(), ValueKind::Null | ValueKind::Object) && self.value.keyed().count() == 0;
        if !is_empty && self.value.parse() != Ok(true) {
            return Err(self.value.expected("true, or no such key"));
        }
        self.value.claim(visitor.visit_unit())
    }

    fn deserialize_newtype_struct<V: Visitor<'d>>(self, _: &'static str, visitor: V) -> Result<V::Value, ValueError> {
        self.value.claim(visitor.visit_newtype_struct(self))
    }

    fn deserialize_seq<V: Visitor<'d>>(self, visitor: V) -> Result<V::Value, ValueError> {
        self.value.claim(SeqDeserializer::new(self.value.items().map(Self::from)).deserialize_any(visitor))
    }

    fn deserialize_tuple<V: Visitor<'d>>(self, length: usize, visitor: V) -> Result<V::Value, ValueError> {
        if self.value.items().count() != length {
            return Err(self.value.expected(format_args!("a list of {length}")));
        }
        self.deserialize_seq(visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'d>>(
        self,
        _: &'static str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, ValueError> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_map<V: Visitor<'d>>(self, visitor: V) -> Result<V::Value, ValueError> {
        self.deserialize_struct("", &[], visitor)
    }

    fn deserialize_struct<V: Visitor<'d>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, ValueError> {
        if self.value.kind() != ValueKind::Object {
            return Err(self.value.expected("an object"));
        }
        self.value.claim(visitor.visit_map(MapDeserializer::new(self.value.entries(fields))))
    }

    fn deserialize_enum<V: Visitor<'d>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, ValueError> {
        self.value.claim(match self.value.entries(variants).next().filter(|_| self.value.keyed().count() == 1) {
            Some((name, content)) => visitor.visit_enum(Variant { name, content }),
            None => visitor.visit_enum(BorrowedStrDeserializer::new(Self { names: variants, ..self }.name()?)),
        })
    }

    fn deserialize_ignored_any<V: Visitor<'d>>(self, visitor: V) -> Result<V::Value, ValueError> {
        if let Some(skipped) = self.value.skipped {
            skipped.set(true);
        }
        visitor.visit_unit()
    }
}

/// An enum written as `{ name: content }`.
struct Variant<'d> {
    name: Reader<'d>,
    content: Reader<'d>,
}

impl<'d> EnumAccess<'d> for Variant<'d> {
    type Error = ValueError;
    type Variant = Reader<'d>;

    fn variant_seed<S: DeserializeSeed<'d>>(self, seed: S) -> Result<(S::Value, Reader<'d>), ValueError> {
        Ok((seed.deserialize(self.name)?, self.content))
    }
}

impl<'d> VariantAccess<'d> for Reader<'d> {
    type Error = ValueError;

    fn unit_variant(self) -> Result<(), ValueError> {
        self.value.parse()
    }

    fn newtype_variant_seed<S: DeserializeSeed<'d>>(self, seed: S) -> Result<S::Value, ValueError> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'d>>(self, length: usize, visitor: V) -> Result<V::Value, ValueError> {
        self.deserialize_tuple(length, visitor)
    }

    fn struct_variant<V: Visitor<'d>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, ValueError> {
        self.deserialize_struct("", fields, visitor)
    }
}
