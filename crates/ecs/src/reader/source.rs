use super::position::{Position, expect_own_world};
use crate::change::{ChangeKind, Owners, Severed, Unread};
use crate::entity::Entity;
use crate::error::WorldError;
use crate::storage::{Column, Source, SourceKind};
use crate::world::World;

/// Follows which entities changed in a [`Source`] whose type is not known until run time.
///
/// It keeps the promises of a [`ChangeReader`](crate::ChangeReader).
#[derive(Debug)]
pub struct SourceReader {
    pub(super) position: Position,
    pub(super) unread: Unread,
}

impl World {
    /// A new reader of any source. A resource's changes name an entity that means nothing.
    pub fn source_reader(&mut self, source: Source) -> SourceReader {
        let position = Position::new(self, source, |column| column.any_parts_mut().1.subscribe());
        SourceReader { position, unread: Unread::default() }
    }

    /// Tells every reader that these despawned ids may be issued again, to different entities. If
    /// one is, a reader that has not yet seen it go gets a removal and an addition, not a change.
    ///
    /// Whatever rewinds the allocator calls this. It empties every journal, as a read does.
    pub(crate) fn sever_ids(&mut self, severed: Severed<'_>) {
        self.census.sever(&self.store.records, severed);
        let columns = self.store.table.columns.iter_mut();
        for column in columns.filter(|column| column.source.kind() != SourceKind::Resource) {
            let (rows, values) = column.any_parts_mut();
            values.sever(rows, severed);
        }
    }
}

impl SourceReader {
    /// What this reader follows.
    pub fn source(&self) -> Source {
        self.position.source
    }

    /// Whether a read is sure to give nothing. It is cheaper than an empty read, and false for another world.
    #[doc(hidden)]
    #[inline]
    pub fn is_idle(&self, world: &World) -> bool {
        match self.position.column(world) {
            Ok(Some(column)) => column.any_values().is_read_by(&self.position.subscription),
            Ok(None) => world.census.is_read_by(&self.position.subscription),
            Err(_) => false,
        }
    }

    /// The net change of each entity since the last read, removals first.
    ///
    /// If nothing has borrowed the source for writing since then, this takes no lock.
    ///
    /// # Panics
    ///
    /// For a world other than the one that made the reader. See [`SourceReader::try_read`].
    #[inline]
    #[track_caller]
    pub fn read<'a>(
        &'a mut self,
        world: &'a World,
    ) -> impl ExactSizeIterator<Item = (Entity, ChangeKind)> + Clone + use<'a> {
        expect_own_world(self.try_read(world))
    }

    /// As [`SourceReader::read`].
    ///
    /// # Errors
    ///
    /// [`WorldError::WrongWorld`] for a world other than the one that made the reader.
    #[inline]
    pub fn try_read<'a>(
        &'a mut self,
        world: &'a World,
    ) -> Result<impl ExactSizeIterator<Item = (Entity, ChangeKind)> + Clone + use<'a>, WorldError> {
        let changes = match self.position.column(world)? {
            Some(column) => self.advance(column).iter(Owners::Column(&column.rows)),
            None => {
                world.census.collect(&mut self.position.subscription, &world.store.records, &mut self.unread);
                self.unread.iter(Owners::World(&world.store.records))
            }
        };
        Ok(changes.map(|(entity, kind, _)| (entity, kind)))
    }

    #[inline]
    pub(super) fn advance(&mut self, column: &Column) -> &Unread {
        column.any_values().collect_unread(&mut self.position.subscription, &column.rows, &mut self.unread);
        &self.unread
    }
}
