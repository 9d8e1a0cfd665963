use std::fmt;
use std::marker::PhantomData;

use super::SourceReader;
use super::position::expect_own_world;
use crate::change::{ChangeKind, Owners};
use crate::entity::Entity;
use crate::error::WorldError;
use crate::relation::Relation;
use crate::storage::{Component, Source};
use crate::world::World;

/// What happened to one entity's `T` between two reads of a [`ChangeReader`].
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change<'w, T> {
    /// Whose it is.
    pub entity: Entity,
    /// What happened, net.
    pub kind: ChangeKind,
    /// What holds now: `None` after a removal.
    pub new: Option<&'w T>,
}

impl<T> Clone for Change<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Change<'_, T> {}

/// Follows the changes to `T`, from a position of its own.
///
/// The first read gives all that exists. Each later one gives one [`Change`] for each entity that
/// changed, and costs only those. A reader that stalls loses nothing, and holds memory in
/// proportion to the number of entities. For old values too, use a [`DiffReader`](crate::DiffReader).
///
/// A column that nobody reads tracks nothing. With readers, a write marks its row once, however many there are. Besides
/// its changes, a read costs a step for each block of 64 rows that was lent for writing, and copies new changes to the
/// column's other readers. With nothing written, it takes no lock. Dropping a reader frees its memory.
///
/// ```
/// use mirrorset_ecs::{ChangeKind, World};
///
/// struct Health(u32);
///
/// let mut world = World::new();
/// let mut reader = world.change_reader::<Health>();
/// let unit = world.spawn((Health(10),));
/// assert_eq!(reader.read(&world).count(), 1);
///
/// world.despawn(unit)?;
/// assert_eq!(reader.read(&world).next().unwrap().kind, ChangeKind::Removed);
/// # Ok::<(), mirrorset_ecs::WorldError>(())
/// ```
pub struct ChangeReader<T> {
    untyped: SourceReader,
    values: PhantomData<fn() -> T>,
}

impl World {
    /// A new reader of the component `T`.
    pub fn change_reader<T: Component>(&mut self) -> ChangeReader<T> {
        ChangeReader::new(self, Source::component::<T>())
    }

    /// A new reader of the resource `T`. Its changes name an entity that means nothing.
    pub fn resource_reader<T: Component>(&mut self) -> ChangeReader<T> {
        ChangeReader::new(self, Source::resource::<T>())
    }

    /// A new reader of each entity's parent in `R`. A move among siblings is a change too.
    pub fn relation_reader<R: Relation>(&mut self) -> ChangeReader<Entity> {
        ChangeReader::new(self, Source::relation::<R>())
    }
}

impl<T: Component> ChangeReader<T> {
    fn new(world: &mut World, source: Source) -> Self {
        Self { untyped: world.source_reader(source), values: PhantomData }
    }

    /// What this reader follows.
    pub fn source(&self) -> Source {
        self.untyped.source()
    }

    /// The changes since the last read, removals first. They all count as read, even if the iterator is dropped.
    ///
    /// # Panics
    ///
    /// For a world other than the one that made the reader. See [`ChangeReader::try_read`].
    #[inline]
    #[track_caller]
    pub fn read<'a>(&'a mut self, world: &'a World) -> impl ExactSizeIterator<Item = Change<'a, T>> + use<'a, T> {
        expect_own_world(self.try_read(world))
    }

    /// As [`ChangeReader::read`].
    ///
    /// # Errors
    ///
    /// [`WorldError::WrongWorld`] for a world other than the one that made the reader.
    #[inline]
    pub fn try_read<'a>(
        &'a mut self,
        world: &'a World,
    ) -> Result<impl ExactSizeIterator<Item = Change<'a, T>> + use<'a, T>, WorldError> {
        let column = self.untyped.position.column_of_values(world)?;
        // Cut to the length that the rows are checked against, so that one check serves both.
        let values = &column.values::<T>().items()[..column.rows.owners().len()];
        let changes = self.untyped.advance(column).iter(Owners::Column(&column.rows));
        Ok(changes.map(move |(entity, kind, row)| Change { entity, kind, new: row.map(|row| &values[row]) }))
    }
}

impl<T> fmt::Debug for ChangeReader<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ChangeReader").field(&self.untyped.position).finish()
    }
}
