use std::any::type_name;
use std::cell::Cell;

use mirrorset_ecs::Entity;
use serde::ser::{self, Error as _, Serialize, SerializeMap, Serializer};

use super::entries::Entries;
use super::value::escape;
use super::{Error, Key, MapLink, Value, float, tag};

/// How deep a value may nest. With the file's own levels, it stays within the 128 that serde_json
/// reads, so whatever is saved can be loaded.
const MAX_DEPTH: usize = 100;

pub(crate) fn encode<T: Serialize>(value: &T, map_link: MapLink<'_>) -> Result<Value, Error> {
    value.serialize(Encoder { map_link, depth: 0, budget: None })
}

/// Leaves out items that could only come after the first `bytes` of the text.
pub(crate) fn encode_start<T: Serialize>(value: &T, bytes: usize) -> Result<Value, Error> {
    // Each item takes at least a byte.
    let budget = Cell::new(bytes.saturating_add(1));
    value.serialize(Encoder { map_link: &|target| target, depth: 0, budget: Some(&budget) })
}

#[derive(Clone, Copy)]
struct Encoder<'a> {
    map_link: MapLink<'a>,
    depth: usize,
    /// How many more items of collections are wanted, if not all.
    budget: Option<&'a Cell<usize>>,
}

impl<'a> Encoder<'a> {
    fn deeper(self, levels: usize) -> Result<Self, Error> {
        if self.depth + levels > MAX_DEPTH {
            return Err(Error::custom(format_args!("the value nests more than {MAX_DEPTH} levels deep")));
        }
        Ok(Self { depth: self.depth + levels, ..self })
    }

    fn wants_item(self) -> bool {
        self.budget.is_none_or(|left| left.replace(left.get().saturating_sub(1)) > 0)
    }

    fn compound(self, levels: usize, variant: Option<&'static str>) -> Result<Compound<'a>, Error> {
        Ok(Compound { inner: self.deeper(levels)?, variant, items: Vec::new(), fields: Vec::new() })
    }
}

/// Whether a collection's order differs from run to run. serde shows nothing of it but its type.
fn is_hashed<Collection>() -> bool {
    let path = type_name::<Collection>().split('<').next().unwrap_or_default();
    path.ends_with("::HashMap") || path.ends_with("::HashSet")
}

macro_rules! widen {
    ($($method:ident($narrow:ty) => $wide:ident,)+) => {
        $(fn $method(self, value: $narrow) -> Result<Value, Error> {
            self.$wide(value.into())
        })+
    };
}

impl<'a> Serializer for Encoder<'a> {
    type Ok = Value;
    type Error = Error;
    type SerializeSeq = Compound<'a>;
    type SerializeTuple = Compound<'a>;
    type SerializeTupleStruct = Compound<'a>;
    type SerializeTupleVariant = Compound<'a>;
    type SerializeMap = Entries<Self>;
    type SerializeStruct = Compound<'a>;
    type SerializeStructVariant = Compound<'a>;

    widen! {
        serialize_i8(i8) => serialize_i128,
        serialize_i16(i16) => serialize_i128,
        serialize_i32(i32) => serialize_i128,
        serialize_i64(i64) => serialize_i128,
        serialize_u8(u8) => serialize_u128,
        serialize_u16(u16) => serialize_u128,
        serialize_u32(u32) => serialize_u128,
        serialize_u64(u64) => serialize_u128,
    }

    fn serialize_i128(self, value: i128) -> Result<Value, Error> {
        let narrow = value.try_into().map(Value::Unsigned).or_else(|_| value.try_into().map(Value::Negative));
        Ok(narrow.unwrap_or_else(|_| Value::tagged(tag::INT, Value::Text(value.to_string()))))
    }

    fn serialize_u128(self, value: u128) -> Result<Value, Error> {
        Ok(value.try_into().map_or_else(|_| Value::tagged(tag::INT, Value::Text(value.to_string())), Value::Unsigned))
    }

    fn serialize_bool(self, value: bool) -> Result<Value, Error> {
        Ok(Value::Bool(value))
    }

    fn serialize_f32(self, value: f32) -> Result<Value, Error> {
        Ok(float::from_f32(value))
    }

    fn serialize_f64(self, value: f64) -> Result<Value, Error> {
        Ok(float::from_f64(value))
    }

