//! The world, with one file for each thing that it does.

mod batches;
mod components;
mod lifetime;
mod queries;
mod relations;
mod resources;

use std::any::Any;
use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};

use relations::RelationState;

use crate::change::Census;
use crate::entity::{Allocator, Entity, Lineage};
use crate::error::WorldError;
use crate::storage::Source;
use crate::store::Store;

/// Tells one [`World`] from every other in the process.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct WorldId(u64);

/// Entities, their components and relations, and resources.
///
/// ```
/// use mirrorset_ecs::World;
///
/// struct Position(f32);
/// struct Velocity(f32);
///
/// let mut world = World::new();
/// let ship = world.spawn((Position(0.0), Velocity(2.0)));
/// for (mut position, velocity) in world.query_mut::<(&mut Position, &Velocity)>() {
///     position.0 += velocity.0;
/// }
/// assert_eq!(world.get::<Position>(ship).unwrap().0, 2.0);
/// ```
///
/// # Memory
///
/// An entity takes 8 bytes, and each of its components 16 bytes beside the value. The row table of a component that
/// fewer than one entity in 64 has is hashed, so its memory follows its owners and not the size of the world.
///
/// # Panics in your code
///
/// A panic in a `Drop`, a `Clone`, a closure or an iterator leaves the world sound and usable, and readers still catch
/// up.
///
/// | It happens in | Afterwards |
/// |---|---|
/// | `despawn`, `despawn_batch`, `clear`, `insert`, `replace` | the call has finished, cascades included; the first panic then resumes |
/// | a batch's iterator | what it gave is spawned, inserted or removed |
/// | the `Clone` for a diff reader | the write or removal that needed it has not happened |
/// | a command | the later commands stay queued |
pub struct World {
    id: WorldId,
    pub(crate) allocator: Allocator,
    pub(crate) lineage: Lineage,
    pub(crate) store: Store,
    relations: Vec<RelationState>,
    pub(crate) census: Census,
    /// Entities that a despawn has yet to finish with. Empty between calls.
    doomed: Vec<Entity>,
    /// Where `mirrorset-live` finds this world's derived values. They are not state, so they are in no column.
    derived: Option<Box<dyn Any + Send + Sync>>,
}

impl World {
    /// An empty world.
    pub fn new() -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        Self {
            id: WorldId(NEXT_ID.fetch_add(1, Ordering::Relaxed)),
            allocator: Allocator::default(),
            lineage: Lineage::new(),
            store: Store::default(),
            relations: Vec::new(),
            census: Census::default(),
            doomed: Vec::new(),
            derived: None,
        }
    }

    /// This world's identity.
    #[inline]
    pub fn id(&self) -> WorldId {
        self.id
    }

    /// How many entities are alive.
    pub fn len(&self) -> usize {
        self.store.records.len()
    }

    /// Whether no entity is alive.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether the entity is alive.
    #[inline]
    pub fn contains(&self, entity: Entity) -> bool {
        self.store.records.contains(entity)
    }

    /// Every living entity, in id order. Costs the most that have been alive at once.
    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        self.store.records.iter()
    }

    /// Every component, resource and relation that this world has stored or been asked to follow, in order of first use,
    /// with the number of values that it holds now.
    pub fn sources(&self) -> impl Iterator<Item = (Source, usize)> {
        self.store.table.columns.iter().map(|column| (column.source, column.rows.owners().len()))
    }

    /// Whether an entity has a component, or a parent in a relation, whose type is not known until run time.
    #[doc(hidden)]
    pub fn has_value(&self, entity: Entity, source: Source) -> bool {
        self.store.table.get(source).is_some_and(|column| column.rows.find(entity).is_some())
    }

    #[doc(hidden)]
    #[inline]
    pub fn derived_registry(&self) -> Option<&(dyn Any + Send + Sync)> {
        self.derived.as_deref()
    }

    #[doc(hidden)]
    pub fn derived_registry_mut(&mut self) -> &mut Option<Box<dyn Any + Send + Sync>> {
        &mut self.derived
    }

    #[inline]
    pub(crate) fn check_alive(&self, entity: Entity) -> Result<(), WorldError> {
        if self.contains(entity) { Ok(()) } else { Err(WorldError::NoSuchEntity(entity)) }
    }

    #[inline]
    pub(crate) fn check_is(&self, expected: WorldId) -> Result<(), WorldError> {
        if self.id == expected { Ok(()) } else { Err(WorldError::WrongWorld) }
    }
}

impl Default for World {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World").field("entities", &self.len()).finish_non_exhaustive()
    }
}
