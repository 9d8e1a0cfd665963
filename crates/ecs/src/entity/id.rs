use std::fmt;
use std::num::{NonZeroU32, NonZeroU64};

/// The id of one entity: a slot and the generation of that slot's owner, in 8 bytes.
///
/// An id is never issued twice, so a stale one reaches nothing. Only a [restore](crate::rewind) takes
/// ids back. Ids order by slot, then generation.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Entity(NonZeroU64);

impl Entity {
    /// An id that is alive in no world, for a link that has no target yet.
    pub const DANGLING: Self = Self::new(u32::MAX, NonZeroU32::MAX);

    #[inline]
    pub(crate) const fn new(index: u32, generation: NonZeroU32) -> Self {
        let bits = (index as u64) << 32 | generation.get() as u64;
        Self(NonZeroU64::new(bits).expect("the generation is not zero"))
    }

    /// The first owner of a slot.
    #[inline]
    pub(crate) const fn first_in(index: u32) -> Self {
        Self::new(index, NonZeroU32::MIN)
    }

    /// The slot: a small number that no other living entity has, fit to index a side table.
    #[inline]
    pub const fn index(self) -> u32 {
        (self.0.get() >> 32) as u32
    }

    #[inline]
    pub(crate) const fn generation(self) -> u32 {
        self.0.get() as u32
    }

    /// The slot's next owner, or `None` once its generations are used up and it must retire.
    #[inline]
    pub(crate) fn successor(self) -> Option<Self> {
        if self.generation() == u32::MAX { None } else { NonZeroU64::new(self.0.get() + 1).map(Self) }
    }

    /// The id that prints as `text`, such as `12v1`.
    pub fn parse(text: &str) -> Option<Self> {
        if text == "dangling" {
            return Some(Self::DANGLING);
        }
        let (index, generation) = text.split_once('v')?;
        Some(Self::new(index.parse().ok()?, generation.parse().ok()?))
    }

    /// The id as a number, which [`Entity::from_bits`] turns back.
    #[inline]
    pub const fn to_bits(self) -> u64 {
        self.0.get()
    }

    /// The id that [`Entity::to_bits`] gave, or `None` for a number that no id has.
    #[inline]
    pub fn from_bits(bits: u64) -> Option<Self> {
        let generation = NonZeroU32::new(bits as u32)?;
        Some(Self::new((bits >> 32) as u32, generation))
    }
}

impl fmt::Debug for Entity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Display for Entity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::DANGLING {
            return f.write_str("dangling");
        }
        write!(f, "{}v{}", self.index(), self.generation())
    }
}

/// An id is its printed form in readable formats, and its bits in the others.
#[cfg(feature = "serde")]
mod serde_impls {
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
            Entity::parse(text).ok_or_else(|| E::invalid_value(Unexpected::Str(text), &self))
        }

        fn visit_u64<E: Error>(self, bits: u64) -> Result<Entity, E> {
            Entity::from_bits(bits).ok_or_else(|| E::invalid_value(Unexpected::Unsigned(bits), &self))
        }
    }
}
