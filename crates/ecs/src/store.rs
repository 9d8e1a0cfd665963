//! Adds and removes rows, keeping columns, groups and entity records in step.

use crate::change::Mut;
use crate::entity::{BAND_COLUMNS, Batch, ColumnBit, Entity, Records};
use crate::rows::Rows;
use crate::storage::{Column, Component, Groups, Table};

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
    #[inline(always)]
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

    #[inline(always)]
    pub(crate) fn get_mut<T: Component>(&mut self, column: usize, entity: Entity) -> Option<Mut<'_, T>> {
        let (rows, values) = self.table.columns[column].parts_mut();
        values.shed_idle_tracker();
        Some(values.get_mut(rows.find(entity)?, entity))
    }

    #[inline(always)]
    pub(crate) fn take<T: Component>(&mut self, column: usize, entity: Entity) -> Option<T> {
        let target = &mut self.table.columns[column];
        let is_grouped = target.group.is_some();
        let (rows, values) = target.parts_mut();
        if is_grouped || values.tracker().is_some() {
            return self.take_with_calls(column, entity);
        }
        let value = values.items_untracked().swap_remove(rows.swap_remove(entity)?);
        self.records.toggle_column(entity, column);
        Some(value)
    }

    /// For a column with a group or a reader.
    #[inline(never)]
    fn take_with_calls<T: Component>(&mut self, column: usize, entity: Entity) -> Option<T> {
        let (rows, values) = self.table.columns[column].parts_mut::<T>();
        values.shed_idle_tracker();
        // The caller gets the value, so readers get a copy, made before anything has moved.
        if values.keeps_old_values() {
            values.get_mut(rows.find(entity)?, entity).into_inner();
        }
        self.groups.release(&mut self.table.columns, column, entity);
        let (rows, values) = self.table.columns[column].parts_mut();
        let row = rows.swap_remove(entity)?;
        self.records.toggle_column(entity, column);
        values.swap_remove(row, entity)
    }

    /// Removes and drops an entity's value, if it has one.
    #[inline]
    pub(crate) fn discard(&mut self, column: usize, entity: Entity) {
        if self.table.columns[column].rows.find(entity).is_some() {
            self.records.toggle_column(entity, column);
            discard_row(&mut self.table.columns, &mut self.groups, column, entity);
        }
    }

    /// Removes and drops every value of an entity that is about to be deactivated. If a `Drop`
    /// panics, another call goes on from there.
    #[inline]
    pub(crate) fn discard_all(&mut self, entity: Entity) {
        let columns = self.table.columns.as_mut_slice();
        self.records.inline_columns(entity).for_each(|column| discard_row(columns, &mut self.groups, column, entity));
        if self.records.may_overflow(entity) {
            self.discard_overflow(entity);
        }
    }

    /// Starts to fetch what discarding these entities' rows will touch. Each step needs the answer to the
    /// one before, so it is taken for all of them at once.
    pub(crate) fn prefetch_rows(&self, entities: &[Entity]) {
        let each_row = |visit: fn(&Column, Entity)| {
            for &entity in entities.iter().filter(|&&entity| self.records.contains(entity)) {
                self.records.inline_columns(entity).for_each(|column| visit(&self.table.columns[column], entity));
            }
        };
        entities.iter().for_each(|&entity| self.records.prefetch(entity.index()));
        each_row(|column, entity| column.rows.finder().prefetch(entity));
        each_row(Column::prefetch);
    }

    #[inline(never)]
    fn discard_overflow(&mut self, entity: Entity) {
        let mut from = BAND_COLUMNS;
        while let Some(column) = self.records.next_column(entity, from) {
            self.discard(column, entity);
            from = column + 1;
        }
    }

    /// Removes and drops the values of those entities that have one, and counts them.
    pub(crate) fn discard_each<T: Component>(
        &mut self,
        column: usize,
        entities: impl Iterator<Item = Entity>,
    ) -> usize {
        let target = &mut self.table.columns[column];
        let (before, group) = (target.rows.owners().len(), target.group);
        let (rows, values) = target.parts_mut::<T>();
        values.shed_idle_tracker();
        match self.records.inline_bit(column) {
            Some(bit) if group.is_none() && values.tracker().is_none() && rows.is_flat() => {
                discard_plainly(rows, values.items_untracked(), bit, entities);
            }
            _ => entities.for_each(|entity| self.discard(column, entity)),
        }
        before - self.table.columns[column].rows.owners().len()
    }

    /// Makes a batch the owners of values that have been appended to distinct columns. Its records
    /// must name those columns already.
    pub(crate) fn adopt_appended(&mut self, columns: &[usize], batch: Batch<'_>) {
        for &column in columns {
            let (rows, values) = self.table.columns[column].any_parts_mut();
            values.note_appended(rows.owners().len(), batch.entities.len());
            rows.extend(batch);
        }
        for (position, &column) in columns.iter().enumerate() {
            let group = self.table.columns[column].group;
            let is_repeat = columns[..position].iter().any(|&earlier| self.table.columns[earlier].group == group);
            if let Some(group) = group.filter(|_| !is_repeat) {
                batch.entities.iter().for_each(|&entity| self.groups.admit(&mut self.table.columns, group, entity));
            }
        }
    }
}

/// Leaves the entity's record as it is.
#[inline]
fn discard_row(columns: &mut [Column], groups: &mut Groups, column: usize, entity: Entity) {
    groups.release(columns, column, entity);
    let (rows, values) = columns[column].any_parts_mut();
    values.discard(rows, entity);
}

/// For a column with no group, no reader and a flat table. Separate borrows let the loop keep them in registers.
#[inline(never)]
fn discard_plainly<T>(
    rows: &mut Rows,
    items: &mut Vec<T>,
    mut bit: ColumnBit<'_>,
    entities: impl Iterator<Item = Entity>,
) {
    assert!(rows.is_flat(), "this also frees the loop of calls");
    for entity in entities {
        if let Some(row) = rows.swap_remove(entity) {
            bit.toggle(entity);
            items.swap_remove(row);
        }
    }
}
