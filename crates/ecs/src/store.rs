//! Adds and removes rows, keeping columns, groups and entity records in step.

use crate::change::Mut;
use crate::entity::{Entity, Records};
use crate::storage::{Component, Groups, Table};

/// Every method leaves all three parts in agreement before it runs user code (`Clone`, `Drop`).
#[derive(Default)]
#[expect(missing_debug_implementations, reason = "public only to a sealed trait")]
pub struct Store {
    pub(crate) table: Table,
    pub(crate) groups: Groups,
    pub(crate) records: Records,
}

impl Store {
    /// Gives a living entity a value. Returns the one it had, unless a reader needs that.
    #[inline]
    pub(crate) fn put<T: Component>(&mut self, column: usize, entity: Entity, value: T) -> Option<T> {
        let target = &mut self.table.columns[column];
        let group = target.group;
        let (rows, values) = target.parts_mut();
        values.shed_idle_tracker();
        if let Some(row) = rows.find(entity) {
            return values.overwrite(row, entity, value);
        }
        values.push(value);
        rows.push(entity);
        self.records.toggle_column(entity, column);
        if let Some(group) = group {
            self.groups.admit(&mut self.table.columns, group, entity);
        }
        None
    }

    #[inline]
    pub(crate) fn get_mut<T: Component>(&mut self, column: usize, entity: Entity) -> Option<Mut<'_, T>> {
        let (rows, values) = self.table.columns[column].parts_mut();
        values.shed_idle_tracker();
        Some(values.get_mut(rows.find(entity)?, entity))
    }

    #[inline]
    pub(crate) fn take<T: Component>(&mut self, column: usize, entity: Entity) -> Option<T> {
        let (rows, values) = self.table.columns[column].parts_mut::<T>();
        let row = rows.find(entity)?;
        values.shed_idle_tracker();
        // The caller gets the value, so readers get a copy, made before anything has moved.
        values.get_mut(row, entity).into_inner();
        let row = self.groups.release(&mut self.table.columns, column, row);
        self.records.toggle_column(entity, column);
        let (rows, values) = self.table.columns[column].parts_mut();
        rows.swap_remove(row);
        values.swap_remove(row, entity)
    }

    /// Removes and drops the value of an entity that has one.
    #[inline]
    pub(crate) fn discard(&mut self, column: usize, entity: Entity) {
        let row = self.table.columns[column].rows.find(entity).expect("the entity is in this column");
        let row = self.groups.release(&mut self.table.columns, column, row);
        self.records.toggle_column(entity, column);
        let (rows, values) = self.table.columns[column].any_parts_mut();
        rows.swap_remove(row);
        values.discard(row, entity);
    }

    /// Makes new entities the owners of values that have been appended to distinct columns.
    pub(crate) fn adopt_appended(&mut self, columns: &[usize], entities: &[Entity]) {
        self.records.activate_all(entities, columns);
        for &column in columns {
            let (rows, values) = self.table.columns[column].any_parts_mut();
            values.note_added_from(rows.owners().len());
            rows.extend(entities);
        }
        for &column in columns {
            if let Some(group) = self.table.columns[column].group
                && self.groups.get(group).members[0] == column
            {
                entities.iter().for_each(|&entity| self.groups.admit(&mut self.table.columns, group, entity));
            }
        }
    }
}
