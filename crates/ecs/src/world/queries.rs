use super::World;
use crate::bundle::Bundle;
use crate::error::WorldError;
use crate::query::{Query, ReadOnlyTerm, Term};

impl World {
    /// Reads the entities that match `Q`. See [`Term`] for what a query can say.
    #[inline]
    pub fn query<Q: ReadOnlyTerm>(&self) -> Query<'_, Q> {
        Query::shared(&self.store)
    }

    /// Reads and writes the entities that match `Q`.
    ///
    /// # Panics
    ///
    /// If `Q` conflicts with itself, as `(&mut T, &T)` does. That depends on `Q` alone, so it shows
    /// on the first run; generic code uses [`World::try_query_mut`].
    #[inline]
    #[track_caller]
    pub fn query_mut<Q: Term>(&mut self) -> Query<'_, Q> {
        match self.try_query_mut() {
            Ok(query) => query,
            Err(conflict) => panic!("{conflict}"),
        }
    }

    /// As [`World::query_mut`].
    ///
    /// # Errors
    ///
    /// [`WorldError::ConflictingAccess`] if `Q` writes a component that it also reads or writes.
    #[inline]
    pub fn try_query_mut<Q: Term>(&mut self) -> Result<Query<'_, Q>, WorldError> {
        Query::exclusive(&mut self.store)
    }

    /// Keeps the components of the tuple `B` side by side for the entities that have them all.
    ///
    /// A query that requires them all then needs no lookups, and can give slices. Adding or removing
    /// one of them costs a swap in each column. Only speed and iteration order change. Making the
    /// group costs the length of one column, and asking for it again does nothing.
    ///
    /// # Errors
    ///
    /// [`WorldError::AlreadyGrouped`] if one of the components is in a different group.
    pub fn group<B: Bundle>(&mut self) -> Result<(), WorldError> {
        let mut members = B::columns(&mut self.store).as_ref().to_vec();
        members.sort_unstable();
        members.dedup();
        let columns = &mut self.store.table.columns;
        match members.iter().find_map(|&member| Some((member, columns[member].group?))) {
            Some((_, group)) if self.store.groups.get(group).members == members => {}
            Some((member, _)) => return Err(WorldError::AlreadyGrouped(columns[member].source.type_name())),
            None if members.len() > 1 => self.store.groups.add(columns, members),
            None => {}
        }
        Ok(())
    }
}
