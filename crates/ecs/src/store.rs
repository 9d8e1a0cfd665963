//! Adds and removes rows, keeping columns, groups and entity records in step.

use crate::change::Mut;
use crate::entity::{Batch, Entity, Records};
use crate::rows::Rows;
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
        // The caller gets the value, so readers get a copy, made before anything has moved.
        self.get_mut::<T>(column, entity)?.into_inner();
        self.records.toggle_column(entity, column);
        let (column, row) = self.groups.vacate(&mut self.table.columns, column, entity);
        column.parts_mut().1.swap_remove(row, entity)
    }

    /// Removes and drops the value of an entity that has one.
    #[inline]
    pub(crate) fn discard(&mut self, column: usize, entity: Entity) {
        self.records.toggle_column(entity, column);
        let (column, row) = self.groups.vacate(&mut self.table.columns, column, entity);
        column.any_parts_mut().1.discard(row, entity);
    }

    /// Removes and drops every value of a living entity.
    #[inline]
    pub(crate) fn discard_all(&mut self, entity: Entity) {
        let (groups, columns) = (&mut self.groups, self.table.columns.as_mut_slice());
        self.records.drain_columns(entity, |column| {
            let (column, row) = groups.vacate(columns, column, entity);
            column.any_parts_mut().1.discard(row, entity);
        });
    }

    /// Whether adding and removing rows concerns no group and no reader.
    #[inline]
    pub(crate) fn is_plain<T: Component>(&mut self, column: usize) -> bool {
        let column = &mut self.table.columns[column];
        let values = column.parts_mut::<T>().1;
        values.shed_idle_tracker();
        values.tracker().is_none() && column.group.is_none()
    }

    /// A column that [is plain](Self::is_plain).
    #[inline]
    pub(crate) fn plain<T: Component>(&mut self, column: usize) -> PlainColumn<'_, T> {
        let (rows, values) = self.table.columns[column].parts_mut();
        PlainColumn { column, rows, items: values.items_untracked(), records: &mut self.records }
    }

    /// Makes new entities the owners of values that have been appended to distinct columns.
    pub(crate) fn adopt_appended(&mut self, columns: &[usize], entities: &[Entity]) {
        let batch = Batch::new(entities);
        self.records.activate_all(batch, columns);
        for &column in columns {
            let (rows, values) = self.table.columns[column].any_parts_mut();
            values.note_added_from(rows.owners().len());
            rows.extend(batch);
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

/// A column with no group and no reader, borrowed once for many changes.
pub(crate) struct PlainColumn<'a, T> {
    column: usize,
    rows: &'a mut Rows,
    items: &'a mut Vec<T>,
    pub(crate) records: &'a mut Records,
}

impl<T> PlainColumn<'_, T> {
    #[inline]
    pub(crate) fn get(&self, entity: Entity) -> Option<&T> {
        self.items.get(self.rows.find(entity)?)
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, entity: Entity) -> Option<Mut<'_, T>> {
        let row = self.rows.find(entity)?;
        Some(Mut::new(&mut self.items[row], None, row, entity))
    }

    /// As [`Store::put`].
    #[inline]
    pub(crate) fn put(&mut self, entity: Entity, value: T) -> Option<T> {
        if let Some(row) = self.rows.find(entity) {
            return Some(std::mem::replace(&mut self.items[row], value));
        }
        self.records.toggle_column(entity, self.column);
        self.rows.push(entity);
        self.items.push(value);
        None
    }

    #[inline]
    pub(crate) fn take(&mut self, entity: Entity) -> Option<T> {
        let row = self.rows.swap_remove(entity)?;
        self.records.toggle_column(entity, self.column);
        Some(self.items.swap_remove(row))
    }
}