    fn serialize_char(self, value: char) -> Result<Value, Error> {
        Ok(Value::Text(value.into()))
    }

    fn serialize_str(self, value: &str) -> Result<Value, Error> {
        Ok(Value::Text(value.to_owned()))
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Result<Value, Error> {
        self.collect_seq(bytes)
    }

    fn serialize_none(self) -> Result<Value, Error> {
        Ok(Value::Null)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<Value, Error> {
        let value = value.serialize(self.deeper(1)?)?;
        let ambiguous = value == Value::Null || value.as_tagged().is_some_and(|(name, _)| name == tag::SOME);
        Ok(if ambiguous { Value::tagged(tag::SOME, value) } else { value })
    }

    fn serialize_unit(self) -> Result<Value, Error> {
        Ok(Value::Null)
    }

    fn serialize_unit_struct(self, _: &'static str) -> Result<Value, Error> {
        Ok(Value::Null)
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Result<Value, Error> {
        self.serialize_str(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: &'static str, value: &T) -> Result<Value, Error> {
        let value = value.serialize(self)?;
        if name == Entity::SERDE_NAME
            && let Value::Text(id) = &value
            && let Ok(target) = id.parse::<Entity>()
        {
            return Ok(Value::tagged(tag::ENTITY, Value::Text((self.map_link)(target).to_string())));
        }
        Ok(value)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Result<Value, Error> {
        Ok(in_variant(Some(variant), value.serialize(self.deeper(1)?)?))
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Compound<'a>, Error> {
        self.compound(1, None)
    }

    fn serialize_tuple(self, _: usize) -> Result<Compound<'a>, Error> {
        self.compound(1, None)
    }

    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Result<Compound<'a>, Error> {
        self.compound(1, None)
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        _: usize,
    ) -> Result<Compound<'a>, Error> {
        self.compound(2, Some(name))
    }

    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Compound<'a>, Error> {
        self.compound(1, None)
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        _: usize,
    ) -> Result<Compound<'a>, Error> {
        self.compound(2, Some(name))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Entries<Self>, Error> {
        // As a list of pairs, a map takes three levels.
        Ok(Entries::new(self.deeper(3)?))
    }

    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> Result<Value, Error> {
        let inner = self.deeper(1)?;
        let wanted = items.into_iter().take_while(|_| self.wants_item());
        let mut items = wanted.map(|item| item.serialize(inner)).collect::<Result<Vec<_>, _>>()?;
        if is_hashed::<I>() {
            items.sort_by_cached_key(Value::to_string);
        }
        Ok(Value::Array(items))
    }

    fn collect_map<K: Serialize, V: Serialize, I: IntoIterator<Item = (K, V)>>(
        self,
        entries: I,
    ) -> Result<Value, Error> {
        let mut map = self.serialize_map(None)?;
        let mut wanted = entries.into_iter().take_while(|_| self.wants_item());
        wanted.try_for_each(|(key, value)| map.serialize_entry(&key, &value))?;
        map.set_unordered(is_hashed::<I>());
        map.end()
    }
}

fn in_variant(variant: Option<&'static str>, value: Value) -> Value {
    match variant {
        Some(name) => Value::Object(vec![(escape(name), value)]),
        None => value,
    }
}

/// A sequence or struct in the making.
struct Compound<'a> {
    inner: Encoder<'a>,
    variant: Option<&'static str>,
    items: Vec<Value>,
    fields: Vec<(Key, Value)>,
}

macro_rules! compound {
    ($($Trait:ident::$method:ident($($key:ident)?) => $Kind:ident($list:ident),)+) => {
        $(impl ser::$Trait for Compound<'_> {
            type Ok = Value;
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(&mut self, $($key: &'static str,)? value: &T) -> Result<(), Error> {
                let value = value.serialize(self.inner)?;
                self.$list.push(($(escape($key),)? value));
                Ok(())
            }

            fn end(self) -> Result<Value, Error> {
                Ok(in_variant(self.variant, Value::$Kind(self.$list)))
            }
        })+
    };
}

compound! {
    SerializeSeq::serialize_element() => Array(items),
    SerializeTuple::serialize_element() => Array(items),
    SerializeTupleStruct::serialize_field() => Array(items),
    SerializeTupleVariant::serialize_field() => Array(items),
    SerializeStruct::serialize_field(key) => Object(fields),
    SerializeStructVariant::serialize_field(key) => Object(fields),
}
