use std::fmt;

use super::position::{Position, expect_own_world};
use crate::change::{Record, Standing, Unread};
use crate::entity::Entity;
use crate::error::WorldError;
use crate::storage::{Component, Source};
use crate::world::World;

/// One entity's `T` before and after, from a [`DiffReader`]. At least one side is present.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diff<'w, T> {
    /// Whose it is.
    pub entity: Entity,
    /// What this reader last saw: `None` for an addition.
    pub old: Option<T>,
    /// What holds now: `None` after a removal.
    pub new: Option<&'w T>,
}

/// A [`ChangeReader`](crate::ChangeReader) that also gives the value it last saw.
///
/// While one exists, the first write to a value after each read clones it.
///
/// ```
/// use mirrorset_ecs::World;
///
/// let mut world = World::new();
/// let unit = world.spawn((10_u32,));
/// let mut reader = world.diff_reader::<u32>();
/// assert_eq!(reader.read(&world).count(), 1);
///
/// *world.get_mut::<u32>(unit).unwrap() -= 3;
/// let diff = reader.read(&world).next().unwrap();
/// assert_eq!((diff.old, diff.new), (Some(10), Some(&7)));
/// ```
pub struct DiffReader<T> {
    position: Position,
    scratch: Unread,
    records: Vec<Record<T>>,
}

impl World {
    /// A new reader of the component `T`, with old values.
    pub fn diff_reader<T: Component + Clone>(&mut self) -> DiffReader<T> {
        DiffReader::new(self, Source::component::<T>())
    }

    /// A new reader of the resource `T`, with old values. Its diffs name an entity that means nothing.
    pub fn resource_diff_reader<T: Component + Clone>(&mut self) -> DiffReader<T> {
        DiffReader::new(self, Source::resource::<T>())
    }
}

impl<T: Component + Clone> DiffReader<T> {
    fn new(world: &mut World, source: Source) -> Self {
        let position = Position::new(world, source, |column| {
            let (rows, values) = column.parts_mut::<T>();
            values.tracker_or_start().subscribe_with_values(rows)
        });
        Self { position, scratch: Unread::default(), records: Vec::new() }
    }

    /// What this reader follows.
    pub fn source(&self) -> Source {
        self.position.source
    }

    /// The diffs since the last read. They all count as read, even if the iterator is dropped.
    ///
    /// # Panics
    ///
    /// For a world other than the one that made the reader. See [`DiffReader::try_read`].
    #[track_caller]
    pub fn read<'a>(&'a mut self, world: &'a World) -> impl Iterator<Item = Diff<'a, T>> + use<'a, T> {
        expect_own_world(self.try_read(world))
    }

    /// As [`DiffReader::read`].
    ///
    /// # Errors
    ///
    /// [`WorldError::WrongWorld`] for a world other than the one that made the reader.
    pub fn try_read<'a>(
        &'a mut self,
        world: &'a World,
    ) -> Result<impl Iterator<Item = Diff<'a, T>> + use<'a, T>, WorldError> {
        let column = self.position.column_of_values(world)?;
        let tracker = column.values::<T>().tracker().expect("a column is tracked while it has a reader");
        tracker.collect_with_values(
            &mut self.position.subscription,
            &column.rows,
            &mut self.scratch,
            &mut self.records,
        );
        Ok(self.records.drain(..).flat_map(move |Record { entity, standing, old }| {
            let now = column.get::<T>(entity);
            let (new, reissued) = if standing == Standing::Severed { (None, now) } else { (now, None) };
            let diffs = [Diff { entity, old, new }, Diff { entity, old: None, new: reissued }];
            diffs.into_iter().filter(|diff| diff.old.is_some() || diff.new.is_some())
        }))
    }
}

impl<T> fmt::Debug for DiffReader<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("DiffReader").field(&self.position).finish()
    }
}
