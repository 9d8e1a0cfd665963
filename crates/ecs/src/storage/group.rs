use super::Column;
use crate::entity::Entity;

/// Columns whose first `len` rows belong to the same entities, in the same order: exactly the
/// entities that are in all of them.
#[derive(Debug)]
pub(crate) struct Group {
    pub(crate) members: Vec<usize>,
    pub(crate) len: usize,
}

#[derive(Debug, Default)]
pub(crate) struct Groups(Vec<Group>);

impl Groups {
    pub(crate) fn get(&self, group: usize) -> &Group {
        &self.0[group]
    }

    /// Groups distinct columns, at least one, that no group owns yet.
    pub(crate) fn add(&mut self, columns: &mut [Column], members: Vec<usize>) {
        let group = self.0.len();
        members.iter().for_each(|&member| columns[member].group = Some(group));
        let candidates = columns[members[0]].rows.owners().to_vec();
        self.0.push(Group { members, len: 0 });
        candidates.into_iter().for_each(|entity| self.admit(columns, group, entity));
    }

    /// Moves an entity into the prefix, if it is in every member and not there yet.
    pub(crate) fn admit(&mut self, columns: &mut [Column], group: usize, entity: Entity) {
        let group = &mut self.0[group];
        let waits = |&member: &usize| columns[member].rows.find(entity).is_some_and(|row| row >= group.len);
        if !group.members.iter().all(waits) {
            return;
        }
        for &member in &group.members {
            let row = columns[member].rows.find(entity).expect("every member holds the entity");
            columns[member].swap(row, group.len);
        }
        group.len += 1;
    }

    /// Removes an entity's row, if it has one, by way of the end of its group's prefix. Returns
    /// the column, and the row whose value the caller must now remove.
    #[inline]
    pub(crate) fn vacate<'c>(
        &mut self,
        columns: &'c mut [Column],
        column: usize,
        entity: Entity,
    ) -> Option<(&'c mut Column, usize)> {
        if let Some(group) = columns[column].group {
            self.0[group].release(columns, column, entity);
        }
        let column = &mut columns[column];
        let row = column.rows.swap_remove(entity)?;
        Some((column, row))
    }
}

impl Group {
    /// Moves an entity that is about to leave `column` out of the prefix, if it is there.
    #[inline(never)]
    fn release(&mut self, columns: &mut [Column], column: usize, entity: Entity) {
        if let Some(row) = columns[column].rows.find(entity).filter(|&row| row < self.len) {
            self.len -= 1;
            self.members.iter().for_each(|&member| columns[member].swap(row, self.len));
        }
    }
}
