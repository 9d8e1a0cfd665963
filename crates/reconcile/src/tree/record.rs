//! All that every instance stores: 16 bytes.

use std::num::NonZeroU32;

use mirrorset_ecs::Entity;

/// Where an instance is in its [lifecycle](super::lifecycle).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Life {
    Live,
    /// Its entity no longer matches. It keeps the nodes that it has, and is given no others.
    Exiting,
    /// It is hidden and kept, or owned by one that is. It keeps its nodes and state, and does no work.
    Paused,
    /// It is gone. Its row is free once the push has ended and its nodes have been destroyed.
    Unmounted,
}

/// How to find an instance's nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Nodes {
    None,
    /// Every part has one, whose id follows from the row.
    Computed,
    /// A node was refused, replaced or moved apart from the others, so a side table lists each part's.
    Listed,
}

/// Whether the host has a node where it is wanted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Placement {
    /// It is to be placed, once it and its parent exist.
    #[default]
    Pending,
    /// It has moved within its site. Either it or the siblings that it passed will be placed.
    Reordered,
    /// It is under the right parent, and in the right order among the other siblings that are placed.
    Placed,
}

#[derive(Clone, Copy, Debug)]
#[repr(u8)]
pub(crate) enum Flag {
    /// Nothing above it is closed, so it should have nodes.
    Visible = 1,
    /// It is in [`Work::queue`](super::Work::queue).
    Queued = 1 << 1,
    /// It has new nodes whose children are yet to be appended.
    Unassembled = 1 << 2,
    /// Its entity was despawned, so a living entity with the same id is another one.
    Orphaned = 1 << 3,
    /// Some of its nodes wait to be destroyed, so their ids cannot be issued again.
    Retiring = 1 << 4,
    /// Its relations put it inside itself.
    Cyclic = 1 << 5,
    /// A walk towards the root has passed it. It is clear between the steps of a commit.
    Visited = 1 << 6,
    /// Its own branch has paused it.
    Kept = 1 << 7,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Record {
    /// `None` in a rule that is mounted once.
    pub(crate) entity: Option<Entity>,
    /// That of its computed node ids. It rises each time that they are issued.
    pub(super) generation: NonZeroU32,
    pub(crate) life: Life,
    pub(crate) nodes: Nodes,
    /// That of its root.
    pub(crate) placement: Placement,
    flags: u8,
}

impl Record {
    #[inline]
    pub(super) fn new(entity: Option<Entity>, generation: NonZeroU32, is_visible: bool) -> Self {
        let flags = if is_visible { Flag::Visible as u8 } else { 0 };
        Self { entity, generation, life: Life::Live, nodes: Nodes::None, placement: Placement::Pending, flags }
    }

    #[inline]
    pub(crate) fn is(&self, flag: Flag) -> bool {
        self.flags & flag as u8 != 0
    }

    /// Returns what the flag was.
    #[inline]
    pub(crate) fn set(&mut self, flag: Flag, on: bool) -> bool {
        let was = self.is(flag);
        self.flags = if on { self.flags | flag as u8 } else { self.flags & !(flag as u8) };
        was
    }

    /// The entity, unless it is known to have been despawned.
    #[inline]
    pub(crate) fn living_entity(&self) -> Option<Entity> {
        self.entity.filter(|_| !self.is(Flag::Orphaned))
    }
}
