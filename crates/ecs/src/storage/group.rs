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

    /// Takes an entity that is about to leave a column out of the column's group, if it is in one.
    #[inline]
    pub(crate) fn release(&mut self, columns: &mut [Column], column: usize, entity: Entity) {
        if columns[column].group.is_some() {
            self.release_grouped(columns, column, entity);
        }
    }

    #[inline(never)]
    fn release_grouped(&mut self, columns: &mut [Column], column: usize, entity: Entity) {
        let group = &mut self.0[columns[column].group.expect("the column is in a group")];
        if let Some(row) = columns[column].rows.find(entity).filter(|&row| row < group.len) {
            group.len -= 1;
            group.members.iter().for_each(|&member| columns[member].swap(row, group.len));
        }
    }
}
