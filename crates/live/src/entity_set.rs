//! A set of entities whose readers pay only for what has changed in it.

use std::collections::{BTreeSet, VecDeque};
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use mirrorset_ecs::Entity;

use crate::collections::Set;

/// A small set remembers at least this many edits.
const FEWEST_EDITS_KEPT: usize = 16;

/// A set of entities, such as the open folders of a tree. It remembers its recent edits, so a [`List`](crate::List)
/// that follows it pays for those and not for its size.
///
/// A clone takes constant time, and the first edit while a clone exists copies the set. A despawned entity stays until it
/// is removed.
#[derive(Clone, Default)]
pub struct EntitySet(Arc<Contents>);

#[derive(Clone, Default)]
struct Contents {
    members: BTreeSet<Entity>,
    /// Two sets with one version have the same members, even if they are clones that have parted.
    version: u64,
    /// Each entity that came or went, with the version before that. Oldest first.
    edits: VecDeque<(u64, Entity)>,
}

impl EntitySet {
    /// An empty set.
    pub fn new() -> Self {
        Self::default()
    }

    /// How many entities it holds.
    pub fn len(&self) -> usize {
        self.0.members.len()
    }

    /// Whether it holds none.
    pub fn is_empty(&self) -> bool {
        self.0.members.is_empty()
    }

    /// Whether it holds this one.
    pub fn contains(&self, entity: Entity) -> bool {
        self.0.members.contains(&entity)
    }

    /// The entities, in the order of their ids.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Entity> + ExactSizeIterator {
        self.0.members.iter().copied()
    }

    /// Adds an entity, and says whether it was new.
    pub fn insert(&mut self, entity: Entity) -> bool {
        !self.contains(entity) && self.toggle(entity)
    }

    /// Removes an entity, and says whether it was there.
    pub fn remove(&mut self, entity: Entity) -> bool {
        self.contains(entity) && !self.toggle(entity)
    }

    /// Removes an entity if it is there, and otherwise adds it. Says whether it is there now.
    pub fn toggle(&mut self, entity: Entity) -> bool {
        static NEXT_VERSION: AtomicU64 = AtomicU64::new(1);
        let Contents { members, version, edits } = Arc::make_mut(&mut self.0);
        let is_member = members.insert(entity) || !members.remove(&entity);
        edits.push_back((std::mem::replace(version, NEXT_VERSION.fetch_add(1, Ordering::Relaxed)), entity));
        // For a reader that is further behind than this, comparing the members costs no more.
        edits.drain(..edits.len().saturating_sub(members.len().max(FEWEST_EDITS_KEPT)));
        is_member
    }

    /// Removes them all.
    pub fn clear(&mut self) {
        *self = Self::new();
    }
}

impl PartialEq for EntitySet {
    fn eq(&self, other: &Self) -> bool {
        self.0.version == other.0.version || self.0.members == other.0.members
    }
}

impl Eq for EntitySet {}

impl Extend<Entity> for EntitySet {
    fn extend<I: IntoIterator<Item = Entity>>(&mut self, entities: I) {
        entities.into_iter().for_each(|entity| _ = self.insert(entity));
    }
}

impl FromIterator<Entity> for EntitySet {
    fn from_iter<I: IntoIterator<Item = Entity>>(entities: I) -> Self {
        let mut set = Self::new();
        set.extend(entities);
        set
    }
}

impl fmt::Debug for EntitySet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.members.fmt(f)
    }
}

/// A copy of a set as it was last seen. Holding a clone instead would make each edit copy the whole set.
#[derive(Default)]
pub(crate) struct SetFollower {
    pub(crate) members: Set<Entity>,
    version: u64,
}

impl SetFollower {
    /// Catches up, and visits each entity that came or went, with whether it came.
    pub(crate) fn follow(&mut self, set: &EntitySet, mut visit: impl FnMut(Entity, bool)) {
        let Contents { version, edits, .. } = &*set.0;
        let seen = std::mem::replace(&mut self.version, *version);
        let suspects: Vec<_> = match edits.binary_search_by_key(&seen, |&(before, _)| before) {
            _ if seen == *version => return,
            Ok(first) => edits.range(first..).map(|&(_, entity)| entity).collect(),
            Err(_) => self.members.iter().copied().chain(set.iter()).collect(),
        };
        for entity in suspects {
            let is_member = set.contains(entity);
            if is_member && self.members.insert(entity) || !is_member && self.members.remove(&entity) {
                visit(entity, is_member);
            }
        }
        self.members.shrink_to(4 * self.members.len() + FEWEST_EDITS_KEPT);
    }
}
