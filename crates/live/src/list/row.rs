//! Rows, and what a view's nodes can read about the list that they stand in.

use std::fmt;
use std::ops::Range;

use mirrorset_ecs::{Entity, World};

use crate::graph::{Dependencies, Scope};
use crate::input::Read;

/// One row of a [`List`](super::List): an entity, or the header of a group. A header keeps its id while its group has
/// members.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RowId(Entity);

impl RowId {
    /// The parent of the top level.
    pub(super) const ROOT: Self = Self(Entity::DANGLING);

    /// Headers take the ids of the slot that no entity has.
    pub(super) fn header(serial: u64) -> Self {
        let bits = Entity::DANGLING.to_bits() - 1 - serial % u64::from(u32::MAX - 1);
        Self(Entity::from_bits(bits).expect("its generation is not zero"))
    }

    /// The row's entity, or `None` for a header.
    #[inline]
    pub fn entity(self) -> Option<Entity> {
        (self.0.index() != Entity::DANGLING.index()).then_some(self.0)
    }
}

impl From<Entity> for RowId {
    #[inline]
    fn from(entity: Entity) -> Self {
        Self(entity)
    }
}

impl fmt::Debug for RowId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.entity() {
            Some(entity) => entity.fmt(f),
            None => write!(f, "header {}", Entity::DANGLING.to_bits() - self.0.to_bits()),
        }
    }
}

/// The [`Input`](crate::Input) for how the nearest row stands in its tree or group.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ListRow {
    /// How many rows it is below.
    pub depth: usize,
    /// Whether it has children that the list keeps, shown or not.
    pub has_children: bool,
    /// Whether its children are shown.
    pub is_open: bool,
}

/// The [`Input`](crate::Input) for the position of the nearest row in its list, whatever the window. In a list that is
/// nested, that is among its siblings.
///
/// One insertion changes it for every row after that, so reading it makes each change cost all the rows that are shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RowPosition(pub usize);

/// The [`Input`](crate::Input) for the length and window of the nearest list.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ListExtent {
    /// How many rows there are, inside the window or not. In a list that is nested, those of the top level.
    pub len: usize,
    /// The positions that are shown.
    pub window: Range<usize>,
}

/// The [`Input`](crate::Input) for the header of a [group](super::List::group_by).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Group<K, T = ()> {
    /// What its members have in common.
    pub key: K,
    /// Their [summary](super::Grouped::total).
    pub total: T,
}

macro_rules! impl_state_input {
    ($Type:ty $(, $T:ident)*) => {
        impl<$($T: Clone + 'static),*> Read for $Type {
            type Value<'w> = Self;
            type Columns<'w> = ();

            fn depend(dependencies: &mut Dependencies, _: bool) {
                dependencies.add_state::<Self>();
            }

            fn columns(_: &World) {}

            fn read<'w>((): &Self::Columns<'w>, scope: &mut Scope<'w>, _: Entity) -> Option<Self> {
                scope.state().cloned()
            }
        }
    };
}

impl_state_input!(ListRow);
impl_state_input!(RowPosition);
impl_state_input!(ListExtent);
impl_state_input!(Group<K, T>, K, T);
