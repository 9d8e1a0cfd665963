use std::fmt;

use crate::change::Subscription;
use crate::error::WorldError;
use crate::storage::{Column, Source};
use crate::world::{World, WorldId};

/// A reader's seat in one column of one world.
pub(super) struct Position {
    world: WorldId,
    column: usize,
    pub(super) source: Source,
    pub(super) subscription: Subscription,
}

impl Position {
    pub(super) fn new(world: &mut World, source: Source, subscribe: impl FnOnce(&mut Column) -> Subscription) -> Self {
        let column = world.column_of(source);
        Self { world: world.id(), column, source, subscription: subscribe(&mut world.store.table.columns[column]) }
    }

    #[inline]
    pub(super) fn column<'w>(&self, world: &'w World) -> Result<&'w Column, WorldError> {
        world.check_is(self.world)?;
        Ok(&world.store.table.columns[self.column])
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
