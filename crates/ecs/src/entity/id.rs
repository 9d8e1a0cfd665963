use std::error::Error;
use std::fmt;
use std::num::{NonZeroU32, NonZeroU64};
use std::str::FromStr;

/// The id of one entity: a slot and the generation of that slot's owner, in 8 bytes.
///
/// An id is never issued twice, so a stale one reaches nothing. Only restoring a snapshot or a
/// checkpoint takes ids back. Ids order by slot, then generation, and print and parse as `12v1`.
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

impl FromStr for Entity {
    type Err = ParseEntityError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text == "dangling" {
            return Ok(Self::DANGLING);
        }
        let (index, generation) = text.split_once('v').ok_or(ParseEntityError)?;
        let numbers = index.parse().ok().zip(generation.parse().ok());
        numbers.map(|(index, generation)| Self::new(index, generation)).ok_or(ParseEntityError)
    }
}

/// Text that no [`Entity`] prints as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParseEntityError;

impl fmt::Display for ParseEntityError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("expected an entity id such as \"12v1\"")
    }
}

impl Error for ParseEntityError {}
