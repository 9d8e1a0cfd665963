use std::fmt;
use std::num::NonZeroU32;

use slotmap::{Key, KeyData};

slotmap::new_key_type! {
    pub(crate) struct NodeKey;
}

/// A view's name for one node of its host. It is generational: a destroyed node's id is never reused.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub(crate) NodeKey);

impl NodeId {
    /// A small number, above zero, that no other living node of the view has. Later nodes reuse it.
    #[inline]
    pub fn index(self) -> u32 {
        self.0.data().as_ffi() as u32
    }

    #[inline]
    pub(super) fn generation(self) -> NonZeroU32 {
        NonZeroU32::new((self.0.data().as_ffi() >> 32) as u32).unwrap_or(NonZeroU32::MIN)
    }

    pub(super) fn from_parts(index: u32, generation: NonZeroU32) -> Self {
        Self(KeyData::from_ffi(u64::from(generation.get()) << 32 | u64::from(index)).into())
    }
}

impl fmt::Debug for NodeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "node {:?}", self.0.data())
    }
}

/// The number of a push that sent something. The default comes before the first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PushId(u64);

impl PushId {
    pub(crate) fn next(self) -> Self {
        Self(self.0 + 1)
    }
}
