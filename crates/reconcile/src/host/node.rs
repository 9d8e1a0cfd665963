use std::fmt;
use std::num::NonZeroU32;

/// A view's name for one node of its host. It is generational: a destroyed node's id is never reused.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId {
    index: u32,
    generation: NonZeroU32,
}

impl NodeId {
    /// The host's root, within the engine. A host knows it as a parent of `None`.
    pub(crate) const HOST: Self = Self { index: 0, generation: NonZeroU32::MIN };

    /// A small number, above zero, that no other living node of the view has. Later nodes reuse it.
    #[inline]
    pub fn index(self) -> u32 {
        self.index
    }

    #[inline]
    pub(crate) fn generation(self) -> NonZeroU32 {
        self.generation
    }

    #[inline]
    pub(crate) fn first_at(index: u32) -> Self {
        Self { index, generation: NonZeroU32::MIN }
    }

    /// The index's next node, or `None` once its generations are used up.
    #[inline]
    pub(crate) fn successor(self) -> Option<Self> {
        Some(Self { generation: self.generation.checked_add(1)?, ..self })
    }

    /// The id that lies this far on in the same instance.
    #[inline]
    pub(crate) fn offset(self, parts: u32) -> Self {
        Self { index: self.index + parts, ..self }
    }

    /// What a host calls this node when it is a parent.
    #[inline]
    pub(crate) fn as_parent(self) -> Option<Self> {
        (self.index != Self::HOST.index).then_some(self)
    }

    #[inline]
    pub(crate) fn from_parts(index: u32, generation: NonZeroU32) -> Self {
        Self { index, generation }
    }
}

impl fmt::Debug for NodeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "node {}v{}", self.index, self.generation)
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
