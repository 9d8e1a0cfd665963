use std::fmt;

use crate::change::Subscription;
use crate::error::WorldError;
use crate::storage::{Column, Source, SourceKind};
use crate::world::{World, WorldId};

/// A reader's seat in one source of one world.
pub(super) struct Position {
    world: WorldId,
    /// `None` for [`Source::entities`].
    column: Option<usize>,
    pub(super) source: Source,
    pub(super) subscription: Subscription,
}

impl Position {
    pub(super) fn new(world: &mut World, source: Source, subscribe: impl FnOnce(&mut Column) -> Subscription) -> Self {
        let column = (source.kind() != SourceKind::Entities).then(|| world.store.table.position_or_add(source));
        let subscription = match column {
            Some(column) => subscribe(&mut world.store.table.columns[column]),
            None => world.census.subscribe(&world.store.records),
        };
        Self { world: world.id(), column, source, subscription }
    }

    #[inline]
    pub(super) fn column<'w>(&self, world: &'w World) -> Result<Option<&'w Column>, WorldError> {
        world.check_is(self.world)?;
        Ok(self.column.map(|column| &world.store.table.columns[column]))
    }

    /// As [`Self::column`], for a reader of values.
    #[inline]
    pub(super) fn column_of_values<'w>(&self, world: &'w World) -> Result<&'w Column, WorldError> {
        Ok(self.column(world)?.expect("values lie in a column"))
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.source.fmt(f)
    }
}

/// What `read` does with the error that `try_read` returns.
#[inline]
#[track_caller]
pub(super) fn expect_own_world<T>(result: Result<T, WorldError>) -> T {
    match result {
        Ok(read) => read,
        Err(error) => panic!("{error}"),
    }
}
