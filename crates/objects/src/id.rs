use std::fmt;
use std::num::NonZeroU64;

const INDEX_BITS: u32 = 28;
const GENERATION_BITS: u32 = 20;

pub(crate) const MAX_INDEX: usize = (1 << INDEX_BITS) - 1;
pub(crate) const FIRST_GENERATION: u32 = 1;
pub(crate) const LAST_GENERATION: u32 = (1 << GENERATION_BITS) - 1;

/// Tells a pool from the other living pools of its graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PoolId(pub(crate) u16);

impl PoolId {
    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0.into()
    }
}

/// The id of one object: its pool, its slot there and that slot's generation, in 8 bytes.
///
/// A graph never issues an id twice, so a stale one reaches nothing. An id has no meaning in
/// another graph. It prints as `pool:slot` `v` `generation`, such as `2:17v1`.
///
/// The pool takes 16 bits, the slot 28 and the generation 20. A slot retires when its generations run out, and a pool
/// that reuses a dropped pool's number starts above that pool's generations.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectId(NonZeroU64);

impl ObjectId {
    #[inline]
    pub(crate) fn new(pool: PoolId, index: usize, generation: u32) -> Self {
        debug_assert!(index <= MAX_INDEX && generation <= LAST_GENERATION);
        let slot = u64::from(pool.0) << INDEX_BITS | index as u64;
        Self(NonZeroU64::new(slot << GENERATION_BITS | u64::from(generation)).expect("the generation is not zero"))
    }

    /// The pool that issued the id.
    #[inline]
    pub const fn pool(self) -> PoolId {
        PoolId((self.0.get() >> (INDEX_BITS + GENERATION_BITS)) as u16)
    }

    /// The slot: a small number that no other living object of the pool has, fit to index a side table.
    #[inline]
    pub const fn index(self) -> usize {
        (self.0.get() >> GENERATION_BITS) as usize & MAX_INDEX
    }

    #[inline]
    pub(crate) const fn generation(self) -> u32 {
        self.0.get() as u32 & LAST_GENERATION
    }

    /// The slot's next owner, or `None` once its generations are used up and it must retire.
    pub(crate) fn successor(self) -> Option<Self> {
        (self.generation() < LAST_GENERATION).then(|| Self::new(self.pool(), self.index(), self.generation() + 1))
    }

    /// The id as a number, which [`ObjectId::from_bits`] turns back.
    #[inline]
    pub const fn to_bits(self) -> u64 {
        self.0.get()
    }

    /// The id that [`ObjectId::to_bits`] gave, or `None` for a number that no id has.
    pub fn from_bits(bits: u64) -> Option<Self> {
        NonZeroU64::new(bits).map(Self).filter(|id| id.generation() >= FIRST_GENERATION)
    }
}

impl fmt::Debug for ObjectId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Display for ObjectId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}v{}", self.pool().0, self.index(), self.generation())
    }
}
